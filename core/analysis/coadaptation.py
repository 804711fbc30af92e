"""How much hidden neurons depend on each other, and how often they fire.

Write cost(a) for the rise in test error when neuron a is lost. If a does its job whoever else is there, it
costs the same once b has gone too. So the dependence of the pair is

    (cost(a, b) - cost(b)) - cost(a),

which is 0 for independent neurons and reads the same both ways. Survivors are not rescaled here, as that
would itself tie every neuron to the others in its layer.
"""

import math
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from .. import network
from ..arrays import Floats
from ..data.dataset import Dataset
from ..names import capitalised
from ..parameters import Parameters
from ..results import Finding, Result, about, percent
from ..training.trainer import Trainer
from . import graph, sampling
from .evidence import Evidence, OnTestExamples, compare
from .passes import Pass

MAX_NEURONS = 64
EXAMPLES = 500
BINS = 24
SILENT = 0.01  # a value nearer to 0 than this counts as not firing
CLEARLY = 1.5  # one network must have this many times the other's dependence for the gap to be reported
SPARSER = 0.05  # the same for the gap between their shares of silent values
LIONS_SHARE = 0.75  # a network relies on a single neuron if it has this share of all the neurons' costs
HEAVY = 0.05  # and if it costs at least this much
MEASURABLE = 10  # wrong answers that all single losses together must cause, for a ratio to them to mean much

OWN, TWIN = 0, 1  # their places in a run's stack
ALL, EACH_FOLD = 0, slice(1, None)  # along the first axis of the arrays in `Pairs`


class Neurons(Result):
    """One network's hidden neurons."""

    cost: list[float] = about("The rise in test error when each is lost alone.")
    pairs: list[list[float]] = about("How much more one costs once the other has gone too.")
    dependence: float = about("The mean size of `pairs`: the summary figure.", 0.012)
    mean_cost: float = about("The mean size of `cost`, for scale.", 0.035)
    relative: float | None = about(
        "`dependence` ÷ `mean_cost`. Null if that cost is too small to tell.", 0.34
    )
    histogram: list[float] = about("The share of all values in each bin, silent ones left out.")
    silent: float = about(f"The share of values within {SILENT} of 0.")
    dead: float = about("The share of neurons that are silent on every example.")


class Coadaptation(OnTestExamples):
    neurons: list[str] = about("Those paired up: all, or each layer's first.", ["1:0"])
    bins: list[float] = about("The histograms' edges. The outer bins also take values beyond.")
    networks: dict[str, Neurons]
    finding: Finding
    sparsity: Finding


def measure(trainer: Trainer) -> Coadaptation:
    evidence = Evidence(trainer, sampling.examples_for(trainer, EXAMPLES))
    found, values = pairs(trainer, evidence), activations(trainer, evidence.data)
    has_scale = _has_scale(evidence, found, tuple(range(len(trainer.members))))
    networks = {
        name: Neurons(
            cost=found.cost[ALL, i].round(5).tolist(),
            pairs=found.dependence[ALL, i].round(5).tolist(),
            dependence=float(found.mean_dependence[ALL, i]),
            mean_cost=float(found.mean_cost[ALL, i]),
            relative=float(found.mean_dependence[ALL, i] / found.mean_cost[ALL, i]) if has_scale else None,
            histogram=values.shares[i].round(5).tolist(),
            silent=float(values.silent[i].mean()),
            dead=float(values.dead[i]),
        )
        for i, name in enumerate(trainer.recipe.networks)
    }
    return Coadaptation(
        **evidence.fields(),
        neurons=[graph.node_id(*neuron) for neuron in found.neurons],
        bins=values.edges.astype(float).round(5).tolist(),
        networks=networks,
        finding=evidence.objection("dropout", "twin") or _finding(evidence, found),
        sparsity=evidence.objection() or _on_sparsity(evidence, values.silent),
    )


