"""The scaling problem: a layer must get as much input at test time as it got in training."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .. import dropout, network
from ..arrays import Floats
from ..dropout import Dropout
from ..network import Gates
from ..relatives import ON_WEIGHTS
from ..results import Finding, Result, about
from ..training import masks
from ..training.trainer import Trainer
from . import sampling
from .evidence import Checked, Evidence

ACTIVATIONS = (0.2, 0.9, 0.5, 0.7, 0.1)
POINTS = 120  # on the running average's curve
DRAWS = 200
EXAMPLES = 200
INEXACT = 0.05  # a layer's input that is off by this share is said to match only roughly


class RunningAverage(Result):
    draws: list[int]
    average: list[list[float]] = about("After so many draws, for each activation.")


class Scaling(Result):
    activations: list[float]
    keep: float
    mask: list[int] = about("Of the one draw; 1 is kept.", [1, 0, 1, 0, 1])
    one_draw: list[float] = about("What the neurons send under it.", [0.25, 0, 0.625, 0, 0.125])
    average: list[float] = about("Of the later draws.", [0.2, 0.901, 0.5, 0.699, 0.1])
    running: RunningAverage


def demonstrate(
    activations: Sequence[float] = ACTIVATIONS, keep: float = 0.8, seed: int = 1, draws: int = 200_000
) -> Scaling:
    """Dropout applied to a few activations once, and then averaged over `draws` more times."""
    h, layer, rng = np.array(activations, float), Dropout(keep), np.random.default_rng(seed)

    def dropped(count: int) -> tuple[Floats, Floats]:
        mask = layer.mask(rng.random((count, len(h))))
        return mask, dropout.forward(h, layer.gate(mask))

    mask, sent = dropped(1)
    counts = np.unique(np.geomspace(1, draws, POINTS).round().astype(int))
    sums = [dropped(more)[1].sum(axis=0) for more in np.diff(counts, prepend=0)]
    averages = np.cumsum(sums, axis=0) / counts[:, None]
    return Scaling(
        activations=h.tolist(),
        keep=keep,
        mask=mask[0].astype(int).tolist(),
        one_draw=sent[0].tolist(),
        average=averages[-1].tolist(),
        running=RunningAverage(draws=counts.tolist(), average=averages.round(6).tolist()),
    )


class Received(Result):
    """The mean size of the values that reach each hidden layer, and then the output layer."""

    train: list[float]
    test: list[float]


class LayerInputs(Checked):
    """The run's weights, on the same examples and masks, under three ways to scale.

    They have no meaning for Gaussian dropout, so its lists are empty.
    """

    layer_keeps: list[float] = about("The keep of the layer that sends them.")
    inverted: Received = about("Survivors are divided by keep in training.")
    weight_scaling: Received = about("Weights are multiplied by keep at test time.")
    no_scaling: Received
    finding: Finding


def layer_inputs(trainer: Trainer) -> LayerInputs:
    data = sampling.examples_for(trainer, EXAMPLES)
    params, x, evidence = trainer.params.network(0), data.test_x, Evidence(trainer, data, "dropout")
    settings = trainer.recipe.at(trainer.step)
    keeps = masks.keeps(settings)
    if settings.method == "gaussian":
        return _nothing_to_scale(evidence, keeps)
    draws = min(DRAWS, max(1, sampling.affordable_passes(trainer, len(x)) // 4))

    def received(gates: Gates) -> list[float]:
        sizes = [np.abs(layer.sent) for layer in network.forward(params, x, gates)]
        for i, gate in enumerate(gates):
            if gate is not None and gate.ndim == ON_WEIGHTS:
                sizes[i] = sizes[i] * gate.mean(axis=-1)  # each connection carries the value times its gate
        return [float(each.mean()) for each in sizes]

    source, with_scaling, without = sampling.stream(trainer, sampling.Topic.SCALING), [], []
    coins_alone = replace(settings, input_keep=keeps[0], keep=tuple(keeps[1:]), mistake="no_scaling")
    for _ in range(draws):
        coins = masks.fresh_gates(coins_alone, params.architecture, source, len(x))
        without.append(received(coins))
        with_scaling.append(
            received([Dropout(keep).gate(mask) for keep, mask in zip(keeps, coins, strict=True)])
        )

    inverted = Received(train=np.mean(with_scaling, axis=0).tolist(), test=received(()))
    unscaled = Received(train=np.mean(without, axis=0).tolist(), test=inverted.test)
    # Multiplying the weights out of a layer by keep is the same as multiplying what the layer sends.
    shrunk = received([np.full((1, 1), keep, np.float32) for keep in keeps])
    return LayerInputs(
        **evidence.checked(),
        layer_keeps=keeps,
        inverted=inverted,
        weight_scaling=Received(train=unscaled.train, test=shrunk),
        no_scaling=unscaled,
        finding=evidence.objection() or _finding(keeps, inverted, unscaled),
    )


def _nothing_to_scale(evidence: Evidence, keeps: list[float]) -> LayerInputs:
    why = "It drops no neuron, and its random multipliers already average 1, so a layer misses no input."
    nothing = Received(train=[], test=[])
    return LayerInputs(
        **evidence.checked(),
        layer_keeps=keeps,
        inverted=nothing,
        weight_scaling=nothing,
        no_scaling=nothing,
        finding=Finding(headline="Gaussian dropout has nothing to scale.", detail=why),
    )


def _finding(keeps: list[float], inverted: Received, unscaled: Received) -> Finding:
    first = next((layer for layer, keep in enumerate(keeps) if keep < 1), None)
    if first is None:
        return Finding(headline="", detail="Keep is 1, so there is nothing to scale.")
    name = f"hidden layer {first + 1}" if first + 1 < len(keeps) else "the output layer"
    if not inverted.train[first]:
        return Finding(
            headline="", detail=f"Every value that reaches {name} is 0, so scaling changes nothing."
        )
    wrong, right = (each.test[first] / each.train[first] for each in (unscaled, inverted))
    deeper = zip(inverted.train[first + 1 :], inverted.test[first + 1 :], strict=True)
    drifts = any(abs(test - train) > INEXACT * train for train, test in deeper)
    return Finding(
        headline=f"Without scaling, {name} gets {wrong:.2f}× as much input at test time as in training.",
        detail=f"With scaling it gets {right:.2f}×.{' Deeper layers match only roughly.' * drifts}",
    )
