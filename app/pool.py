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
        self._free = asyncio.Semaphore(size)  # jobs queue here, where giving up on one is safe
        self._running: set[asyncio.Task[Any]] = set()
        self._waiting = 0

    async def run(self, job: Callable[..., T], *args: Any) -> T:
        """`job(*args)` in a worker. The job must be a module-level function, and safe to run twice."""
        if self._waiting >= MOST_WAITING:
            raise Refusal(429, "The server is busy. Try again in a moment.")
        self._waiting += 1
        try:
            for _ in range(2):  # the process that died may have been doing another job
                with suppress(BrokenProcessPool):
                    await self._free.acquire()
                    return await asyncio.shield(self._start(job, args))
            raise Refusal(503, "A worker process stopped during this job, perhaps for lack of memory.")
        finally:
            self._waiting -= 1

    async def warm_up(self, modules: tuple[str, ...]) -> None:
        """Start two processes and have them import `modules`, so that the first jobs don't wait for that."""
        with suppress(Refusal):
            await asyncio.gather(*(self.run(_import, modules) for _ in range(min(2, self.size))))

    def _start(self, job: Callable[..., T], args: tuple[Any, ...]) -> asyncio.Task[T]:
        """A job that has a process keeps it to the end, even if nobody waits for the answer any more."""
        task = asyncio.create_task(self._execute(job, args))
        self._running.add(task)
        task.add_done_callback(self._finish)
        return task

    def _finish(self, task: asyncio.Task[Any]) -> None:
        self._running.remove(task)
        self._free.release()
        if not task.cancelled():
            task.exception()  # or asyncio would log it as overlooked

    async def _execute(self, job: Callable[..., T], args: tuple[Any, ...]) -> T:
        if self._lifeline.closed:
            raise Refusal(503, "The server is stopping.")
        setup = (self._their_end, self._low_priority)
        executor = self._executor = self._executor or ProcessPoolExecutor(self.size, SPAWN, settle_in, setup)
        try:
            return await asyncio.wrap_future(executor.submit(job, *args))
        except BrokenProcessPool:
            if self._executor is executor:
                self._executor = None
            raise

    def close(self) -> None:
        self._lifeline.close()
        if self._executor:
            self._executor.shutdown()
            self._executor = None
        self._their_end.close()
