"""One worker process.

This is no ProcessPoolExecutor, because that waits for ever if its process dies half-way through an answer.
"""

import asyncio
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from ..errors import Refusal
from .processes import SPAWN, do_jobs

T = TypeVar("T")

TRIES = 3  # of a job whose process dies


class Worker:
    """Starts with its first job, starts again if it dies, and never outlives this process."""

    def __init__(self, low_priority: bool) -> None:
        self.low_priority = low_priority
        self._their_end, self._lifeline = SPAWN.Pipe(duplex=False)
        self._thread = ThreadPoolExecutor(1, "worker")  # does all that blocks
        self._process: tuple[BaseProcess, Connection] | None = None

    async def run(self, job: Callable[..., T], *args: Any) -> T:
        if self._lifeline.closed:
            raise _stopped()
        answer = await asyncio.wrap_future(self._thread.submit(self._exchange, pickle.dumps((job, args))))
        result: T = pickle.loads(answer)
        if isinstance(result, Exception):
            raise result
        return result

    def close(self) -> None:
        self._lifeline.close()
        self._thread.submit(self._end_process)
        self._thread.shutdown()
        self._their_end.close()

    def _exchange(self, job: bytes) -> bytes:
        for _ in range(TRIES):
            if self._lifeline.closed:
                raise _stopped()
            _, connection = self._process = self._process or self._start_process()
            with suppress(EOFError, OSError):
                connection.send_bytes(job)
                return connection.recv_bytes()
            self._end_process()
        raise Refusal(503, "A worker process keeps dying during this job, perhaps for lack of memory.")

    def _start_process(self) -> tuple[BaseProcess, Connection]:
        ours, theirs = SPAWN.Pipe()
        with theirs:
            process = SPAWN.Process(
                target=do_jobs, args=(theirs, self._their_end, self.low_priority), daemon=True
            )
            process.start()
        return process, ours

    def _end_process(self) -> None:
        if self._process:
            (process, connection), self._process = self._process, None
            process.kill()
            process.join()
            connection.close()


def _stopped() -> Refusal:
    return Refusal(503, "The worker process has been stopped.")
