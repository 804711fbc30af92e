"""Jobs in the one thread that there is. Someone who is waiting goes before training."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeVar

from ..compute import Ticket

T = TypeVar("T")

# A pause before each long job, so that the page's messages and storage's answers come in. Pyodide makes no
# real pause for 2 ms or less, and a worker that never pauses hears nothing from IndexedDB.
BREATH_SECONDS = 0.003
# Long jobs stand back for this long after a request arrives. After that, the two take turns.
COURTESY_SECONDS = 0.15


class Inline:
    cores = 1
    longest_slice = 0.03

    def __init__(self) -> None:
        self._waiting: set[tuple[int, int]] = set()  # each job's rank, and its place in line
        self._numbers = count()
        self._requests: dict[int, float] = {}  # when each that is under way began

    @contextmanager
    def answering(self) -> Iterator[None]:
        """A request takes many turns of the event loop, and a slice must not come between each two."""
        self._requests[number := next(self._numbers)] = time.monotonic()
        try:
            yield
        finally:
            del self._requests[number]

    async def run(self, ticket: Ticket, job: Callable[..., T], *args: Any) -> T:
        is_urgent = ticket.kind in ("quick", "slow")
        self._waiting.add(turn := (not is_urgent, next(self._numbers)))
        try:
            await asyncio.sleep(0 if is_urgent else BREATH_SECONDS)
            while turn != min(self._waiting) or (not is_urgent and self._has_new_request()):  # noqa: ASYNC110
                await asyncio.sleep(BREATH_SECONDS)
        finally:
            self._waiting.remove(turn)
        return job(*args)

    def unpin(self, name: str) -> None:
        """There are no workers to pin."""

    def _has_new_request(self) -> bool:
        return time.monotonic() - max(self._requests.values(), default=-1e9) < COURTESY_SECONDS
