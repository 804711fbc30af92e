"""Many forward passes of one network over the same inputs, without repeating the work that they share.

The answers are those of `network.forward`, up to rounding. Arrays here are (neurons, examples), the other
way round from there, so that a neuron is one row and is quick to pick out or leave out.
"""

from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..network import Gates
from ..parameters import Parameters
from ..relatives import ON_WEIGHTS


class Thinned:
    """Runs thinned networks as the smaller networks that they are.

    A dropped neuron is left out instead of being multiplied by 0. At keep 0.5 that leaves a quarter of the
    weights between two hidden layers. A neuron that happens to be 0 on every example is left out as well.
    """

    def __init__(self, params: Parameters, x: Floats) -> None:
        self._params, self._inputs = params, np.ascontiguousarray(x.T)

    def outputs(self, gates: Gates = ()) -> Floats:
        """(examples, outputs), with one mask for all the examples."""
        widths = self._params.architecture.widths
        gates = gates or [None] * len(self._params.weights)
        present = [*map(_present, gates, widths), np.arange(widths[-1])]
        values: Floats
        if gates[0] is None or (gates[0] == 1).all():
            start, values = 1, self._first_hidden[present[1]]
        else:
            start, values = 0, self._inputs[present[0]]
        for layer in range(start, len(gates)):
            senders = present[layer]
            if start < layer < len(gates) - 1:  # elsewhere, looking for them costs more than it saves
                fires = values.any(axis=1)
                senders, values = senders[fires], values[fires]
            values = self._next_layer(layer, values, gates[layer], senders, present[layer + 1])
        return values.T

    @cached_property
    def _first_hidden(self) -> Floats:
        """Its values are the same under every mask that leaves the inputs alone."""
        return _activated(self._params, _sums(self._params, 0, self._inputs))

    def _next_layer(
        self, layer: int, values: Floats, gate: Floats | None, senders: Ints, receivers: Ints
    ) -> Floats:
        """The values of `receivers`, from those of `senders` in `layer`."""
        params, width = self._params, self._params.architecture.widths[layer + 1]
        all_weights, biases = params.weights[layer][0], params.biases[layer][0]
        weights = all_weights[senders]
        if gate is not None:  # a neuron's gate acts like that same gate on each weight out of it
            weights *= gate.reshape(len(all_weights), -1)[senders]
        columns = np.arange(biases.size).reshape(-1, width)[:, receivers].ravel()  # maxout has two for each
        sums = weights[:, columns].T @ values
        sums += biases[:, columns].T
        return _activated(params, sums) if layer + 1 < len(params.weights) else sums


class Pass:
    """A forward pass that keeps its working, so that it can be resumed at a neuron that is lost."""

    def __init__(self, params: Parameters, values: list[Floats], sums: list[Floats]) -> None:
        """Finishes a pass that has got as far as the last of `sums`. `sums[i]` is made from `values[i]`."""
        self._params, self._values, self._sums = params, values, sums
        for layer in range(len(sums), len(params.weights)):
            values.append(_activated(params, sums[-1]))
            sums.append(_sums(params, layer, values[-1]))

    @classmethod
    def of(cls, params: Parameters, x: Floats) -> Self:
        return cls(params, [x.T], [_sums(params, 0, x.T)])

    @property
    def outputs(self) -> Floats:
        """(examples, outputs)"""
        return self._sums[-1].T

    def without(self, layer: int, unit: int) -> "Pass":
        """Takes what the neuron sent back out of the next layer's sums, and goes on from there.

        To lose several neurons, start with the one in the earliest layer.
        """
        sums = np.outer(self._params.weights[layer][0, unit], self._values[layer][unit])
        np.subtract(self._sums[layer], sums, out=sums)
        return Pass(self._params, self._values[: layer + 1], [*self._sums[:layer], sums])


def _present(gate: Floats | None, units: int) -> Ints:
    return np.arange(units) if gate is None or gate.ndim == ON_WEIGHTS else np.flatnonzero(gate)


def _sums(params: Parameters, layer: int, values: Floats) -> Floats:
    sums: Floats = params.weights[layer][0].T @ values
    sums += params.biases[layer][0].T
    return sums


def _activated(params: Parameters, sums: Floats) -> Floats:
    """Maxout pairs the two halves of the last axis, so the rows are laid end to end for it."""
    return params.activation.forward(sums.ravel()).reshape(-1, sums.shape[1])
