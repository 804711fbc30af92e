"""Joins the presenter's windows. Each hears of the stage and the votes, and can move the class's window."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from ..caller import PRESENTER, Caller
from ..classroom.stage import Stage
from ..live.hub import Hub
from .tallies import tally
from .votes import Votes

HEARTBEAT_SECONDS = 1.0


@dataclass(eq=False)
class Listener:
    window: str | None  # the name of a window that shows the lesson, and so can be moved
    connected: bool = True
    moves: list[dict[str, str | None]] = field(default_factory=list)
    woken: asyncio.Event = field(default_factory=asyncio.Event)


class Lectern:
    def __init__(self, stage: Stage, votes: Votes, hub: Hub) -> None:
        self._stage = stage
        self._votes = votes
        self._hub = hub
        self._listeners: list[Listener] = []
        stage.listeners.append(self._wake)
        votes.on_change = self._wake

    @contextmanager
    def listen(self, window: str | None) -> Iterator[Listener]:
        self._listeners.append(listener := Listener(window))
        self._wake()
        try:
            yield listener
        finally:
            self._listeners.remove(listener)
            self._wake()

    async def news(self, listener: Listener) -> dict[str, object]:
        """At the next change, or after a second without one."""
        with suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT_SECONDS):
                await listener.woken.wait()
        listener.woken.clear()
        moves, listener.moves = listener.moves, []
        poll = self._votes.on_stage(self._stage.shown)
        return {
            "stage": self._stage.shown.model_dump(),
            "movable": self._leader() is not None,
            "tally": poll and tally(poll, Caller(PRESENTER), self._hub.followers),
            "moves": moves,
        }

    def move(self, move: str, scene: str | None = None) -> bool:
        """Passes it on to the window that shows the lesson to the class. False if none does."""
        if leader := self._leader():
            leader.moves.append({"move": move, "scene": scene})
            leader.woken.set()
        return leader is not None

    def hang_up(self) -> None:
        """Ends every connection. Pages connect again, and only those of presenters are let in."""
        for listener in self._listeners:
            listener.connected = False
        self._wake()

    def _leader(self) -> Listener | None:
        """The newest, as a window's last socket may not have been seen to close yet."""
        if self._stage.shown.page != "lesson" or not self._stage.window:
            return None
        return next((each for each in reversed(self._listeners) if each.window == self._stage.window), None)

    def _wake(self) -> None:
        for listener in self._listeners:
            listener.woken.set()