class Pairs(NamedTuple):
    """Each array's first axis is ALL the test examples, and then EACH_FOLD of them."""

    neurons: list[tuple[int, int]]  # (layer, unit)
    cost: Floats  # (..., networks, neurons)
    dependence: Floats  # (..., networks, neurons, neurons), 0 on the diagonal

    @property
    def mean_cost(self) -> Floats:
        mean: Floats = np.abs(self.cost).mean(axis=-1)
        return mean

    @property
    def mean_dependence(self) -> Floats:
        total: Floats = np.abs(self.dependence).sum(axis=(-2, -1))
        return total / max(1, len(self.neurons) * (len(self.neurons) - 1))


def _finding(evidence: Evidence, found: Pairs) -> Finding:
    if len(found.neurons) < 2:
        return Finding(headline="A single hidden neuron has no other to depend on.", detail="")
    if hanging := _on_single_neuron(evidence, found):
        return hanging
    ours, theirs = (evidence.in_words(name) for name in ("dropout", "twin"))
    own, twin = (_points(found.mean_dependence[ALL, i]) for i in (OWN, TWIN))
    how = _contrast(found.mean_dependence)
    if not _has_scale(evidence, found):
        return Finding(
            headline=f"{capitalised(ours)}, neurons depend on each other {how} than {theirs}."
            if how
            else "Dependence is not clearly different in the two networks.",
            detail=f"Mean dependence is {own} percentage points against {twin}. "
            "Losing one neuron does too little harm to give these as a share of it.",
        )
    relative = found.mean_dependence[:, [OWN, TWIN]] / found.mean_cost[:, [OWN, TWIN]]
    fairly = _contrast(relative)
    says = f"there is {fairly} dependence {ours}" if fairly else "dependence is not clearly different"
    in_points = f"there is {how} {ours}{' too' * (fairly == how)}" if how else "there is no clear difference"
    shares = " against ".join(percent(share, 0) for share in relative[ALL])
    return Finding(
        headline=f"As a share of the harm of losing one neuron, {says}: {shares}.",
        detail=f"In percentage points {in_points}: {own} against {twin}.",
    )


def _has_scale(evidence: Evidence, found: Pairs, networks: tuple[int, ...] = (OWN, TWIN)) -> bool:
    """Whether single neurons cost enough for dependence to be given as a share of that."""
    costs = found.mean_cost[:, networks]
    return bool(
        costs.all() and costs[ALL].min() * len(found.neurons) * len(evidence.data.test_x) >= MEASURABLE
    )


def _contrast(figures: Floats) -> str | None:
    """The run's figure against the twin's, if the gap is both large and seen across the folds."""
    own, twin = figures[:, OWN], figures[:, TWIN]
    across_folds = compare(own[EACH_FOLD], twin[EACH_FOLD])
    if across_folds == "lower" and CLEARLY * own[ALL] < twin[ALL]:
        return "less"
    return "more" if across_folds == "higher" and own[ALL] > CLEARLY * twin[ALL] else None


def _on_single_neuron(evidence: Evidence, found: Pairs) -> Finding | None:
    """Such a network has no use for its other neurons, so its pairs look independent."""
    for i, name in ((TWIN, "twin"), (OWN, "dropout")):
        costs = found.cost[ALL, i]
        worst = int(costs.argmax())
        by_fold = found.cost[EACH_FOLD, i, worst]
        is_heavy = costs[worst] >= max(HEAVY, LIONS_SHARE * np.abs(costs).sum())
        if is_heavy and compare(by_fold, np.zeros_like(by_fold)) == "higher":
            return Finding(
                headline=f"{capitalised(evidence.in_words(name))}, the network relies on a single neuron.",
                detail=f"Losing neuron {graph.node_id(*found.neurons[worst])} adds {_points(costs[worst])} "
                "percentage points of error. The others matter little, so comparing pairs would mislead.",
            )
    return None


