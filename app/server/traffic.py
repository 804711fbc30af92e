"""Keeps a crowd of requests from taking the event loop, the memory, or workers that nobody waits for."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..quotas import MB

JSON_BYTES = 100_000  # the limit on a body, unless its route reads a file
FILE_BYTES = 40 * MB  # of students' files in memory at once; each is copied a few times on its way
FREE_ROUNDS = 8  # of the event loop, between two students' requests in a crowd
SILENT_SECONDS, FILE_SECONDS = 15, 180  # that a student's file may stall, and take in all


class Traffic:
    """Inside the guard, which has named the caller."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turnstile = Turnstile()
        self._files = FileRoom()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        if not connection.state.caller.is_presenter:
            await self._turnstile.enter(connection.state.caller.queue)
        if scope["type"] == "websocket":
            return await self._app(scope, receive, send)
        if scope["method"] in ("GET", "HEAD"):
            return await _while_wanted(self._app, scope, receive, send)
        async with AsyncExitStack() as held:
            return await self._app(scope, Body(connection, receive, self._files, held), send)


class Turnstile:
    """Lets students' requests in one at a time, a few rounds of the event loop apart, callers taking turns.

    That keeps each round short. It matters to the presenter, whose request skips this line but takes about
    a dozen rounds to answer.
    """

    def __init__(self) -> None:
        self._lines: OrderedDict[str, deque[asyncio.Future[None]]] = OrderedDict()

    async def enter(self, caller: str) -> None:
        loop = asyncio.get_running_loop()
        if not self._lines:
            loop.call_soon(self._turn)
        self._lines.setdefault(caller, deque()).append(turn := loop.create_future())
        await turn

    def _turn(self, rounds_left: int = 0) -> None:
        if rounds_left:
            asyncio.get_running_loop().call_soon(self._turn, rounds_left - 1)
            return
        caller, line = self._lines.popitem(last=False)
        if not (turn := line.popleft()).cancelled():
            turn.set_result(None)
        if line:
            self._lines[caller] = line
        if self._lines:
            asyncio.get_running_loop().call_soon(self._turn, FREE_ROUNDS)


async def _while_wanted(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Cancels a request that changes nothing, if its client leaves before the answer begins."""
    gone, answering = asyncio.Event(), False

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        gone.set()
        if not answering:
            patience.reschedule(0)

    async def wait_until_gone() -> Message:
        await gone.wait()
        return {"type": "http.disconnect"}

    async def answer(message: Message) -> None:
        nonlocal answering
        answering = True
        await send(message)

    try:
        async with asyncio.timeout(None) as patience:
            watcher = asyncio.create_task(watch())
            try:
                await app(scope, wait_until_gone, answer)
            finally:
                watcher.cancel()
    except TimeoutError:
        if not patience.expired():
            raise


class FileRoom:
    """Students' files wait unread until there is memory for them. Each caller sends one at a time."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._waiting: list[tuple[str, int, asyncio.Event]] = []

    @asynccontextmanager
    async def hold(self, caller: str, size: int) -> AsyncIterator[None]:
        self._waiting.append(entry := (caller, size, admitted := asyncio.Event()))
        self._admit()
        try:
            await admitted.wait()
            yield
        finally:
            if admitted.is_set():
                del self._sizes[caller]
            else:
                self._waiting.remove(entry)
            self._admit()

    def _admit(self) -> None:
        for entry in list(self._waiting):
            caller, size, admitted = entry
            if caller in self._sizes:
                continue
            if self._sizes and sum(self._sizes.values()) + size > FILE_BYTES:
                return
            self._waiting.remove(entry)
            self._sizes[caller] = size
            admitted.set()


class Body:
    """Receives a request's body within `state.body_limit`, which a route may raise before it reads.

    It raises HTTPException and not Refusal, as FastAPI lets nothing else through while it reads a body.
    """

    def __init__(
        self, connection: HTTPConnection, receive: Receive, room: FileRoom, held: AsyncExitStack
    ) -> None:
        connection.state.body_limit = JSON_BYTES
        self._state = connection.state
        self._stated = int(connection.headers.get("content-length", 0))
        self._receive = receive
        self._room = room
        self._held = held
        self._received = 0
        self._deadline: float | None = None  # once a file has been admitted

    async def __call__(self) -> Message:
        self._check(self._stated)
        size, caller = self._stated or self._state.body_limit, self._state.caller
        if size > JSON_BYTES and not caller.is_presenter:
            message = await self._receive_file(caller.queue, size)
        else:
            message = await self._receive()
        self._received += len(message.get("body", b""))
        self._check(self._received)
        return message

    async def _receive_file(self, caller: str, size: int) -> Message:
        clock = asyncio.get_running_loop().time
        if self._deadline is None:
            await self._held.enter_async_context(self._room.hold(caller, size))
            self._deadline = clock() + FILE_SECONDS
        with suppress(TimeoutError):
            async with asyncio.timeout_at(min(self._deadline, clock() + SILENT_SECONDS)):
                return await self._receive()
        raise HTTPException(408, "The file arrived too slowly. Try again on a better connection.")

    def _check(self, size: int) -> None:
        if size > (limit := self._state.body_limit):
            raise HTTPException(413, f"The request is too large: the limit is {limit / MB:g} MB.")
