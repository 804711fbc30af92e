"""Keeps the workers doing what the runs say, and stores what the workers report."""

import asyncio
import itertools
import sqlite3
from collections import Counter, defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from app.data.library import Library
from app.database import Database
from app.errors import Refusal
from app.limits import Limits
from app.processes import CORES
from app.runs import recipes, store
from app.runs.history import History, Spacing
from app.runs.messages import Hold, Order, Release, Report
from app.runs.remote import RemoteWorker
from app.runs.run import Lane, Run

WORKERS: dict[Lane, int] = {"presenter": min(CORES, 4), "students": min(CORES, 8), "large": min(CORES, 2)}
RUNS_BEFORE_ANOTHER_WORKER: dict[Lane, int] = {"presenter": 4, "students": 4, "large": 1}
MOST_CRASHES = 3  # in a row, with no step between them


@dataclass
class Lease:
    """One stay of a run in one worker."""

    number: int
    run: Run
    worker: RemoteWorker
    held: bool = False


class Training:
    def __init__(self, database: Database, library: Library, limits: Limits) -> None:
        self._database = database
        self._library = library
        self._limits = limits
        self._workers: dict[Lane, list[RemoteWorker]] = defaultdict(list)
        self._numbers = itertools.count()
        self._by_number: dict[int, Lease] = {}
        self._leases: dict[Run, Lease] = {}
        self._holding: set[Run] = set()
        self._goals: dict[Run, int] = {}  # paused runs that are to do one more step
        self._crashes: Counter[Run] = Counter()
        self._closed = False

    @property
    def awake(self) -> list[Run]:
        """The runs that a worker holds."""
        return list(self._leases)

    def worker_of(self, run: Run) -> RemoteWorker | None:
        return lease.worker if (lease := self._leases.get(run)) else None

    def history(self, run: Run, step: int) -> History:
        return History(self._library, run.id, run.recipe, run.architecture, step)

    def spacing(self, run: Run) -> Spacing:
        return self.history(run, run.step).spacing(self._limits.of(run.owner))

    def prepare(self, lane: Lane) -> RemoteWorker:
        """Start a worker for `lane`."""
        worker = RemoteWorker(lane != "presenter", self._take, self._replace)
        self._workers[lane].append(worker)
        return worker

    def wake(self, run: Run) -> None:
        if run not in self._leases and run.status == "running":
            self.sync(run)

    def sync(self, run: Run) -> None:
        """Tell the run's worker what the run now asks for, first finding it one if it needs one."""
        if run in self._holding or run.deleted or self._closed:
            return
        until, speed = 0, None
        if run.status == "running":
            until, speed = recipes.last_step(run.recipe), run.speed
        elif run.status == "paused":
            until = self._goals.get(run, 0)
        if run in self._leases or until > run.step or run.views:
            lease = self._leases.get(run) or self._lease(run)
            history = self.history(run, run.step)
            lease.worker.send(Order(lease.number, history, self.spacing(run), until, speed, run.views))

    @asynccontextmanager
    async def holding(self, run: Run) -> AsyncIterator[None]:
        """Inside, the run stands still at `run.step`. The caller must hold `run.controls`."""
        try:
            await self._hold(run)
            yield
        finally:
            self._holding.remove(run)
            self.sync(run)

    async def put_to_sleep(self, run: Run) -> None:
        """The caller must hold `run.controls`."""
        with suppress(Refusal):  # deleted meanwhile
            await self._hold(run)
        self._holding.remove(run)
        self.release(run)
        if run.watched:  # a viewer came while it was stopping
            self.sync(run)

    async def _hold(self, run: Run) -> None:
        self._holding.add(run)
        if lease := self._leases.get(run):
            lease.held = False
            lease.worker.send(Hold(lease.number))
            await run.until(lambda: lease.held or run not in self._leases)

    async def step_once(self, run: Run) -> None:
        """For a paused run. The caller must hold `run.controls`."""
        goal = self._goals[run] = run.step + 1
        try:
            self.sync(run)
            await run.until(lambda: run.step >= goal or run.status != "paused")
        finally:
            del self._goals[run]

    def release(self, run: Run) -> None:
        """Take the run out of its worker. Whatever the worker has not reported is forgotten."""
        if lease := self._leases.pop(run, None):
            del self._by_number[lease.number]
            lease.worker.send(Release(lease.number))
            run.real_speed = 0.0

    def _lease(self, run: Run) -> Lease:
        lane = run.lane
        busy = Counter(lease.worker for lease in self._leases.values() if lease.run.status == "running")
        worker = min(self._workers[lane], key=busy.__getitem__, default=None)
        may_add = len(self._workers[lane]) < WORKERS[lane]
        if worker is None or (may_add and busy[worker] >= RUNS_BEFORE_ANOTHER_WORKER[lane]):
            worker = self.prepare(lane)
        lease = Lease(next(self._numbers), run, worker)
        self._leases[run] = self._by_number[lease.number] = lease
        return lease

    async def _take(self, reports: list[Report]) -> None:
        """Store a worker's reports, and only then let them show."""
        known = [(self._by_number[each.lease], each) for each in reports if each.lease in self._by_number]
        news = [
            (lease.run.id, report, self.spacing(lease.run).grid(report.step) if report.checkpoints else 0)
            for lease, report in known
            if not report.failure and (report.step > lease.run.step or report.checkpoints or report.diverged)
        ]

        def save(connection: sqlite3.Connection) -> None:
            store.save_progress(connection, news)

        try:
            if news:
                await self._database.write(save)
        except Refusal as refusal:
            for run in {lease.run for lease, _ in known}:
                if run.status in ("running", "paused"):
                    run.failure = refusal.detail
                self.release(run)
                self.sync(run)
                run.notify()
        else:
            for lease, report in known:
                self._show(lease, report)

    def _show(self, lease: Lease, report: Report) -> None:
        run = lease.run
        if report.failure:
            run.failure = report.failure
            self.release(run)
            return run.notify()
        if not report.held:
            self._crashes.pop(run, None)
        run.step, run.diverged = report.step, run.diverged or report.diverged
        run.real_speed = report.real_speed if run.status == "running" else 0.0
        lease.held = lease.held or report.held
        if report.diverged:
            self.sync(run)
        return run.notify(report)

    def _replace(self, worker: RemoteWorker) -> None:
        """A worker has died. Its runs go on in another from what was stored."""
        for workers in self._workers.values():
            if worker in workers:
                workers.remove(worker)
        for run in [run for run in self._leases if self.worker_of(run) is worker]:
            self.release(run)
            self._crashes[run] += 1
            if self._crashes[run] < MOST_CRASHES:
                self.sync(run)
            else:
                del self._crashes[run]
                run.failure = "Training stopped: its worker process keeps dying, perhaps for lack of memory."
            run.notify()

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(*(worker.close() for workers in self._workers.values() for worker in workers))
