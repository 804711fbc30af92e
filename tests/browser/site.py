"""The static site, as browser tests reach it."""

import base64
import subprocess
import sys

import httpx2
from playwright.sync_api import expect

STARTING_MS = 120_000
FETCH = """async ([method, url, type, body]) => {
  const { transport } = await import(new URL("static/js/state/transport.js", document.baseURI));
  const bytes = Uint8Array.from(atob(body), (letter) => letter.charCodeAt(0));
  const headers = { "Content-Type": type };
  const answer = await transport.fetch(new URL(url), { method, body: bytes, headers });
  const content = Array.from(new Uint8Array(await answer.arrayBuffer()), (code) => String.fromCharCode(code));
  return [answer.status, [...answer.headers], btoa(content.join(""))];
}"""


def build_site(folder, *options):
    """With the user's own cache, so that only a machine's first build fetches anything."""
    command = [sys.executable, "-m", "dropout_lab", "site", folder, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr


def started(page):
    """Waits until Python runs behind a page, or a frame."""
    expect(page.locator("html")).to_have_attribute("data-phase", "ready", timeout=STARTING_MS)
    return page


def api_of(page, home):
    """A client whose requests go to the worker behind this page."""

    def send(request):
        parts = request.method, str(request.url), request.headers.get("content-type", "")
        status, headers, content = page.evaluate(FETCH, [*parts, base64.b64encode(request.read()).decode()])
        return httpx2.Response(status, headers=headers, content=base64.b64decode(content))

    return httpx2.Client(base_url=f"{home}/api/", transport=httpx2.MockTransport(send))


class SharedSite:
    """One tab stays open, so that Python starts once for many tests."""

    def __init__(self, context, url):
        self.url, self._context = url, context
        self._first = context.new_page()
        self._first.goto(f"{url}/experiments/")
        self.api = api_of(started(self._first), url)
        self.api.patch("runs/current", json={"paused": True})

    def new_tab(self):
        self._first.evaluate("localStorage.clear()")
        return self._context.new_page()
