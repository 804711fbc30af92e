"""A slice of a live run, as a worker does it: some steps, and the views that are due."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...core.analysis.verdict import TwinsBest, twins_best
from ...core.results import Result
from ...core.training import metrics
from ...core.training.buffers import Checkpoint
from ...core.training.metrics import Point
from ...core.training.together import Together
from ...core.training.trainer import Diverged, Trainer
from ..encoding import to_json, to_part
from ..views import results, snapshots
from ..views.picture import Picture, picture
from ..views.results import Results
from .replay import History, Spacing, encode
from .storage import Rows

PRODUCTS_AT_ONCE = 2_000_000  # between two looks at the clock: a few milliseconds at most


class Carried(NamedTuple):
    """What one slice hands to the next, so that any worker can go on at once."""

    checkpoint: Checkpoint | None  # a large run's is too large to send, and stays in a worker of its own
    twins_best: TwinsBest | None


@dataclass(frozen=True)
class Slice:
    """Train from `history.step` up to step `until`, but for no longer than `seconds`; then draw `views`."""

    history: History
    until: int
    seconds: float
    views: frozenset[str]
    spacing: Spacing
    carried: Carried | None = None
    carry_checkpoint: bool = True
    save: bool = False  # store a checkpoint at the end, whatever the step

    @property
    def start(self) -> Checkpoint | None:
        return self.carried.checkpoint if self.carried else None


@dataclass
class Progress:
    step: int
    time: float = 0.0  # when it was made, in seconds since 1970
    diverged: bool = False
    points: list[Point] = field(default_factory=list)
    checkpoints: Rows = field(default_factory=list)
    views: dict[str, bytes] = field(default_factory=dict)  # of `step`, ready to send
    view_seconds: dict[str, float] = field(default_factory=dict)
    carried: Carried | None = None


class View(Result):
    picture: Picture | None = None
    portrait: Results | None = None


def work(task: Slice) -> Progress:
    return work_together([task])[0]


def work_together(tasks: Sequence[Slice]) -> list[Progress]:
    """Several runs' slices in one stack (see together.py), for as long as they would take in turn.

    Raises Diverged if one of several does.
    """
    try:
        with ExitStack() as held:
            slices = [_UnderWay(task, held.enter_context(task.history.trainer(task.start))) for task in tasks]
            _train(slices)
            return [each.finish() for each in slices]
    except Diverged:  # the trainer is spoiled, so the next slice rebuilds it at the last good step
        if len(slices) > 1:
            raise
        return [replace(slices[0].progress, step=slices[0].trainer.step, time=time.time(), diverged=True)]


def _train(slices: list["_UnderWay"]) -> None:
    deadline = time.perf_counter() + sum(each.task.seconds for each in slices)
    stack = Together([each.trainer for each in slices]) if len(slices) > 1 else slices[0].trainer
    at_once = max(1, min(50, PRODUCTS_AT_ONCE // sum(each.task.history.products for each in slices)))
    while going := [each for each in slices if each.trainer.step < each.task.until]:
        stack.advance(min(at_once, *(each.stop - each.trainer.step for each in going)))
        for each in going:
            if each.trainer.step == each.stop:
                each.take_stock()
        if time.perf_counter() > deadline:
            break


class _UnderWay:
    """One slice. Its trainer is to wait at step `stop`, for a point, a checkpoint or the end."""

    def __init__(self, task: Slice, trainer: Trainer) -> None:
        self.task, self.trainer = task, trainer
        self.progress = Progress(trainer.step, diverged=task.history.diverged)
        trainer.until = task.until
        self._plan()

    def take_stock(self) -> None:
        trainer, progress, spacing = self.trainer, self.progress, self.task.spacing
        if trainer.step == self._point:
            progress.points.append(metrics.point(trainer))
        if trainer.step % spacing.every == 0:
            progress.checkpoints = spacing.thinned(
                [*progress.checkpoints, encode(trainer.checkpoint())], trainer.step
            )
        self._plan()

    def finish(self) -> Progress:
        task, trainer, progress = self.task, self.trainer, self.progress
        best = twins_best(
            progress.points, task.carried.twins_best if task.carried else task.history.twins_best()
        )
        for name in task.views:
            started = time.perf_counter()
            progress.views[name] = _draw(name, trainer, best, task.history.diverged)
            progress.view_seconds[name] = time.perf_counter() - started
        if task.save:
            progress.checkpoints.append(encode(trainer.checkpoint()))
        progress.carried = Carried(trainer.checkpoint() if task.carry_checkpoint else None, best)
        progress.step, progress.time = trainer.step, time.time()
        return progress

    def _plan(self) -> None:
        every, self._point = self.task.spacing.every, metrics.next_point(self.trainer)
        self.stop = min(self.task.until, self._point, (self.trainer.step // every + 1) * every)


def view(history: History, example: int, include: str | None) -> dict[str, object]:
    """The same views of a past step, as View."""
    found: dict[str, object] = {}
    with history.trainer() as trainer:
        if include != results.KEY:
            found["picture"] = picture(trainer, example)
        if include != "picture":
            found[results.KEY] = results.results(trainer, history.twins_best(), history.diverged)
    return found


def _draw(name: str, trainer: Trainer, best: TwinsBest | None, diverged: bool) -> bytes:
    if name == "picture":
        return to_part({"picture": picture(trainer)})
    if name == "results":
        return to_part({results.KEY: results.results(trainer, best, diverged)})
    return to_json(snapshots.graph(trainer) if trainer.step else None)
