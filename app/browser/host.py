"""The API without a server: static/js/site/worker.js hands over each request and socket, as ASGI has them."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from starlette.types import Message

from ..api import create_api, open_services
from ..caller import PRESENTER, Caller
from ..config import Config
from ..encoding import to_json
from ..quotas import MB, Limits, Quota
from .bundle import BuiltLesson, Bundle
from .compute import Inline
from .store import MemoryFile

# One person's share of a browser, where memory is scarce and a network trains at a fifth of the speed.
QUOTA = Quota(
    runs=1000,
    parameters=200_000,
    steps=1_000_000,
    checkpoint_every=100,
    checkpoint_bytes=2 * MB,
    download_numbers=5_000_000,
    uploads=100,
    upload_bytes=10 * MB,
    import_bytes=50 * MB,
    experiments=200,
    running_experiments=1,
    experiment_networks=1000,
    experiment_seconds=600,
)
FAILED = to_json({"detail": "Something went wrong; the browser’s console says what.", "field": None})

Answer = tuple[int, dict[str, str], bytes]  # status, headers, body


class Host:
    def __init__(self, given: Bundle) -> None:
        self._given = given
        self._app = create_api()
        self._compute = Inline()
        self._open = AsyncExitStack()
        self._sockets: set[asyncio.Task[None]] = set()

    async def open(self, folder: str, on_change: Callable[[], object]) -> None:
        """`folder` holds the database, if there is one yet. The worker puts Plotly there for a report."""
        given, limits = self._given, Limits(presenter=QUOTA)
        config = Config(Path(folder), limits=limits, site=True, plotly_file=Path(folder, "plotly.js"))
        store = self._open.enter_context(closing(MemoryFile(Path(folder), on_change)))
        if store.note("examples") != given.engine:
            await store.write(given.replace_examples)
        services = open_services(config, store, self._compute, BuiltLesson(given.scenes))
        self._app.state.services = await self._open.enter_async_context(services)
        gc.freeze()  # what is loaded by now stays, and needn't slow each collection

    async def close(self) -> None:
        await self._open.aclose()

    async def request(self, method: str, address: str, content_type: str, body: bytes | memoryview) -> Answer:
        """`address` is a path with its query, such as /api/runs?present=false."""
        incoming: asyncio.Queue[Message] = asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": bytes(body)})
        sent: list[Message] = []

        async def send(message: Message) -> None:
            sent.append(message)

        headers = [(b"content-type", content_type.encode()), (b"content-length", b"%d" % len(body))]
        try:
            with self._compute.answering():
                await self._app(_scope("http", address, headers) | {"method": method}, incoming.get, send)
        except Exception:
            logging.getLogger(__name__).exception("A request failed")
            return 500, {"content-type": "application/json"}, FAILED
        start, *parts = sent
        named = {name.decode(): value.decode() for name, value in start["headers"]}
        return start["status"], named, b"".join(part.get("body", b"") for part in parts)

    async def hurry(self, work: Awaitable[object]) -> None:
        """Waits for the worker's own `work`, such as a save, while long jobs stand back as for a request."""
        with self._compute.answering():
            await work

    def connect(self, address: str, deliver: Callable[[bytes | str | int], object]) -> Callable[..., None]:
        """Opens a WebSocket. `deliver` gets each message and, last, the closing code.

        Returns a function that sends a text or, given none, closes the socket.
        """
        incoming: asyncio.Queue[Message] = asyncio.Queue()
        incoming.put_nowait({"type": "websocket.connect"})

        async def send(message: Message) -> None:
            if message["type"] != "websocket.accept":
                deliver(message.get("bytes") or message.get("text") or message.get("code", 1000))

        def tell(text: str | None = None) -> None:
            leave: Message = {"type": "websocket.disconnect", "code": 1000}
            incoming.put_nowait({"type": "websocket.receive", "text": text} if text else leave)

        task = asyncio.create_task(self._app(_scope("websocket", address, []), incoming.get, send))
        self._sockets.add(task)
        task.add_done_callback(self._sockets.discard)
        return tell


def _scope(kind: str, address: str, headers: list[tuple[bytes, bytes]]) -> dict[str, Any]:
    """The caller is always the presenter, since all that a browser stores is its user's own."""
    parts = urlsplit(address)
    return {
        "type": kind,
        "path": unquote(parts.path),
        "query_string": parts.query.encode(),
        "headers": headers,
        "state": {"caller": Caller(PRESENTER)},
    }
