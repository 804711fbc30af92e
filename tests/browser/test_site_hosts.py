"""The static site where a browser or a host makes things hard, and what it says a link can carry."""

import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.static_host import StaticHost
from tests.browser.lab import at_step, button

NO_COOKIES = """function refuse() { throw new DOMException("Access is denied.", "SecurityError"); }
for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { configurable: true, get: refuse });
window.SharedWorker = refuse;"""
INSTALL = """async () => {
  const { installing } = await navigator.serviceWorker.register("../service-worker.js");
  return new Promise((resolve) => (installing.onstatechange = () => resolve(installing.state)));
}"""


def test_it_loads_where_cookies_are_blocked(visit, site):
    with StaticHost(site.folder) as own:
        own.held = "stdlib.zip"  # which spares starting Python
        page = visit(f"{own.url}/static/icon.svg", allow=["ERR_", "404"])
        page.add_init_script(NO_COOKIES)
        page.goto(f"{own.url}/")
        at_step(page, 3000)
        page.keyboard.press("0")  # the recording has no other step to show
        page.keyboard.press("d")
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        page.evaluate("new Promise(requestAnimationFrame)")
        expect(page.locator(".slider.step b")).to_have_text("3,000")


def test_a_page_opened_from_the_disk_says_what_to_do(browser, site):
    with browser.new_context() as context:
        (page := context.new_page()).goto((site.folder / "index.html").as_uri())
        expect(page.get_by_text("python -m http.server")).to_be_visible()
        expect(page.locator("#incomplete")).to_be_hidden()


@pytest.mark.parametrize("stale", ["worker.js", "index.html"])
def test_a_build_that_is_half_uploaded_is_not_kept(browser, site, tmp_path, stale):
    shutil.copytree(site.folder, tmp_path / "site")
    (tmp_path / "site" / stale).write_text("of the build before", encoding="utf-8")
    with StaticHost(tmp_path / "site") as own, browser.new_context() as context:
        (page := context.new_page()).goto(f"{own.url}/static/")
        assert page.evaluate(INSTALL) == "redundant"


@pytest.mark.parametrize("host", ["site"])
def test_share_says_that_a_link_cannot_carry_ones_own_table(visit, api):
    rows = "".join(f"{i % 7},{'ab'[i % 2]}\n" for i in range(40))
    upload = api.post("datasets", content=f"size,kind\n{rows}").json()["id"]
    page = visit(f"?dataset={upload}&paused=true")
    at_step(page, 0)
    button(page, "Share").click()
    expect(page.get_by_text("Your table is stored in this browser alone")).to_be_visible()
    expect(page.get_by_text("trains the same run")).to_be_hidden()
    expect(page.get_by_label("Embed code")).to_be_hidden()


@pytest.mark.parametrize("host", ["site"])
def test_actions_are_stored_and_answered_while_an_experiment_takes_all_the_time(api):
    started = api.post("experiments", json={"name": "keep", "settings": {"steps": 20_000}}).json()
    address = f"experiments/{started['id']}"
    assert api.patch("runs/current", json={"paused": True}).is_success
    assert api.post(f"{address}/cancel").json()["status"] == "cancelled"
    api.delete(address)
