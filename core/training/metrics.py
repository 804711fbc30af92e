"""Losses and errors with dropout off, and the steps at which the curves take them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import network
from ..arrays import Floats
from ..randomness import Purpose, Stream
from . import masks
from .trainer import Trainer

SCORES = ("train_loss", "test_loss", "train_error", "test_error")
SERIES = ("batch_loss", *SCORES)
TRAIN_EXAMPLES = 2000  # training scores use the first so many; test scores use every test example


class Point(NamedTuple):
    """A point on a run's curves."""

    step: int
    values: Floats  # (networks, SERIES)


def test_time_outputs(trainer: Trainer, x: Floats) -> Floats:
    """Each network's outputs at test time: (networks, examples, outputs)."""
    outputs = trainer.outputs(x)
    for i, (recipe, _) in enumerate(trainer.members):
        if recipe.settings.dropouts[0].drops_at_test():
            stream = Stream(recipe.settings.seed, Purpose.TEST_MASKS, trainer.step)
            gates = masks.fresh_gates(recipe.at(trainer.step), trainer.params.architecture, stream, len(x))
            outputs[i] = network.outputs(trainer.params.network(i), x, gates)[0]
    return outputs


def scores(trainer: Trainer) -> Floats:
    """(networks, SCORES) for a stack whose networks all share one data set."""
    data = trainer.data
    parts = (data.train_x[:TRAIN_EXAMPLES], data.train_y[:TRAIN_EXAMPLES]), (data.test_x, data.test_y)
    given = [(test_time_outputs(trainer, x), y) for x, y in parts]
    losses = [data.loss.value(outputs, data.loss.targets(y)) for outputs, y in given]
    errors = [data.loss.error(outputs, y) for outputs, y in given]
    return np.array(losses + errors).T


def next_point(trainer: Trainer) -> int:
    """The next step that gets a point on the curves. The run's last step is one."""
    regular = _next_regular_point(trainer)
    spans = trainer.recipe.spans(trainer.step + 1, regular)
    return next(
        (settings.steps for first, last, settings in spans if first <= settings.steps <= last), regular
    )


def _next_regular_point(trainer: Trainer) -> int:
    """Points are far enough apart that scoring costs less than training, and ten times further for every
    tenfold of steps past the thousandth point, so a curve stays small however long the run.
    """
    step, data = trainer.step, trainer.data
    scored = min(len(data.train_x), TRAIN_EXAMPLES) + len(data.test_x)
    every = next((n for n in (20, 50, 100, 200) if n >= scored / 2 / trainer.recipe.settings.batch_size), 500)
    cheap = scored <= 3000
    every = min(every, max(1, trainer.recipe.settings.steps // (50 if cheap else 10)))  # for a short run
    if step < every:
        early = [*range(1, 21), 64, 256] if cheap else [1, 4, 16, 64, 256]
        return min(n for n in (*early, every) if n > step)
    while step >= 1000 * every:
        every *= 10
    return (step // every + 1) * every


def point(trainer: Trainer) -> Point:
    """Of the step that the trainer has just done."""
    return Point(trainer.step, np.column_stack([trainer.batch_loss(), scores(trainer)]))


def train_and_score(trainer: Trainer, until: int) -> Iterator[Point]:
    """Train up to step `until`, yielding the points on the way.

    How a run is cut into calls has no effect on where its points fall.
    """
    while trainer.step < until:
        due = next_point(trainer)
        trainer.advance(min(due, until) - trainer.step)
        if trainer.step == due:
            yield point(trainer)
