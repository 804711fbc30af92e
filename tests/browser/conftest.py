"""A real Chromium on a real server or site. Any console error, or request to another host, fails the test."""

import os
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx2
import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from benchmarks.page import launch
from benchmarks.server import Server
from benchmarks.static_host import StaticHost
from tests.browser.controls import WATCHER, note_control
from tests.browser.profiles import ONE_PROCESS_FOR_A_SITE, Profiles, close_tab
from tests.browser.site import SharedSite, build_site

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = launch(playwright, ONE_PROCESS_FOR_A_SITE)
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("browser") / "data") as started:
        yield started


@pytest.fixture(scope="package")
def profiles(browser, server):
    return Profiles(browser, server.url)


@pytest.fixture(scope="package")
def server_api(server):
    """A client for the shared server's REST API, with paths under /api/."""
    with httpx2.Client(base_url=f"{server.url}/api/", timeout=60) as client:
        yield client


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """The static site, on a sub-path of a plain host. One of pytest's processes builds it for all."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "site"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            build_site(folder)
    with StaticHost(folder) as host:
        yield host


@pytest.fixture(scope="package")
def shared_site(browser, site):
    with browser.new_context() as context:
        yield SharedSite(context, site.url)


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_hosts"):
        metafunc.parametrize("host", ["server", "site"])


@pytest.fixture
def host():
    """Where `visit` and `api` go. A test marked `both_hosts` runs once for each."""
    return "server"


@pytest.fixture
def api(host, request):
    """A client for the host's API, with paths under /api/."""
    return (
        request.getfixturevalue("shared_site").api
        if host == "site"
        else request.getfixturevalue("server_api")
    )


@pytest.fixture
def visit(browser, host, api, request):
    """`visit("?seed=1")` opens a path on the shared host, or a full URL, as a new visitor.

    `allow` lists parts of console errors that the test provokes. Other options go to a browser context of
    the test's own. Without any, the context is wiped and used again (see profiles.py), which does not undo
    `page.clock`, nor a route, an init script or `set_offline` on the context: such a test needs an option.
    On the site all visitors are tabs of one browser, as they must be to share its runs.
    """
    shared = request.getfixturevalue("shared_site") if host == "site" else None
    home = (shared or request.getfixturevalue("server")).url
    profiles = None if shared else request.getfixturevalue("profiles")
    opened, problems = ExitStack(), []

    def listen(source, event, handler):
        source.on(event, handler)
        opened.callback(source.remove_listener, event, handler)

    def open_page(path="", size=(1280, 720), allow=(), projector=False, **options):
        if shared:
            watched = page = shared.new_tab()
            page.emulate_media(**options)
            listen(page, "pageerror", lambda error: problems.append(error.stack))
        else:
            watched = opened.enter_context(browser.new_context(**options) if options else profiles.borrow())
            page = watched.new_page()
            listen(watched, "weberror", lambda error: problems.append(error.error.stack))
        page.set_viewport_size({"width": size[0], "height": size[1]})
        watched.set_default_timeout(PATIENCE_MS)
        opened.enter_context(watched.add_init_script(path=WATCHER))
        opened.callback(close_tab, page)
        if projector:
            page.add_init_script("if (location.host) sessionStorage.setItem('projector', 'true')")

        def on_console(message):
            note_control(message, request.node)
            if message.type == "error" and not any(part in message.text for part in allow):
                problems.append(f"{message.text} ({message.location['url']})")

        def on_request(request):
            if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
                problems.append(f"asked another host for {request.url}")

        listen(watched, "console", on_console)
        listen(watched, "request", on_request)
        page.goto(path if path.startswith("http") else f"{home}/{path}")
        return page

    with opened:
        yield open_page
        found = list(problems)  # closing a tab cuts its requests off, which is no fault
    for run in api.get("runs").json():
        if run["status"] == "running":
            api.patch(f"runs/{run['id']}", json={"paused": True})
    assert found == []
