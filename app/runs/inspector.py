"""Questions about past steps, answered in worker processes and remembered."""

import asyncio
import pickle
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from app.limits import MB
from app.pool import Pool
from app.runs.history import History, replay

T = TypeVar("T")

CACHE_BYTES = 16 * MB
ENTRY_BYTES = 1000  # about what the key and the bookkeeping of an answer take


def _answer(history: History, question: Callable[..., object], arguments: tuple[Any, ...]) -> bytes:
    """Pickled, so the cache knows each answer's size, and no caller can spoil another's copy."""
    return pickle.dumps(question(replay(history), *arguments))


class Inspector:
    def __init__(self) -> None:
        self._answers: OrderedDict[Hashable, bytes] = OrderedDict()
        self._bytes = 0
        self._asked: dict[Hashable, asyncio.Task[bytes]] = {}  # a class that follows asks all at once

    async def ask(self, pool: Pool, history: History, question: Callable[..., T], *arguments: Any) -> T:
        key = (history.run_id, history.step, question, pickle.dumps(arguments))
        if key in self._answers:
            self._answers.move_to_end(key)
            pickled = self._answers[key]
        else:
            if key not in self._asked:
                self._asked[key] = asyncio.create_task(self._fetch(key, pool, history, question, arguments))
            pickled = await asyncio.shield(self._asked[key])
        answer: T = pickle.loads(pickled)
        return answer

    async def _fetch(self, key: Hashable, pool: Pool, *job: Any) -> bytes:
        try:
            answer = await pool.run(_answer, *job)
        finally:
            del self._asked[key]
        if len(answer) < CACHE_BYTES / 4:
            self._answers[key] = answer
            self._bytes += len(answer) + ENTRY_BYTES
            while self._bytes > CACHE_BYTES:
                self._bytes -= len(self._answers.popitem(last=False)[1]) + ENTRY_BYTES
        return answer
