"""Removing hidden neurons from a trained network, and what that costs.

This measures robustness to removal, the very thing that dropout trained for. coadaptation.py asks
whether neurons depend on each other.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Bools, Floats
from ..data.dataset import Dataset
from ..network import Gates
from ..results import Finding, about, percent
from ..training import masks
from ..training.trainer import Trainer
from . import sampling
from .evidence import Evidence, OnTestExamples
from .passes import Thinned

FRACTIONS = (0.0, 0.1, 0.25, 0.5, 0.75)
DRAWS = 40


class Ablation(OnTestExamples):
    """Every network loses the same neurons, and each layer's survivors are scaled up to make up for them."""

    fraction: list[float] = about("Share of each layer removed.", FRACTIONS)
    dropout: list[float] = about("Mean test error at each fraction.", [0.05, 0.05, 0.06, 0.1, 0.26])
    twin: list[float]
    correct: list[float] | None = about("Only in a run with a mistake.", None)
    low: dict[str, list[float]] = about("For each network, the 10th percentile of the draws.")
    high: dict[str, list[float]] = about("The 90th.")
    draws: int = about("Random choices of neurons at each fraction.")
    finding: Finding
    caveat: str = about("How far the finding goes.")


def measure(trainer: Trainer) -> Ablation:
    data = sampling.examples_for(trainer)
    evidence, table = Evidence(trainer, data), by_fraction(trainer, data)
    mean, low, high = (
        dict(zip(trainer.recipe.networks, figures.T.round(10).tolist(), strict=True))
        for figures in (table.mean(axis=1), *np.quantile(table, (0.1, 0.9), axis=1))
    )
    return Ablation(
        **evidence.fields(),
        fraction=list(FRACTIONS),
        dropout=mean["dropout"],
        twin=mean["twin"],
        correct=mean.get("correct"),
        low=low,
        high=high,
        draws=table.shape[1],
        finding=evidence.objection() or _finding(evidence, mean),
        caveat=_caveat(trainer),
    )


def _caveat(trainer: Trainer) -> str:
    scaled = "The neurons that remain are scaled up."
    for recipe, _ in trainer.members[:2]:
        settings = recipe.at(trainer.step)
        if masks.drops_neurons(settings) and min(settings.layer_keeps[1:]) < 1:
            return f"{scaled} This test favours dropout, which practises losing neurons at every step."
    return f"{scaled} Neither network practised this, as neither drops hidden neurons in training."


def _finding(evidence: Evidence, mean: dict[str, list[float]]) -> Finding:
    lines = [
        f"{percent(errors[0])} → {percent(errors[FRACTIONS.index(0.25)])} {evidence.in_words(name)}"
        + ("" if evidence.has_learned(name) else " (it had learned little anyway)")
        for name, errors in mean.items()
    ]
    return Finding(headline="Test error on losing a quarter:", detail="\n".join(lines))


def without(hidden: Sequence[int], neurons: Iterable[tuple[int, int]]) -> list[Bools]:
    """For each hidden layer, which neurons are left once those named (layer, unit) are gone."""
    present = [np.ones(units, bool) for units in hidden]
    for layer, unit in neurons:
        present[layer - 1][unit] = False
    return present


def rescaled(present: Sequence[Bools]) -> Gates:
    """Gates that silence the absent neurons, and scale up each layer's survivors to make up their number."""
    return [None, *(row[None].astype(np.float32) * (len(row) / max(1, int(row.sum()))) for row in present)]


def errors(trainer: Trainer, data: Dataset, removals: Sequence[Gates]) -> Floats:
    """Every network's test error under each set of gates: (removals, networks)."""
    networks = (Thinned(trainer.params.network(i), data.test_x) for i in range(len(trainer.members)))
    return np.array(
        [[data.loss.error(each.outputs(gates), data.test_y) for gates in removals] for each in networks]
    ).T


def by_fraction(trainer: Trainer, data: Dataset) -> Floats:
    """Test errors with each of FRACTIONS of every layer removed at random: (fractions, draws, networks).

    A share that is not a whole number of neurons is rounded up or down at random, so it is right on average.
    """
    source = sampling.stream(trainer, sampling.Topic.ABLATION)
    passes = sampling.affordable_passes(trainer, len(data.test_x))
    draws = int(np.clip(passes // (len(FRACTIONS[1:]) * len(trainer.members)), 3, DRAWS))
    hidden = trainer.recipe.settings.hidden
    # Each draw puts every layer's neurons in a random order. A fraction removes those at the front.
    orders = [[source.permutation(units) + source.uniforms(1) for units in hidden] for _ in range(draws)]

    def removing(fraction: float) -> Floats:
        removals = [rescaled([at >= fraction * len(at) for at in places]) for places in orders]
        return errors(trainer, data, removals)

    return np.array([errors(trainer, data, [()]).repeat(draws, axis=0), *map(removing, FRACTIONS[1:])])
