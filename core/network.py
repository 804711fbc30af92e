"""A multilayer perceptron: the forward pass and backpropagation.

Arrays are (networks, examples, neurons). `@` works on the last two axes, so the same lines run one
network, a run beside its twin, or a whole sweep.

`gates` has an entry for the input and for each hidden layer (see dropout.py); outputs are never
dropped. None leaves a layer alone, and test time is no gates at all.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from core import dropout
from core.arrays import Floats
from core.parameters import Parameters

Gates = Sequence[Floats | None]


class Layer(NamedTuple):
    """What the forward pass remembers for the backward pass."""

    h: Floats  # the neurons' values
    sent: Floats  # the same after dropout
    z: Floats  # the next layer's weighted sums; in the last layer, the network's outputs


def for_each_example(row: Floats, examples: int) -> Floats:
    """One row, written out for every example. NumPy would broadcast it, but is slow to when it is short."""
    return row.repeat(examples, -2) if row.shape[-2] < examples else row


def forward(params: Parameters, x: Floats, gates: Gates | None = None) -> list[Layer]:
    layers: list[Layer] = []
    for i, weights in enumerate(params.weights):
        h = params.activation.forward(layers[-1].z) if layers else x
        gate = gates[i] if gates else None
        sent = h if gate is None else dropout.forward(h, gate)
        z = sent @ weights
        z += for_each_example(params.biases[i], z.shape[-2])
        layers.append(Layer(h, sent, z))
    return layers


def backward(
    params: Parameters, layers: list[Layer], gradient: Floats, gates: Gates, into: Parameters
) -> list[Floats]:
    """Carry the loss's gradient at the outputs back through the network, with the forward pass's gates.

    Writes the gradient of every weight and bias `into`, and returns the gradient at each hidden layer's h.
    """
    at_hidden: list[Floats] = []
    over_examples = _ones(gradient.shape[-2], gradient.dtype)  # summing by `@` is the quickest way
    for i in reversed(range(len(layers))):
        np.matmul(layers[i].sent.mT, gradient, out=into.weights[i])
        np.matmul(over_examples, gradient, out=into.biases[i])
        if i > 0:
            gradient = gradient @ params.weights[i].mT
            if (gate := gates[i]) is not None:
                gradient = dropout.backward(gradient, gate)
            at_hidden.insert(0, gradient)
            gradient = params.activation.backward(gradient, layers[i - 1].z, layers[i].h)
    return at_hidden


@lru_cache(maxsize=16)
def _ones(count: int, dtype: np.dtype[Any]) -> Floats:
    return np.ones((1, count), dtype)


def outputs(params: Parameters, x: Floats, gates: Gates | None = None) -> Floats:
    """The outputs alone, for `x` of shape (examples, inputs), a few examples at a time to bound memory.

    A gate with a leading axis of its own runs one network under many masks.
    """
    stack = max([len(params.flat)] + [len(gate) for gate in gates or () if gate is not None])
    rows = max(256, 65_536 // (stack * max(params.architecture.widths)))
    pieces = []
    for start in range(0, len(x), rows):
        part = slice(start, start + rows)
        part_gates = [g if g is None or g.shape[-2] == 1 else g[..., part, :] for g in gates or ()]
        pieces.append(forward(params, x[part], part_gates)[-1].z)
    return np.concatenate(pieces, axis=-2)
