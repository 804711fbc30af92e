"""Worker processes for jobs that would stall the event loop."""

import asyncio
import importlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, TypeVar

from app.errors import Refusal
from app.processes import CORES, SPAWN, settle_in, use_one_blas_thread

T = TypeVar("T")

MOST_WAITING = 1000


def _import(modules: tuple[str, ...]) -> None:
    for module in modules:
        importlib.import_module(module)


class Pool:
    """Processes start when first needed, are replaced if one dies, and never outlive the server."""

    def __init__(self, size: int = CORES, *, low_priority: bool = False) -> None:
        use_one_blas_thread()
        self.size = size
        self._low_priority = low_priority
        self._their_end, self._lifeline = SPAWN.Pipe(duplex=False)
        self._executor: ProcessPoolExecutor | None = None
        self._waiting = 0

    async def run(self, job: Callable[..., T], *args: Any) -> T:
        """`job(*args)` in a worker. The job must be a module-level function, and safe to run twice."""
        if self._waiting >= MOST_WAITING:
            raise Refusal(429, "The server is busy. Try again in a moment.")
        self._waiting += 1
        try:
            for _ in range(2):  # the process that died may have been doing another job
                executor = self._executor = self._executor or self._start()
                try:
                    return await asyncio.wrap_future(executor.submit(job, *args))
                except BrokenProcessPool:
                    if self._executor is executor:
                        self._executor = None
            raise Refusal(503, "A worker process stopped during this job, perhaps for lack of memory.")
        finally:
            self._waiting -= 1

    async def warm_up(self, modules: tuple[str, ...]) -> None:
        """Start two processes and have them import `modules`, so that the first jobs don't wait for that."""
        with suppress(Refusal):
            await asyncio.gather(*(self.run(_import, modules) for _ in range(min(2, self.size))))

    def _start(self) -> ProcessPoolExecutor:
        if self._lifeline.closed:
            raise Refusal(503, "The server is stopping.")
        return ProcessPoolExecutor(self.size, SPAWN, settle_in, (self._their_end, self._low_priority))

    def close(self) -> None:
        self._lifeline.close()
        if self._executor:
            self._executor.shutdown()
            self._executor = None
        self._their_end.close()
