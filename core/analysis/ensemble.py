"""Dropout as an ensemble: every mask is a thinned network, and all of them share one set of weights.

The full network stands in for their average. With one hidden layer and no input dropout the outputs are
linear in the gates, and a gate's mean is 1, so the mean output is the full network's. Softmax of a mean
output is the normalised geometric mean of the probabilities: that mean is then exactly the full network.
In deeper networks it is an approximation.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from core import masks, network
from core.arrays import Floats
from core.datasets import Dataset
from core.losses import Loss
from core.mistakes import RULES
from core.parameters import Parameters
from core.recipe import Recipe
from core.settings import Settings

MAX_ENUMERATED = 12  # droppable neurons
MAX_COUNTED_COINS = 20_000_000
MAX_COUNTED_MASKS = 100_000
AGREEMENT = 0.1  # two regressions agree within this share of the targets' standard deviation


def droppable(settings: Settings, inputs: int) -> list[int]:
    """For each mask layer, the neurons whose coin can fall either way."""
    widths = (inputs, *settings.hidden)
    return [units if keep < 1 else 0 for units, keep in zip(widths, masks.keeps(settings), strict=True)]


def every_sub_network(settings: Settings, inputs: int) -> Iterator[tuple[list[Floats], float]]:
    """The gates of all 2^n thinned networks, each with the probability that a step draws it."""
    layers = []
    for units, keep in zip((inputs, *settings.hidden), masks.keeps(settings), strict=True):
        options = np.array(list(product((True, False) if keep < 1 else (True,), repeat=units)))
        gates = RULES[settings.mistake].forward_gate(options, keep)[:, None, None]
        layers.append(list(zip(gates, np.where(options, keep, 1 - keep).prod(axis=1), strict=True)))
    for choice in product(*layers):
        yield [gate for gate, _ in choice], math.prod(chance for _, chance in choice)


class Average:
    """Running means, over thinned networks, of their answers to the inputs `x`."""

    def __init__(self, params: Parameters, loss: Loss, x: Floats) -> None:
        self._params, self._loss, self._x = params, loss, x
        self._sums = np.zeros((4, params.architecture.widths[-1], len(x)))  # a long last axis is quicker
        self._weight = 0.0

    def add(self, gates: list[Floats], weight: float = 1.0) -> Floats:
        """Take in one more network. Returns its own predictions, (examples, outputs)."""
        outputs = network.outputs(self._params, self._x, gates)[0]
        predictions = self._loss.predict(outputs).T.astype(np.float64)
        votes = predictions == predictions.max(axis=0)
        for total, term in zip(self._sums, (outputs.T, predictions, predictions**2, votes), strict=True):
            total += weight * term
        self._weight += weight
        return predictions.T

    def _means(self) -> Floats:
        return self._sums.mT / self._weight

    def geometric(self) -> Floats:
        return self._loss.predict(self._means()[0])

    def arithmetic(self) -> Floats:
        mean: Floats = self._means()[1]
        return mean

    def spread(self) -> Floats:
        """The standard deviation of a regression's answers, (examples,)."""
        _, mean, mean_square, _ = self._means()[..., 0]
        spread: Floats = np.sqrt(np.maximum(mean_square - mean**2, 0))
        return spread

    def outvoted(self) -> Floats:
        """The share of networks that don't choose the most chosen class, (examples,)."""
        share: Floats = np.maximum(1 - self._means()[3].max(axis=-1), 0)
        return share


class Groups:
    """Test errors of averages of 1, 2, 5, ... networks. Those added are cut into groups of each size."""

    def __init__(self, data: Dataset, count: int) -> None:
        sizes = [size * 10**power for power in range(4) for size in (1, 2, 5)]
        self.errors: dict[int, list[float]] = {size: [] for size in [*sizes, count] if size <= count}
        self._data, self._added = data, 0
        self._total = np.zeros((len(data.test_y), data.outputs), order="F")
        self._total_at_start = dict.fromkeys(self.errors, self._total)

    def add(self, predictions: Floats) -> None:
        self._total = self._total + predictions
        self._added += 1
        for size, errors in self.errors.items():
            if self._added % size == 0:
                mean = (self._total - self._total_at_start[size]) / size
                errors.append(float(self._data.loss.error(mean, self._data.test_y)))
                self._total_at_start[size] = self._total


def agreement(data: Dataset, first: Floats, second: Floats) -> float:
    """The share of test examples on which two sets of predictions give the same answer."""
    if data.classes:
        return float((first.argmax(axis=-1) == second.argmax(axis=-1)).mean())
    return float((np.abs(first - second) <= AGREEMENT * data.test_y.std()).mean())


class Visited(NamedTuple):
    steps: int  # counted, from the first; a long run's later steps are left out
    masks: int  # drawn in those steps
    distinct: int
    neurons: int  # that could be dropped in any of them, so there are 2^neurons thinned networks


def visited(recipe: Recipe, inputs: int, step: int) -> Visited:
    """How many different thinned networks training has used up to `step`."""
    rows, units = masks.rows(recipe.settings), inputs + sum(recipe.settings.hidden)
    last = min(step, max(1, min(MAX_COUNTED_MASKS, MAX_COUNTED_COINS // units) // rows))
    coins = np.concatenate(masks.of_steps(recipe, inputs, 1, last), axis=-1).reshape(-1, units)
    ever = np.max([droppable(settings, inputs) for _, _, settings in recipe.spans(1, last)], axis=0)
    return Visited(
        last, len(coins), len({row.tobytes() for row in np.packbits(coins, axis=1)}), int(ever.sum())
    )


def visited_gates(recipe: Recipe, inputs: int, step: int) -> list[Floats]:
    """The gates that `step` used for its first example."""
    settings = recipe.at(step)
    layers = zip(masks.of_steps(recipe, inputs, step, step), masks.keeps(settings), strict=True)
    return [RULES[settings.mistake].forward_gate(mask[:, :1], keep) for mask, keep in layers]
