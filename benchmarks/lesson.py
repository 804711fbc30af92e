"""The lesson in a classroom: the built-in one, and a lecturer's folder of 200 scenes with pictures."""

import asyncio
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import httpx2
from playwright.sync_api import expect, sync_playwright

from dropout_lab.app.lesson.folder import Lesson

from .server import Server

SCENES, STUDENTS = 200, 150
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle r="40"/></svg>'


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"  {what:<52}{1000 * (time.perf_counter() - start):8,.0f} ms", flush=True)


def write_course(folder: Path) -> None:
    """The built-in scenes over and over, each with a picture of its own."""
    folder.mkdir()
    built_in = Lesson()
    for number, (name, file) in zip(range(SCENES), cycle(built_in.files().items())):
        text = (built_in.folder / file).read_text(encoding="utf-8")
        text = text.replace("## Question", f"![A dot]({number}.svg)\n\n## Question")
        (folder / f"{number}-{name}.md").write_text(text, encoding="utf-8")
        (folder / f"{number}.svg").write_text(PICTURE, encoding="utf-8")


def all_ask(server: Server, method: str, path: str, **options: Any) -> None:
    """Every student makes this request at the same moment."""

    async def ask() -> None:
        async with httpx2.AsyncClient(base_url=server.url, timeout=120) as client:
            cookie = (await client.get("/api/session")).headers["Set-Cookie"].partition("=")[0]
            asked = (
                client.request(method, path, headers={"Cookie": f"{cookie}={student}"}, **options)
                for student in range(STUDENTS)
            )
            for answer in await asyncio.gather(*asked):
                answer.raise_for_status()

    asyncio.run(ask())


def time_requests(server: Server, presenter: httpx2.Client, has_pictures: bool) -> None:
    for path in ("/lesson", "/presenter", "/api/lesson/coin"):
        for when in ("first", "again"):
            with timed(f"GET {path}, {when}"):
                presenter.get(path).raise_for_status()
    print(f"  The lesson's page is {presenter.get('/lesson').num_bytes_downloaded / 1000:.0f} kB as sent.")
    with timed(f"{STUDENTS} students fetch the page"):
        all_ask(server, "GET", "/lesson/coin")
    with timed(f"{STUDENTS} students vote"):
        all_ask(server, "PUT", "/api/votes/coin", json={"option": 1})
    with timed(f"{STUDENTS} students fetch their score"):
        all_ask(server, "GET", "/api/votes")
    if has_pictures:
        with timed(f"{STUDENTS} students fetch a picture"):
            all_ask(server, "GET", "/lesson/pictures/2.svg")


def time_pages(server: Server, presenter: httpx2.Client) -> None:
    cookies: Any = [
        {"name": name, "value": value, "url": server.url} for name, value in presenter.cookies.items()
    ]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium-headless-shell"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.context.add_cookies(cookies)
        with timed("The presenter view shows its notes"):
            page.goto(f"{server.url}/presenter", wait_until="commit")
            page.locator(".cue:not([hidden])").wait_for()
        with timed("A scene opens, with its figure"):
            page.goto(f"{server.url}/lesson/coin", wait_until="commit")
            page.locator("#scene-coin .plot.main[data-step='40']").wait_for()
        page.keyboard.press("s")
        with timed("Its figure is saved as a PNG"), page.expect_download():
            page.get_by_role("button", name="PNG").click()
        page.keyboard.press("Escape")
        with timed("The clicker reveals, and goes on to the next scene"):
            page.keyboard.press("PageDown")
            page.keyboard.press("PageDown")
            expect(page.locator("#scene-scaling")).to_be_visible()


def measure(data: Path, course: Path | None) -> None:
    print(f"A folder of {SCENES} scenes" if course else "The built-in lesson")
    server = Server(data, "--classroom", *(["--lesson", str(course)] if course else []))
    try:
        with timed("The command starts"):
            server.start()
        with httpx2.Client(base_url=server.url, timeout=120) as presenter:
            presenter.get(server.presenter_link)
            presenter.patch("/api/runs/current", json={"paused": True})
            time_requests(server, presenter, has_pictures=bool(course))
            time_pages(server, presenter)
    finally:
        server.kill()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        write_course(course := Path(scratch, "course"))
        measure(Path(scratch, "built-in"), None)
        measure(Path(scratch, "own"), course)
