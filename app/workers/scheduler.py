"""The one scheduler: it gives jobs to worker processes, in the order of queue.py.

One worker, at normal priority, does only the presenter's quick jobs and watched training, so the projector
never waits for the class. The others are at low priority, and long jobs may not take all of them. Workers
beyond the first two start when there is a job for them, as each takes some 40 MB.
"""

import asyncio
import importlib
import math
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, TypeVar

from ..caller import PRESENTER, is_student
from ..compute import Ticket
from .processes import CORES, use_one_blas_thread, within_memory
from .queue import Job, Line, Place, Queue
from .worker import Worker

T = TypeVar("T")

LONG = ("slow", "background")
MOST_PINNED = 4


class Scheduler:
    longest_slice = math.inf  # other workers are free meanwhile

    def __init__(self, cores: int = min(CORES, 16), preload: tuple[str, ...] = ()) -> None:
        """A new worker imports the modules of `preload` before it is given a job."""
        use_one_blas_thread()
        self.cores = cores
        self._slots = max(2, cores)  # for each kind of long job
        self._preload = preload
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []  # the one used last, whose caches are warm, comes first
        self._busy: dict[Worker, Line] = {}
        self._pinned: dict[str, Worker] = {}
        self._queue = Queue()
        self._shared: dict[Hashable, Job] = {}  # those with a key, waiting or begun
        self._begun: set[Job] = set()
        self._tasks: set[asyncio.Task[Any]] = set()
        self._closed = False

    def start(self) -> None:
        """Have the presenter's worker and one other ready ahead of the first job."""
        self._add_worker(low_priority=False)
        self._add_worker(low_priority=True)

    async def run(self, ticket: Ticket, job: Callable[..., T], *args: Any) -> T:
        """Cancelling it takes a waiting job out of the queue. One that has begun runs to its end."""
        if ticket.memory:
            job, args = within_memory, (ticket.memory, job, *args)
        if ticket.pinned:
            return await self._pinned_worker(ticket.pinned).run(job, *args)
        key = ticket.key and (ticket.key, _is_urgent(Line(ticket.owner, ticket.kind)))
        work = self._shared.get(key) or Job(job, args, key)
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        place = Place(ticket, work, result)
        if work not in self._begun:
            self._queue.join(place)
        if key:
            self._shared[key] = work
        work.places.add(place)
        try:
            self._dispatch()
            return await result
        finally:
            self._queue.leave(place)
            work.places.remove(place)
            if not work.places and work not in self._begun:
                self._forget(work)

    def unpin(self, name: str) -> None:
        if worker := self._pinned.pop(name, None):
            self._spawn(asyncio.to_thread(worker.close))

    def close(self) -> None:
        self._closed = True
        for worker in [*self._workers, *self._pinned.values()]:
            worker.close()

    def _pinned_worker(self, name: str) -> Worker:
        if name in self._pinned:
            worker = self._pinned.pop(name)
        elif ready := [each for each in self._idle if each.low_priority]:
            self._idle.remove(worker := ready[0])
            self._workers.remove(worker)
            self._add_worker(low_priority=True)
        else:
            worker = Worker(low_priority=True)
        self._pinned[name] = worker
        if len(self._pinned) > MOST_PINNED:
            self.unpin(next(iter(self._pinned)))  # the one that has been unused longest
        return worker

    async def _use(self, worker: Worker, job: Job) -> None:
        started = time.monotonic()
        try:
            outcome = await worker.run(job.function, *job.args)
        except Exception as error:
            outcome = error
        for place in job.places:
            if not place.result.done():
                (place.result.set_exception if isinstance(outcome, Exception) else place.result.set_result)(
                    outcome
                )
        self._forget(job)
        if line := self._busy.pop(worker, None):
            self._queue.charge(line, time.monotonic() - started)
        self._idle.insert(0, worker)
        self._dispatch()

    def _forget(self, job: Job) -> None:
        self._begun.discard(job)
        if self._shared.get(job.key) is job:
            del self._shared[job.key]

    def _dispatch(self) -> None:
        """Give each idle worker the job whose turn it is, and start workers for the jobs left over."""
        for worker in sorted(self._idle, key=lambda each: each.low_priority):
            if allowed := self._allowed(worker.low_priority):
                place = self._queue.take(allowed, Counter(line.owner for line in self._busy.values()))
                self._idle.remove(worker)
                self._busy[worker] = place.line
                self._begun.add(place.job)
                self._spawn(self._use(worker, place.job))
        if (room := self._room()) > 0:
            starting = len(self._workers) - len(self._idle) - len(self._busy)
            wanted = sum(len(self._queue.lines[line]) for line in self._allowed(low_priority=True))
            for _ in range(min(room, wanted - starting)):
                self._add_worker(low_priority=True)

    def _room(self) -> int:
        """For more workers at low priority."""
        return self._slots + 1 - sum(each.low_priority for each in self._workers)

    def _allowed(self, low_priority: bool) -> list[Line]:
        """The lines that a worker may serve now. In a crowd, a worker at low priority is a slow one."""
        lines = self._queue.lines
        if not low_priority:
            return list(filter(_is_urgent, lines))
        allowed = [line for line in lines if line.kind not in LONG or self._has_slot(line)]
        crowded = any(is_student(line.owner) for line in allowed)
        return [line for line in allowed if not (crowded and _is_urgent(line))]

    def _has_slot(self, line: Line) -> bool:
        """A student has one long job of a kind at a time, and the last slot is the presenter's."""
        owners = [each.owner for each in self._busy.values() if each.kind == line.kind]
        if is_student(line.owner) and (
            line.owner in owners or sum(map(is_student, owners)) >= self._slots - 1
        ):
            return False
        return len(owners) < self._slots

    def _add_worker(self, low_priority: bool) -> None:
        if not self._closed:
            self._workers.append(worker := Worker(low_priority))
            self._spawn(self._use(worker, Job(_import, (self._preload,))))

    def _spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A task that goes on, and may fail, with nobody waiting for it."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.remove)
        task.add_done_callback(lambda task: task.cancelled() or task.exception())
        return task


def _is_urgent(line: Line) -> bool:
    return line.owner == PRESENTER and line.kind not in LONG


def _import(modules: tuple[str, ...]) -> None:
    for module in modules:
        importlib.import_module(module)
