"""Frames on the wire: over a WebSocket, plain or packed, or as Server-Sent Events."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress

import orjson
from starlette.websockets import WebSocket, WebSocketDisconnect

from app.access import Caller
from app.live.frames import PackedFrames, PlainFrames
from app.live.hub import Hub, Viewer
from app.runs.run import Run

DELETED = 4404, "The run has been deleted."
NOT_UNDERSTOOD = 1003, 'The only message understood is {"ack":true}.'
KEEP_ALIVE_SECONDS = 15
BURST_SECONDS = 0.25  # of its allowance that a viewer may use ahead of time
FRAME_SECONDS = 0.15  # by when a playing run has made its next frame
ENDED = ("finished", "diverged", "failed")

Closing = tuple[int, str]  # a WebSocket's code, and the reason


class Pacer:
    """Writes the newest packed message once the last is acknowledged, so nothing stale waits in a buffer."""

    def __init__(self, frames: PackedFrames, write: Callable[[bytes], None], bytes_per_second: float) -> None:
        self._frames = frames
        self._write = write
        self._bytes_per_second = bytes_per_second
        self._paid_until = 0.0
        self._unacknowledged = False
        self._has_news = False
        self._reminder: asyncio.TimerHandle | None = None

    def take_news(self) -> None:
        self._has_news = self._unacknowledged
        if self._unacknowledged:
            return
        if self._reminder:
            self._reminder.cancel()
            self._reminder = None
        now = time.monotonic()
        if (early := self._paid_until - BURST_SECONDS - now) > 0:
            # Over its allowance, a viewer skips this frame for the next. The reminder is in case none comes.
            self._reminder = asyncio.get_running_loop().call_later(early + FRAME_SECONDS, self.take_news)
        elif message := self._frames.next():
            self._unacknowledged = True
            self._paid_until = max(self._paid_until, now) + len(message) / self._bytes_per_second
            self._write(message)

    def acknowledge(self) -> None:
        self._unacknowledged = False
        if self._has_news:
            self.take_news()


async def send_packed(socket: WebSocket, viewer: Viewer, hub: Hub, bytes_per_second: float) -> None:
    outbox: asyncio.Queue[bytes | None] = asyncio.Queue()  # None once the run is deleted
    shortcut = getattr(socket.state, "shortcut", None)
    pacer = Pacer(
        PackedFrames(viewer, hub), shortcut.write if shortcut else outbox.put_nowait, bytes_per_second
    )
    if shortcut:
        shortcut.on_acknowledgement = pacer.acknowledge

    async def send() -> Closing:
        while message := await outbox.get():
            await socket.send_bytes(message)
        return DELETED

    viewer.listen(lambda: outbox.put_nowait(None) if viewer.channel.run.deleted else pacer.take_news())
    await _converse(socket, send(), pacer.acknowledge)


async def send_plain(socket: WebSocket, viewer: Viewer, include: frozenset[str]) -> None:
    frames, news = PlainFrames(viewer, include), asyncio.Event()

    async def send() -> Closing:
        while await news.wait() and not viewer.channel.run.deleted:
            news.clear()
            if frame := frames.next():
                await socket.send_text(frame.decode())
        return DELETED

    viewer.listen(news.set)
    await _converse(socket, send(), lambda: None)


async def _converse(
    socket: WebSocket, sending: Coroutine[None, None, Closing], acknowledge: Callable[[], None]
) -> None:
    """Send and receive until either has a reason to close, or the client leaves."""

    async def receive() -> Closing:
        while (message := await socket.receive())["type"] == "websocket.receive":
            if not _is_acknowledgement(message.get("text") or ""):
                return NOT_UNDERSTOOD
            acknowledge()
        raise WebSocketDisconnect

    tasks = [asyncio.create_task(sending), asyncio.create_task(receive())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        if WebSocketDisconnect not in {type(task.exception()) for task in done}:
            with suppress(WebSocketDisconnect):
                await socket.close(*done.pop().result())
    finally:
        for task in tasks:
            task.cancel()


def _is_acknowledgement(text: str) -> bool:
    with suppress(orjson.JSONDecodeError):
        return bool(orjson.loads(text) == {"ack": True})
    return False


async def events(
    hub: Hub, run: Run, caller: Caller, include: frozenset[str], after: int
) -> AsyncIterator[bytes]:
    """Ends with the run. An event's id is its step."""
    with hub.watch(run, caller, include & {"graph"}) as viewer:
        frames, news = PlainFrames(viewer, include, after), asyncio.Event()
        viewer.listen(news.set)
        while not (hub.closing or run.deleted or frames.status in ENDED):
            try:
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    await news.wait()
            except TimeoutError:
                yield b": still here\n\n"
                continue
            news.clear()
            if frame := frames.next():
                yield b"event: frame\nid: %d\ndata: %b\n\n" % (frames.step, frame)
