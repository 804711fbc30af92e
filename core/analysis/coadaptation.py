"""How much hidden neurons depend on each other, and how often they fire.

Write cost(a) for the rise in test error when neuron a is lost. If a does its job whoever else is there, it
costs the same once b has gone too. So the dependence of the pair is

    (cost(a, b) - cost(b)) - cost(a),

which is 0 for independent neurons and reads the same both ways. Survivors are not rescaled here, as that
would itself tie every neuron to the others in its layer.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from core import network
from core.analysis import ablation, sampling
from core.arrays import Floats
from core.datasets import Dataset
from core.trainer import Trainer

MAX_NEURONS = 64
EXAMPLES = 500
BINS = 24
SILENT = 0.01  # a value nearer to 0 than this counts as not firing


class Pairs(NamedTuple):
    neurons: list[tuple[int, int]]  # (layer, unit)
    cost: Floats  # (networks, neurons)
    dependence: Floats  # (networks, neurons, neurons), 0 on the diagonal


def studied(trainer: Trainer, examples: int) -> list[tuple[int, int]]:
    """Every hidden neuron or, where there are too many, the first of each layer: they are a fair sample."""
    passes = sampling.affordable_passes(trainer, examples) // len(trainer.members)
    count = int(np.clip(math.isqrt(2 * passes), 6, MAX_NEURONS))
    hidden = trainer.recipe.settings.hidden
    neurons = [(layer, unit) for layer, units in enumerate(hidden, 1) for unit in range(units)]
    return sorted(sorted(neurons, key=lambda neuron: neuron[1])[:count])


def pairs(trainer: Trainer, data: Dataset) -> Pairs:
    def error_without(*neurons: tuple[int, int]) -> Floats:
        present = ablation.without(trainer.recipe.settings.hidden, neurons)
        gates = [None if row.all() else row[None].astype(np.float32) for row in present]
        return ablation.errors(trainer, data, [None, *gates])

    neurons, whole = studied(trainer, len(data.test_x)), error_without()
    cost = np.array([error_without(neuron) - whole for neuron in neurons])
    dependence = np.zeros((len(neurons), *cost.shape))
    for a, b in combinations(range(len(neurons)), 2):
        both = error_without(neurons[a], neurons[b]) - whole
        dependence[a, b] = dependence[b, a] = both - cost[b] - cost[a]
    return Pairs(neurons, cost.T, dependence.T)


class Activations(NamedTuple):
    edges: Floats  # of the bins, shared by the networks; the outer bins also take the few values beyond
    shares: Floats  # (networks, BINS), of all values: a network's shares and `silent` add up to 1
    silent: Floats  # (networks,), the share of values that are about 0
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
        edges, np.array(counts) / values[0].size, silent.mean(axis=(1, 2)), silent.all(axis=1).mean(axis=1)
    )
