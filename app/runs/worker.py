"""A training worker's process: it gives its runs turns, and listens to the server between them."""

import logging
from multiprocessing.connection import Connection
from operator import attrgetter
from time import perf_counter as clock

from app.runs.job import NEVER, Job, Load
from app.runs.messages import Command, Hold, Order, Release, Report
from core.settings import SettingError

BATCH_SECONDS = 0.03  # reports gather for this long at most; each batch costs the server one transaction


class Worker:
    def __init__(self, commands: Connection, reports: Connection) -> None:
        self._commands = commands
        self._reports = reports
        self._jobs: dict[int, Job] = {}
        self._load = Load(0, 0)
        self._batch: list[Report] = []
        self._next_batch = 0.0

    def serve(self) -> None:
        while True:
            job = min(self._jobs.values(), key=attrgetter("due"), default=None)
            due = min(job.due if job else NEVER, self._next_batch if self._batch else NEVER)
            if self._commands.poll(None if due == NEVER else max(0, due - clock())):
                self._obey(self._commands.recv())
            elif job and job.due <= clock():
                self._give_turn(job)
            if self._batch and clock() >= self._next_batch:
                self._send_batch()

    def _obey(self, command: Command) -> None:
        match command:
            case Order():
                if command.lease not in self._jobs:
                    self._jobs[command.lease] = Job(command)
                self._jobs[command.lease].obey(command)
            case Hold() if command.lease in self._jobs:
                self._add(self._jobs[command.lease].hold(), awaited=True)
            case Release():
                self._jobs.pop(command.lease, None)
        self._count()

    def _give_turn(self, job: Job) -> None:
        try:
            report = job.work(self._load)
        except Exception as error:  # one run's trouble must not stop the others
            if not isinstance(error, SettingError):
                logging.getLogger(__name__).exception("A run failed")
            del self._jobs[job.order.lease]
            failure = f"Training stopped: {str(error) or type(error).__name__}."
            report = Report(job.order.lease, job.step, failure=failure)
        if report:
            self._add(report, awaited=not job.is_training)

    def _add(self, report: Report, awaited: bool) -> None:
        self._batch.append(report)
        if awaited:
            self._next_batch = 0.0

    def _send_batch(self) -> None:
        self._reports.send(self._batch)
        self._batch = []
        self._next_batch = clock() + BATCH_SECONDS
        self._count()

    def _count(self) -> None:
        training = [job for job in self._jobs.values() if job.is_training]
        self._load = Load(len(training), sum(bool(job.order.views) for job in training))
