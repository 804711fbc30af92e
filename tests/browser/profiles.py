"""Browser profiles that are wiped and used again, so that Plotly is not compiled anew for every visitor.

Chromium keeps compiled scripts in a tab's process. Each profile holds a blank tab open, and with the flag
below its other tabs share that tab's process. A visitor still gets a new tab, no cookies and no storage.
"""

from contextlib import contextmanager
from urllib.parse import urlsplit

from benchmarks.static_host import SUB_PATH

ONE_PROCESS_FOR_A_SITE = "--process-per-site"
BLANK = '<link rel="icon" href="data:,">'


class Profile:
    def __init__(self, browser, home):
        self.context = browser.new_context()
        self.has_opened_the_site = False
        self._origins = set()
        self._blank = self.context.new_page()
        self._blank.route("**", lambda route: route.fulfill(body=BLANK, content_type="text/html"))
        self._blank.goto(f"{home}/blank")
        self._devtools = self.context.new_cdp_session(self._blank)
        self.context.on("request", self._note)

    def _note(self, request):
        address = urlsplit(request.url)
        if address.scheme == "http":
            self._origins.add(f"http://{address.netloc}")
            self.has_opened_the_site |= address.path.startswith(f"/{SUB_PATH}")

    def wipe(self):
        self.context.clear_cookies()
        self.context.clear_permissions()
        while self._origins:
            everything = {"origin": self._origins.pop(), "storageTypes": "all"}
            self._devtools.send("Storage.clearDataForOrigin", everything)

    def close_tabs(self):
        for page in self.context.pages:
            if page is not self._blank:
                close_tab(page)


class Profiles:
    def __init__(self, browser, home):
        self._browser, self._home, self._free = browser, home, []

    @contextmanager
    def borrow(self):
        """A browser context that nobody else has until the block ends."""
        profile = self._free.pop() if self._free else Profile(self._browser, self._home)
        profile.wipe()
        yield profile.context
        profile.close_tabs()
        if profile.has_opened_the_site:  # its worker outlives its tabs, and no wiping stops that
            profile.context.close()
        else:
            self._free.append(profile)


def close_tab(page):
    page.unroute_all(behavior="ignoreErrors")  # a page that polls may be inside a route handler just now
    page.close()
