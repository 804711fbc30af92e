"""What happens to every request before a route sees it, and to every answer after."""

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..config import Config
from ..errors import Refusal
from ..web import problem
from .access import Access

PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via")
PROXIED = (
    "This request seems to come through a proxy, where every visitor would be the presenter. "
    "Start Dropout Lab with --public-url and the address that the proxy serves it at."
)
UNKNOWN_HOST = (
    "Dropout Lab does not know the host name in this address. "
    "Use the address that it printed, or start it with --public-url and this address."
)
SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, config: Config, access: Access) -> None:
        self._app = app
        self._access = access
        self._prefix = config.prefix
        self._classroom = config.classroom
        public = urlsplit(config.join_url)
        self._public_origin = f"{public.scheme}://{public.netloc}".lower()
        machine = socket.gethostname().lower()
        self._names = {"localhost", public.hostname, machine, f"{machine.partition('.')[0]}.local"}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        if refusal := self._proxied(connection) or self._foreign(connection):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            return await problem(refusal)(scope, receive, send)
        scope["root_path"] = self._prefix
        if not f"{scope['path']}/".startswith(f"{self._prefix}/"):  # the proxy took the sub-path off
            scope["path"] = self._prefix + scope["path"]
        connection.state.caller, cookie = self._access.identify(connection)
        if scope["type"] == "http":
            _assume_json(scope)
            send = _with_headers(send, cookie)
        return await self._app(scope, receive, send)

    def _proxied(self, connection: HTTPConnection) -> Refusal | None:
        """Unless told otherwise, nginx adds no header, but speaks HTTP/1.0, as no browser does."""
        forwarded = any(name in connection.headers for name in PROXY_HEADERS)
        if not self._classroom and (forwarded or connection.scope.get("http_version") == "1.0"):
            return Refusal(403, PROXIED)
        return None

    def _foreign(self, connection: HTTPConnection) -> Refusal | None:
        """Refuses what another site's page could make a browser send."""
        headers = connection.headers
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return Refusal(403, UNKNOWN_HOST)
        origin_is_ours = headers.get("origin") in (None, f"http://{host}", self._public_origin)
        site_is_ours = headers.get("sec-fetch-site") in (None, "none", "same-origin")
        follows_link = connection.scope.get("method") == "GET" and headers.get("sec-fetch-dest") == "document"
        if not origin_is_ours or not (site_is_ours or follows_link):
            return Refusal(403, "Requests from other sites' pages are refused.")
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but can't pose as an IP address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False


def _assume_json(scope: Scope) -> None:
    """`curl -d` calls its body a form. No route takes one, and other sites' forms are refused already."""
    headers = MutableHeaders(scope=scope)
    if headers.get("content-type") in (None, "application/x-www-form-urlencoded"):
        headers["content-type"] = "application/json"


def _with_headers(send: Send, cookie: str | None) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in SECURITY_HEADERS.items():
                headers.setdefault(name, value)
            headers.setdefault("Cache-Control", "no-cache")
            if cookie:
                headers.setdefault("Set-Cookie", cookie)
        await send(message)

    return send_with_headers
