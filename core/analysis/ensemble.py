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

from ..arrays import Bools, Floats
from ..data.dataset import Dataset
from ..network import Gates
from ..parameters import Architecture
from ..recipe import Recipe
from ..results import Finding, Result, about, percent
from ..settings import Settings
from ..training import masks
from ..training.trainer import Trainer
from . import sampling
from .average import NOTHING_DROPPED, Average
from .evidence import Evidence, OnTestExamples
from .passes import Thinned

MAX_ENUMERATED = 12  # droppable neurons
MAX_COUNTED_COINS = 20_000_000
MAX_COUNTED_MASKS = 100_000
AGREEMENT = 0.1  # two regressions agree within this share of the targets' standard deviation
ROUNDING = 1e-4  # float32 sums differ by less than this


class Curve(Result):
    """Test error against the number averaged. The sampled networks are cut into groups of each size."""

    count: list[int]
    mean: list[float]
    low: list[float] = about("The 10th percentile of the groups.")
    high: list[float] = about("The 90th.")


class Visited(Result):
    steps: int = about("Steps counted, from the first. Fewer than `step` in a long run.")
    masks: int = about("Masks drawn in those steps.")
    distinct: int
    neurons: int = about("That could be dropped; in DropConnect, weights. There are 2 to this power masks.")
    endless: bool = about("Gaussian dropout's multipliers can be any numbers, so its networks have no count.")


class Ensemble(OnTestExamples):
    count: int = about("Thinned networks averaged.", 200)
    exact: bool = about("They are all that exist, each weighted by its probability.")
    droppable: int = about("Neurons whose keep is under 1; in DropConnect, weights.", 60)
    full_error: float = about("Of the network with no masks.", 0.051)
    ensemble_error: float = about("Of the arithmetic mean of the predictions.", 0.053)
    agreement: float = about(
        "Share of examples that those two put in one class or, in a regression, "
        "within a tenth of the targets' standard deviation."
    )
    arithmetic_gap: float = about("The largest difference between their predictions.")
    geometric_error: float | None = about("Of the normalised geometric mean. Classes only.")
    geometric_gap: float | None = about("Its largest difference from the full network.")
    curve: Curve
    visited: Visited
    finding: Finding
    curve_finding: Finding


class Plotted(NamedTuple):
    """At each of the inputs to plot."""

    predictions: dict[str, Floats]  # of `full`, `arithmetic` and, for classes, `geometric`
    disagreement: Floats  # the share of networks outvoted; in a regression, their standard deviation
    gallery: list[tuple[int, list[Bools], float, Floats]]  # step, its masks, test error, predictions


def measure(
    trainer: Trainer, count: int | None = None, gallery: int = 0, grid: Floats | None = None
) -> tuple[Ensemble, Plotted]:
    """The inputs to plot are `grid`, or else the test examples. The gallery is the latest steps' networks."""
    data, params = sampling.examples_for(trainer), trainer.params.network(0)
    settings, shape = trainer.recipe.at(trainer.step), params.architecture
    x = data.test_x if grid is None else np.concatenate([data.test_x, grid])
    tested, plotted = slice(len(data.test_x)), slice(0 if grid is None else len(data.test_x), None)
    thinned = Thinned(params, x)

    def predict(gates: Gates) -> Floats:
        return data.loss.predict(thinned.outputs(gates))

    def error(predictions: Floats) -> float:
        return float(data.loss.error(predictions[tested], data.test_y))

    def of_step(step: int) -> tuple[int, list[Bools], float, Floats]:
        gates = masks.gates_of_step(trainer.recipe, shape, step)
        predictions = predict(gates)
        stayed = [layer[0, 0] for layer in masks.of_steps(trainer.recipe, data.inputs, step, step)]
        return step, stayed, error(predictions), predictions[plotted]

    affordable, neurons = sampling.affordable_passes(trainer, len(x)), sum(droppable(settings, shape))
    few = neurons <= MAX_ENUMERATED and masks.drops_neurons(settings)
    exact = count is None and few and 2**neurons <= affordable
    count = sampling.networks_to_average(trainer, len(x), count)

    average, groups = Average(params, data.loss, x), Groups(data, count)
    for gates in sampling.sub_networks(trainer, count):
        groups.add(average.add(gates)[tested])
    if exact:
        average = Average(params, data.loss, x)
        for gates, probability in every_sub_network(settings, data.inputs):
            average.add(gates, probability)

    found = {"full": predict(()), "arithmetic": average.arithmetic()}
    if data.classes:
        found["geometric"] = average.geometric()
    gaps = {name: float(np.abs(each - found["full"])[tested].max()) for name, each in found.items()}
    agreed = agreement(data, found["arithmetic"][tested], found["full"][tested])
    evidence, curve = Evidence(trainer, data, "dropout"), groups.curve()
    objection = evidence.objection() or (None if neurons else NOTHING_DROPPED)
    # Without scaling, the full network can fail although training went well, and the panel should show that.
    unlearned = None if settings.mistake == "no_scaling" else evidence.objection("dropout")
    return Ensemble(
        **evidence.fields(),
        count=2**neurons if exact else count,
        exact=exact,
        droppable=neurons,
        full_error=error(found["full"]),
        ensemble_error=error(found["arithmetic"]),
        agreement=agreed,
        arithmetic_gap=gaps["arithmetic"],
        geometric_error=error(found["geometric"]) if data.classes else None,
        geometric_gap=gaps.get("geometric"),
        curve=curve,
        visited=visited(trainer.recipe, shape, trainer.step),
        finding=objection or unlearned or _finding(data, agreed, gaps.get("geometric") if exact else None),
        curve_finding=objection or _on_curve(curve, 2**neurons if few else None, error(found["full"])),
    ), Plotted(
        {name: each[plotted] for name, each in found.items()},
        (average.outvoted() if data.classes else average.spread())[plotted],
        [of_step(step + 1) for step in range(max(0, trainer.step - gallery), trainer.step)],
    )