def _points(share: float) -> str:
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-")


def _on_sparsity(evidence: Evidence, silent: Floats) -> Finding:
    gap = silent[OWN].mean() - silent[TWIN].mean()
    if abs(gap) < SPARSER:
        headline = "Neurons are silent about equally often."
    elif evidence.compare(silent[OWN], silent[TWIN]) == "unclear":
        headline = "Neither network is clearly silent more often."
    else:
        headline = f"Neurons are silent more often {evidence.in_words('dropout' if gap > 0 else 'twin')}."
    detail = "Silent means a value of about 0. The bars show the other values, with extremes in the end bars."
    return Finding(headline=headline, detail=detail)


def studied(trainer: Trainer, examples: int) -> list[tuple[int, int]]:
    """Every hidden neuron or, where there are too many, the first of each layer: they are a fair sample."""
    passes = sampling.affordable_passes(trainer, examples) // len(trainer.members)
    count = int(np.clip(math.isqrt(2 * passes), 6, MAX_NEURONS))
    hidden = trainer.recipe.settings.hidden
    neurons = [(layer, unit) for layer, units in enumerate(hidden, 1) for unit in range(units)]
    return sorted(sorted(neurons, key=lambda neuron: neuron[1])[:count])


def pairs(trainer: Trainer, evidence: Evidence) -> Pairs:
    neurons = studied(trainer, len(evidence.data.test_x))
    each = [_costs(trainer.params.network(i), neurons, evidence) for i in range(len(trainer.members))]
    cost, dependence = (np.stack(arrays, axis=1) for arrays in zip(*each, strict=True))
    return Pairs(neurons, cost, dependence)


def _costs(params: Parameters, neurons: list[tuple[int, int]], evidence: Evidence) -> tuple[Floats, Floats]:
    """One network's `cost` and `dependence`."""

    def errors(passes: Iterable[Pass]) -> Floats:
        found = evidence.errors(np.array([each.outputs for each in passes]))
        return np.column_stack([found.mean(axis=-1), evidence.by_fold(found)]).T

    whole = Pass.of(params, evidence.data.test_x)
    intact = errors([whole])
    rise = np.zeros((len(intact), len(neurons), len(neurons)))  # the diagonal is for one neuron alone
    for a, neuron in enumerate(neurons):
        alone = whole.without(*neuron)
        both = (alone.without(*other) for other in neurons[a + 1 :])
        rise[:, a, a:] = rise[:, a:, a] = errors(chain([alone], both)) - intact
    cost = rise.diagonal(axis1=1, axis2=2)
    dependence = rise - cost[:, :, None] - cost[:, None, :]
    return cost, np.where(np.eye(len(neurons), dtype=bool), 0, dependence)


class Activations(NamedTuple):
    edges: Floats  # of the bins, shared by the networks; the outer bins also take the few values beyond
    shares: Floats  # (networks, BINS), of all values: a network's shares and its silent share add up to 1
    silent: Floats  # (networks, examples), the share of values that are about 0
    dead: Floats  # (networks,), the share of neurons that are silent on every example


def activations(trainer: Trainer, data: Dataset) -> Activations:
    """The values of all hidden neurons on the test examples, with no masks."""
    layers = network.forward(trainer.params, data.test_x)[1:]
    values = np.concatenate([layer.h for layer in layers], axis=-1)
    silent = np.abs(values) < SILENT
    firing = values[~silent]
    low, high = np.quantile(firing, (0.01, 0.99)) if firing.size else (0, 0)
    edges = np.linspace(min(low, 0), max(high, SILENT), BINS + 1)
    counts = [
        np.histogram(each[~quiet].clip(edges[0], edges[-1]), edges)[0]
        for each, quiet in zip(values, silent, strict=True)
    ]
    return Activations(
        edges, np.array(counts) / values[0].size, silent.mean(axis=2), silent.all(axis=1).mean(axis=1)
    )
