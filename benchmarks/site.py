"""The static site, in headless Chromium over loopback: its size, its times and its memory."""

import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.page import PLAY_OR_PAUSE, REWIND, STEP, launch, open_page, timed
from benchmarks.static_host import StaticHost

LIVE = """when(() => document.documentElement.matches("[data-phase=ready]:not(.recorded)")
    && Number($("#network")?.dataset.step) > 0)"""
SHOWN = {
    "Lesson": '$(".scene:not([hidden], .waiting) .main-svg")',
    "Experiments": '$("#result .main-svg")',
    "Lab": 'Number($("#network")?.dataset.step) > 0',
}
CALL = """async ([method, path, body]) => {
    const { send } = await import(new URL("static/js/state/api.js", document.baseURI));
    return send(method, path, body ?? undefined);
}"""
SLOWER, TURN_SECONDS = 4, 0.02


def renderers() -> list[psutil.Process]:
    """Those of the browser that this program started. Pages and their worker run in them."""
    return [
        each
        for each in psutil.Process().children(recursive=True)
        if "--type=renderer" in " ".join(each.cmdline())
    ]


def megabytes() -> int:
    return round(sum(int(each.memory_full_info().uss) for each in renderers()) / 1e6)


@contextmanager
def throttled() -> Iterator[None]:
    """Stops the renderers for three quarters of the time. The browser's own throttle spares workers."""
    processes, is_over = renderers(), threading.Event()

    def take_turns() -> None:
        while not is_over.is_set():
            for sign, share in ((signal.SIGSTOP, SLOWER - 1), (signal.SIGCONT, 1)):
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        process.send_signal(sign)
                time.sleep(TURN_SECONDS * share / SLOWER)

    (thread := threading.Thread(target=take_turns)).start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def steps_a_second(page: Page, speed: float | None) -> float:
    page.evaluate(CALL, ["PATCH", "runs/current", {"speed": speed, "paused": False, "steps": 500_000}])
    seen = []
    for wait in (1000, 5000):
        page.wait_for_timeout(wait)
        seen.append((page.evaluate(CALL, ["GET", "runs/current", None])["step"], time.perf_counter()))
    return float((seen[1][0] - seen[0][0]) / (seen[1][1] - seen[0][1]))


def move_to(page: Page, name: str) -> float:
    """From the click until the page's first figure is drawn."""
    start = time.perf_counter()
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).click()
    page.evaluate(f"when(() => {SHOWN[name]})")
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "dropout_lab", "site", folder], check=True, capture_output=True)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())
        print(f"built in {time.perf_counter() - start:.1f} s; {size / 1e6:.1f} MB on disk")
        with StaticHost(Path(folder), compresses=True) as host:
            browser = launch(playwright)
            for visit in ("while the host compresses", "first visit", "first visit", "first visit"):
                for context in browser.contexts:
                    context.close()
                host.sent = 0
                page = open_page(browser, f"{host.url}/")
                recorded, live = page.evaluate("firstMask"), page.evaluate(LIVE)
                words = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
                page.locator(".kept-offline").wait_for()
                times = f"words {words:.0f} ms, recording {recorded:.0f} ms, live {live:.0f} ms"
                print(f"{visit}: {times}; {host.sent / 1e6:.1f} MB until it works offline")

            page.wait_for_timeout(6000)  # so that there is something to rewind
            print(f"  play or pause {timed(page, PLAY_OR_PAUSE, [None] * 9)}")
            print(f"  one step {timed(page, STEP, [None] * 9)}")
            print(f"  rewind {timed(page, REWIND, list(range(37, 900, 97)))}")
            print(f"steps a second: {steps_a_second(page, None):,.0f} flat out")
            print(f"  play or pause, flat out: {timed(page, PLAY_OR_PAUSE, [None] * 8)}")
            with throttled():
                print(f"  {steps_a_second(page, 200):.0f} of 200 on a processor {SLOWER} times slower")
            page.evaluate(CALL, ["PATCH", "runs/current", {"paused": True}])
            for visit in ("first", "again"):
                print(
                    f"moving, {visit}: " + ", ".join(f"{name} {move_to(page, name):.2f} s" for name in SHOWN)
                )
            # Pages that have been left stay in memory until the browser next collects garbage.
            with_garbage = megabytes()
            page.request_gc()
            page.wait_for_timeout(1500)
            print(f"memory of pages and worker: {megabytes()} MB; {with_garbage} before collecting garbage")