def _finding(data: Dataset, agreed: float, exact_gap: float | None) -> Finding:
    how, detail = "agrees with" if data.classes else "is close to", ""
    if exact_gap is not None:
        near = "equals" if exact_gap < ROUNDING else f"is within {exact_gap:.2g} of"
        detail = f"It {near} the geometric mean."
    headline = f"The full network {how} the mean on {percent(agreed)} of test examples."
    return Finding(headline=headline, detail=detail)


def _on_curve(curve: Curve, possible: int | None, full_error: float) -> Finding:
    alone, together = percent(curve.mean[0]), percent(curve.mean[-1])
    averaged = f"{curve.count[-1]:,} " + (f"draws from all {possible:,}" if possible else "networks")
    headline = f"Averaging {averaged} takes the error from {alone} to {together}."
    return Finding(
        headline=headline if curve.count[-1] > 1 else f"One network alone has an error of {alone}.",
        detail=f"The full network has {percent(full_error)}.",
    )


def droppable(settings: Settings, shape: Architecture) -> list[int]:
    """For each mask layer, the neurons or weights whose coin can fall either way."""
    layers = zip(masks.shapes(settings, shape), masks.keeps(settings), strict=True)
    return [math.prod(each) if keep < 1 else 0 for each, keep in layers]


def every_sub_network(settings: Settings, inputs: int) -> Iterator[tuple[list[Floats], float]]:
    """The gates of all 2^n thinned networks, each with the probability that a step draws it."""
    layers = []
    for units, dropout in zip((inputs, *settings.hidden), settings.dropouts, strict=True):
        options = np.array(list(product((1, 0) if dropout.keep < 1 else (1,), repeat=units)), np.float32)
        chances = np.where(options, dropout.keep, 1 - dropout.keep).prod(axis=1)
        layers.append(list(zip(dropout.gate(options)[:, None, None], chances, strict=True)))
    for choice in product(*layers):
        yield [gate for gate, _ in choice], math.prod(chance for _, chance in choice)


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

    def curve(self) -> Curve:
        low, high = np.array([np.quantile(errors, (0.1, 0.9)) for errors in self.errors.values()]).T.tolist()
        means = [float(np.mean(errors)) for errors in self.errors.values()]
        return Curve(count=list(self.errors), mean=means, low=low, high=high)


def agreement(data: Dataset, first: Floats, second: Floats) -> float:
    """The share of test examples on which two sets of predictions give the same answer."""
    if data.classes:
        return float((first.argmax(axis=-1) == second.argmax(axis=-1)).mean())
    return float((np.abs(first - second) <= AGREEMENT * data.test_y.std()).mean())


def visited(recipe: Recipe, shape: Architecture, step: int) -> Visited:
    """How many different thinned networks training has used up to `step`."""
    rows, coins = masks.rows(recipe.settings), masks.coins(recipe.settings, shape)
    last = min(step, max(1, min(MAX_COUNTED_MASKS // rows, MAX_COUNTED_COINS // coins)))
    is_gaussian, spans = recipe.settings.method == "gaussian", list(recipe.spans(1, last))
    seen: set[bytes] = set()
    for start, end, settings in spans:
        count, layers = (end - start + 1) * rows, []
        gates = masks.gates_of_stack([settings], shape, start, end)
        for gate, each in zip(gates, masks.shapes(settings, shape), strict=True):
            flat = np.broadcast_to(np.float32(1), (count, math.prod(each))) if gate is None else gate
            layers.append(
                flat.reshape(count, -1) if is_gaussian else np.packbits(flat.reshape(count, -1) > 0, 1)
            )
        seen.update(row.tobytes() for row in np.concatenate(layers, axis=1))
    ever = int(np.max([droppable(settings, shape) for _, _, settings in spans], axis=0).sum())
    return Visited(
        steps=last, masks=last * rows, distinct=len(seen), neurons=ever, endless=is_gaussian and ever > 0
    )
