"""The thinned network of one step, as nodes and edges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..parameters import Architecture, Parameters


class Edges(NamedTuple):
    """Connections from one layer to the next."""

    sources: Ints
    targets: Ints
    weights: Floats
    truncated: bool  # weaker ones were left out


def node_id(layer: int, unit: int) -> str:
    return f"{layer}:{unit}"


def sum_id(layer: int, column: int, shape: Architecture) -> str:
    """The neuron that a weighted sum belongs to. A maxout neuron has two sums, which end in a and b."""
    piece, unit = divmod(column, shape.widths[layer])
    has_two = shape.matrices[layer - 1][1] > shape.widths[layer]
    return node_id(layer, unit) + ("ab"[piece] if has_two else "")


def connections(params: Parameters, of: Sequence[Floats] = ()) -> list[Floats]:
    """The first network's weights, one per pair of neurons. Of maxout's two, the one further from 0.

    `of` has another number for each weight, such as its gate, to be given in its place.
    """
    matrices, weights = [], [each[0] for each in params.weights]
    for own, wanted, units in zip(weights, of or weights, params.architecture.widths[1:], strict=True):
        if own.shape[1] > units:
            is_first = np.abs(own[:, :units]) >= np.abs(own[:, units:])
            matrices.append(np.where(is_first, wanted[:, :units], wanted[:, units:]))
        else:
            matrices.append(wanted)
    return matrices


def surviving_edges(
    params: Parameters, masks: list[Bools], limit: int, weight_gates: Sequence[Floats] = ()
) -> list[Edges]:
    """For each pair of layers, the edges with both ends kept: the `limit` strongest, if there are more.

    With DropConnect's `weight_gates`, the edge itself must have been kept too.
    """
    gates = connections(params, weight_gates) if weight_gates else []
    kept = [np.flatnonzero(mask) for mask in masks] + [np.arange(params.architecture.widths[-1])]
    edges = []
    for i, (weights, sources, targets) in enumerate(zip(connections(params), kept, kept[1:], strict=False)):
        alive = weights[sources][:, targets].ravel()
        chosen = np.flatnonzero(gates[i][sources][:, targets]) if gates else np.arange(alive.size)
        if truncated := len(chosen) > limit:
            chosen = np.sort(chosen[np.argpartition(np.abs(alive[chosen]), -limit)[-limit:]])
        rows, columns = np.divmod(chosen, max(len(targets), 1))
        edges.append(Edges(sources[rows], targets[columns], alive[chosen], truncated))
    return edges
