"""One run inside a training worker: its pace, and what it reports when."""

import math
import time
from collections import deque
from dataclasses import replace
from time import perf_counter as clock
from typing import NamedTuple

from app.runs.history import state_of
from app.runs.messages import Order, Report
from app.runs.snapshots import LIVE_VIEWS
from core import metrics
from core.trainer import Diverged, Trainer

SLICE = 0.002  # seconds of training before the next run has its turn
SHORTEST_REST = 0.015  # a paced run saves up steps for this long, as waking for each would cost more
LONGEST_ARREARS = 0.25  # of the steps that a paced run has missed, it makes up this many seconds' worth
REPORT_EVERY = 0.099
RUNS_AT_FULL_RATE = 20  # in a worker with more, reports come further apart
VIEW_SHARE = 0.1  # of a worker's time, at most, goes on each kind of view
SLOW_VIEW = 0.2  # seconds; a stopped run's other views don't wait for one that takes longer
NEVER = math.inf


class Load(NamedTuple):
    """A worker's runs."""

    training: int
    watched: int  # of those


class Job:
    def __init__(self, order: Order) -> None:
        self.order = order
        self.due = NEVER  # when it next has work to do
        self._report = Report(order.lease, order.history.step)
        self._saved = order.history.step  # the step of the last checkpoint, if one is owed at all
        self._until = 0
        self._trainer: Trainer | None = None
        self._slice_steps = 1
        self._next_step = self._next_report = 0.0
        self._next_view = dict.fromkeys(LIVE_VIEWS, 0.0)
        self._costs = dict.fromkeys(LIVE_VIEWS, 0.0)  # seconds, when last drawn
        self._drawn: dict[str, int] = {}
        self._progress: deque[tuple[float, int]] = deque()

    @property
    def step(self) -> int:
        return self._report.step

    @property
    def is_training(self) -> bool:
        return self.step < self._until

    def obey(self, order: Order) -> None:
        if self._trainer and order.history.recipe != self.order.history.recipe:
            self._trainer.follow(order.history.recipe)
        if order.speed != self.order.speed or order.until <= self.step:
            self._next_step = 0.0
            self._progress.clear()
        self._drawn = {view: step for view, step in self._drawn.items() if view in order.views}
        self.order, self._until, self.due = order, order.until, 0.0

    def hold(self) -> Report:
        self.due = NEVER
        self._report.held = True
        return self._hand_in()

    def work(self, load: Load) -> Report | None:
        """One slice of work, and perhaps a report."""
        started = self.due = clock()
        if self._trainer is None:
            self._trainer = replace(self.order.history, step=self.step).nearest()
        elif self._trainer.step < self.step:
            steps = min(self._slice_steps, self.step - self._trainer.step)
            self._trainer.advance(steps, halt_on_divergence=False)
            self._fit_slice(steps, clock() - started)
        else:
            return self._go_on(self._trainer, load)
        return None

    def _go_on(self, trainer: Trainer, load: Load) -> Report | None:
        try:
            stepped = self.is_training and self._train(trainer)
        except Diverged:  # the trainer is spoiled; the next slices rebuild it at the last good step
            self._report.step, self._report.diverged = trainer.step, True
            self._trainer, self._until = None, 0
            return self._hand_in()
        now = clock()
        if not self.is_training:
            self.due = NEVER
            if self._saved < self.step:
                self._save(trainer)
        elif (stepped and now >= self._next_report) or self.order.views - self._drawn.keys():
            every = REPORT_EVERY * max(1, load.training / RUNS_AT_FULL_RATE)
            self._next_report = max(self._next_report, now - every / 2) + every
        else:
            return None
        self._draw(trainer, load)
        return self._hand_in()

    def _train(self, trainer: Trainer) -> bool:
        started, speed, every = clock(), self.order.speed, self.order.spacing.every
        steps = min(self._slice_steps, self._until - self.step, every - self.step % every)
        if speed:
            self._next_step = max(self._next_step, started - LONGEST_ARREARS) if self._next_step else started
            steps = min(steps, math.floor((started - self._next_step) * speed) + 1)
            self._next_step += steps / speed
        for step, scores in metrics.train_and_score(trainer, self.step + steps):
            self._report.points.append((step, scores.astype("<f8").tobytes()))
        self._report.step = trainer.step
        if steps and self.step % every == 0:
            self._save(trainer)
        now = clock()
        self._fit_slice(steps, now - started)
        self.due = (
            max(self._next_step, started + SHORTEST_REST) if speed and self._next_step > started else now
        )
        return steps > 0

    def _fit_slice(self, steps: int, seconds: float) -> None:
        if seconds > SLICE:
            self._slice_steps = max(1, self._slice_steps * 3 // 4)
        elif steps == self._slice_steps:
            self._slice_steps += 1 + steps // 4

    def _save(self, trainer: Trainer) -> None:
        grid = self.order.spacing.grid(self.step)
        older = [each for each in self._report.checkpoints if each[0] % grid == 0]
        self._report.checkpoints = [*older, (self.step, state_of(trainer))]
        self._saved = self.step

    def _draw(self, trainer: Trainer, load: Load) -> None:
        """While training, a view waits the longer the more it costs and the more runs want one."""
        for view in sorted(self.order.views, key=self._costs.__getitem__):
            started = clock()
            waits = self.is_training and view in self._drawn and started < self._next_view[view]
            if waits or self._drawn.get(view) == self.step:
                continue
            if not self.is_training and self._report.views and self._costs[view] > SLOW_VIEW:
                self.due = started  # it gets a report of its own, after this one
                return
            draw, least_gap = LIVE_VIEWS[view]
            self._report.views[view] = draw(trainer)
            self._drawn[view], self._costs[view] = self.step, clock() - started
            self._next_view[view] = started + max(least_gap, self._costs[view] * load.watched / VIEW_SHARE)

    def _hand_in(self) -> Report:
        report, now = self._report, clock()
        self._progress.append((now, self.step))
        while len(self._progress) > 2 and now - self._progress[1][0] > 1:
            self._progress.popleft()
        then, step = self._progress[0]
        report.time = time.time()
        report.real_speed = round((self.step - step) / (now - then), 1) if now > then else 0.0
        self._report = Report(report.lease, report.step)
        return report
