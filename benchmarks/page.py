"""How quickly the page answers, in headless Chromium on the server's own cores."""

import os
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, Playwright, sync_playwright

from benchmarks.rest import call, train
from benchmarks.server import Server
from dropout_lab.app.lesson.folder import Lesson

# Chromium would start a process for the address bar of each visitor, which nothing looks at.
NO_TOOLBAR = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI"
NO_OTHER_HOSTS = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"  # this holds for workers too
SIZES: dict[str, dict[str, Any]] = {
    "default": {},
    "32-32-32-32, 1,500 points": {"hidden": [32] * 4, "samples": 1500},
    "digits, 128-128": {"preset": "digits"},
}

# Resolves, after the next paint, with the time at which `ready()` first holds.
WATCH = """window.when = (ready) => new Promise((resolve) => {
    const check = () => ready() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(check);
    requestAnimationFrame(check);
});
window.$ = (selector) => document.querySelector(selector);
window.firstMask = when(() => Number($("#network")?.dataset.step) > 0);"""

RATES = """async (seconds) => {
    const count = (element, name) => {
        const values = new Set();
        const note = () => values.add(element.getAttribute(name));
        new MutationObserver(note).observe(element, { attributeFilter: [name] });
        return values;
    };
    const seen = [
        count($("[data-panel=maps]"), "data-step"),
        count($("[data-panel=curves] .plot"), "data-points"),
        count($("#network"), "data-step"),
    ];
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    return seen.map((values) => values.size / seconds);
}"""

PLAY_OR_PAUSE = """async () => {
    const [start, before] = [performance.now(), $(".play").dataset.playing];
    $(".play").click();
    return await when(() => $(".play").dataset.playing !== before) - start;
}"""

STEP = """async () => {
    const [start, before] = [performance.now(), $("#network").dataset.step];
    $(".forward").click();
    return await when(() => $("#network").dataset.step !== before) - start;
}"""

REWIND = """async (step) => {
    const start = performance.now();
    Object.assign($("[name=step]"), { value: step }).dispatchEvent(new Event("input"));
    const figures = [$("#network"), $("[data-panel=maps]")];
    return await when(() => figures.every((figure) => figure.dataset.step == step)) - start;
}"""

SCENE = """async (name) => {
    const start = performance.now();
    $(`.pager [data-scene=${name}]`).click();
    const facts = [...document.querySelectorAll(`#scene-${name} [data-fact]`)];
    const figure = `#scene-${name} :is(.main-svg, [data-panel=transformer])`; // that one is not Plotly's
    const drawn = () => $(figure) && facts.every((fact) => fact.textContent !== "…");
    return await when(() => !$(`#scene-${name}`).hidden && drawn()) - start;
}"""


def launch(playwright: Playwright, *flags: str) -> Browser:
    """The system's Chromium, or else Playwright's own. The headless shell is a quarter quicker."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return playwright.chromium.launch(executable_path=path, args=[NO_TOOLBAR, NO_OTHER_HOSTS, *flags])


def open_page(browser: Browser, url: str) -> Page:
    """With an empty cache."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(WATCH)
    page.wait_for_timeout(500)  # starting the tab's process is not the page's time
    page.goto(url)
    return page


def timed(page: Page, script: str, arguments: list[Any]) -> str:
    times = []
    for argument in arguments:
        page.wait_for_timeout(400)
        times.append(page.evaluate(script, argument))
    return f"{statistics.median(times):.0f} ms (worst {max(times):.0f})"


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "data") as server,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright)
        open_page(browser, f"{server.url}/docs").close()  # the browser's own start is not the page's time
        for name, settings in SIZES.items():
            call(f"{server.url}/api/runs/current", {"paused": True}, "PATCH")
            call(f"{server.url}/api/runs", settings | {"steps": 10_000})
            page = open_page(browser, server.url)
            first = page.evaluate("firstMask")
            page.wait_for_timeout(1000)
            maps, curves, masks = page.evaluate(RATES, 4)
            print(f"{name}: first mask {first:.0f} ms; a second: {maps} maps, {curves} curves, {masks} masks")
            print(f"  play or pause {timed(page, PLAY_OR_PAUSE, [None] * 9)}")
            print(f"  one step {timed(page, STEP, [None] * 9)}")
            print(f"  rewind {timed(page, REWIND, list(range(37, 900, 97)))}")
            page.request.patch(f"{server.url}/api/runs/current", data={"paused": False})
            page.goto(server.url)
            print(f"  first mask on a later visit {page.evaluate('firstMask'):.0f} ms")
            page.close()
        for steps in (3000, 100_000):
            page = open_page(browser, train(server.url, steps=steps).replace("/api", ""))
            page.evaluate("firstMask")
            print(
                f"rewind in {steps:,} steps: {timed(page, REWIND, list(range(steps - 7, 0, -steps // 11)))}"
            )
            page.close()

        names = list(Lesson().files())
        for visit in ("first visit", "later visit"):
            page = open_page(browser, f"{server.url}/lesson")
            print(f"lesson scenes, last to first, {visit}: {timed(page, SCENE, names[::-1])}")
            page.close()
