"""One step, followed neuron by neuron for one example of its batch."""

from typing import NamedTuple

import numpy as np

from core import masks
from core.arrays import Bools, Floats
from core.parameters import Parameters
from core.record import Record


class Neurons(NamedTuple):
    """The input or a hidden layer in one step. Every array has a number for each neuron."""

    keep: float
    coin: Floats  # the random number that was compared with keep
    mask: Bools
    value: Floats  # h
    sent: Floats  # h after the gate
    arriving: Floats | None  # the gradient at `sent`; backpropagation stops short of the input
    gradient: Floats | None  # the same after the gate, so at h
    weight_gradient: Floats  # the largest, over the whole batch, at any of the neuron's weights
    moved: Floats  # the furthest that the update moved any of them


def follow(record: Record, example: int) -> list[Neurons]:
    settings, step, params = record.settings, record.trainer.step, record.before
    gradients, at_values = record.gradients
    update = Parameters(params.architecture, record.trainer.params.network(record.index).flat - params.flat)
    rows = masks.rows(settings)
    layers = []
    for i, (keep, layer) in enumerate(zip(masks.keeps(settings), record.layers, strict=True)):
        at_sums = at_values[i]
        if i + 1 < len(record.layers):
            at_sums = params.activation.backward(at_sums, layer.z, record.layers[i + 1].h)
        coins = masks.uniforms(settings.seed, i, (rows, layer.h.shape[-1]), step, step)[0]
        layers.append(
            Neurons(
                keep,
                coins[example % rows],
                record.masks[i][example],
                layer.h[0, example],
                layer.sent[0, example],
                params.weights[i][0] @ at_sums[0, example] if i else None,
                at_values[i - 1][0, example] if i else None,
                _largest_per_neuron(gradients, i),
                _largest_per_neuron(update, i),
            )
        )
    return layers


def _largest_per_neuron(params: Parameters, layer: int) -> Floats:
    """The largest size among each neuron's weights out, weights in and bias."""
    largest: Floats = np.abs(params.weights[layer][0]).max(axis=1)
    if layer:
        for incoming in (params.weights[layer - 1][0], params.biases[layer - 1][0]):
            pieces = np.abs(incoming).reshape(-1, len(largest))  # maxout has two columns for each neuron
            largest = np.maximum(largest, pieces.max(axis=0))
    return largest


def why_dropped_neurons_moved(record: Record, layers: list[Neurons]) -> list[str]:
    """What in this run can move a dropped neuron's weights. Empty if none of them moved."""
    if not any(layer.moved[~layer.mask].any() for layer in layers):
        return []
    settings = record.settings
    causes = {
        "no_backward_mask": settings.mistake == "no_backward_mask",
        "other_examples": masks.rows(settings) > 1,
        settings.optimizer: settings.optimizer != "sgd" and record.trainer.step > 1,
        "l2": settings.l2 > 0,
        "max_norm": settings.max_norm is not None,
    }
    return [cause for cause, applies in causes.items() if applies]
