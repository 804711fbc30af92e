"""Frames on the wire: a WebSocket, or Server-Sent Events."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress

import orjson
from starlette.websockets import WebSocket, WebSocketDisconnect

from app.access import Caller
from app.live.frames import PackedFrames, PlainFrames
from app.live.hub import Hub, Viewer
from app.runs.run import Run

NO_SUCH_RUN = 4404
NOT_UNDERSTOOD = 1003
KEEP_ALIVE_SECONDS = 15
BURST_SECONDS = 0.25
ENDED = ("finished", "diverged", "failed")


class SocketStream:
    """A packed message is sent only once the last is acknowledged, so nothing stale waits in a buffer."""

    def __init__(
        self, socket: WebSocket, viewer: Viewer, frames: PlainFrames | PackedFrames, bytes_per_second: float
    ) -> None:
        self._socket = socket
        self._viewer = viewer
        self._frames = frames
        self._bytes_per_second = bytes_per_second
        self._acknowledged = asyncio.Event()

    async def run(self) -> None:
        tasks = [asyncio.create_task(self._send()), asyncio.create_task(self._receive())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if WebSocketDisconnect not in {type(task.exception()) for task in done}:
                with suppress(WebSocketDisconnect):
                    await self._socket.close(*done.pop().result())
        finally:
            for task in tasks:
                task.cancel()

    async def _send(self) -> tuple[int, str]:
        viewer, paid_until = self._viewer, 0.0
        while True:
            await viewer.news.wait()
            viewer.news.clear()
            if viewer.channel.run.deleted:
                return NO_SUCH_RUN, "The run has been deleted."
            if (message := self._frames.next()) is None:
                continue
            if isinstance(self._frames, PlainFrames):
                await self._socket.send_text(message.decode())
                continue
            self._acknowledged.clear()
            await self._socket.send_bytes(message)
            paid_until = max(paid_until, time.monotonic()) + len(message) / self._bytes_per_second
            await self._acknowledged.wait()
            if (early := paid_until - BURST_SECONDS - time.monotonic()) > 0:
                await asyncio.sleep(early)

    async def _receive(self) -> tuple[int, str]:
        while True:
            message = await self._socket.receive()
            if message["type"] == "websocket.disconnect":
                raise WebSocketDisconnect
            if not _is_acknowledgement(message.get("text") or ""):
                return NOT_UNDERSTOOD, 'The only message understood is {"ack": true}.'
            self._acknowledged.set()


def _is_acknowledgement(text: str) -> bool:
    with suppress(orjson.JSONDecodeError):
        return bool(orjson.loads(text) == {"ack": True})
    return False


async def events(
    hub: Hub, run: Run, caller: Caller, include: frozenset[str], after: int
) -> AsyncIterator[bytes]:
    """Ends with the run. An event's id is its step."""
    with hub.watch(run, caller, include & {"graph"}) as viewer:
        frames = PlainFrames(viewer, include, after)
        while not (hub.closing or run.deleted or frames.status in ENDED):
            try:
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    await viewer.news.wait()
            except TimeoutError:
                yield b": still here\n\n"
                continue
            viewer.news.clear()
            if frame := frames.next():
                yield b"event: frame\nid: %d\ndata: %b\n\n" % (frames.step, frame)
