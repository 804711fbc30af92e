"""One step, followed neuron by neuron for one example of its batch."""

import math
from collections.abc import Mapping

import numpy as np

from .. import dropout
from ..arrays import Bools, Floats
from ..parameters import Parameters
from ..randomness import to_normals
from ..results import OfStep, Result, about
from ..specs import SettingError
from ..training import masks
from ..training.record import Record
from ..training.trainer import Trainer
from . import graph
from .working import Working, work_out


class Connection(Result):
    """One weight, under DropConnect."""

    target: str = about(
        "The weighted sum that it leads to, as layer:unit; maxout's two end in a and b.", "2:7"
    )
    coin: float
    weight: float = about("Before the update.")
    used: float = about("The weight × its gate.")
    arriving: float = about("This example's gradient at `used`.")
    gradient: float = about("The same at `weight`, as backpropagation found it.")
    weight_gradient: float = about("Over the batch.")
    moved: float


class Connections(Result):
    """The weights that leave a layer. Each list has an entry for every neuron."""

    each: int = about("How many leave one neuron.")
    kept: list[int] = about("How many of them were kept.")
    strongest_kept: list[Connection | None]
    strongest_dropped: list[Connection | None]


class LayerSteps(Result):
    """The input or a hidden layer. Each list has a number for every neuron."""

    keep: float
    coin: list[float] = about(
        "A random number from 0 to 1. Under keep, the neuron stays. Gaussian dropout has a standard normal "
        "number in its place, and DropConnect none."
    )
    mask: list[int]
    gate: list[float] = about("What the neuron was multiplied by.")
    value: list[float] = about("Before dropout.")
    sent: list[float] = about("After it.")
    arriving: list[float] | None = about("The batch loss's gradient at `sent`. Not for inputs.")
    gradient: list[float] | None = about("Its gradient at `value`, as backpropagation found it.")
    weight_gradient: list[float] = about("The largest at any of its weights, over the batch.")
    moved: list[float] = about("The furthest that the update moved any of its weights.")
    connections: Connections | None = about("With DropConnect.", None)


class Walkthrough(OfStep):
    method: str
    example: int = about("Its place in the batch.")
    batch_size: int
    layers: list[LayerSteps]
    output_sums: list[float] = about("The outputs' weighted sums, before any softmax.")
    prediction: list[float] = about("A probability for each class, or a regression's number.")
    target: int | float
    loss: float = about("This example's.")
    batch_loss: float = about("The mean over the batch.")
    output_gradient: list[float] = about("The batch loss's gradient at this example's outputs.")
    dropped_moved_by: list[str] = about(
        "If the update moved a dropped weight or a dropped neuron's, what in this run can do so: `momentum`, "
        "`adam`, `l2`, `l1`, `max_norm`, `other_examples` (their masks differ) or `no_backward_mask`.",
        ["adam"],
    )
    working: Working | None = about("The arithmetic, if `working` or `neurons` asked for it.")


def follow(trainer: Trainer, example: int = 0, chosen: Mapping[int, int] | None = None) -> Walkthrough:
    """With `chosen`, a neuron for any of the layers, the arithmetic is written out as well."""
    record, data = Record(trainer), trainer.data
    size = record.settings.batch_size
    if example >= size:
        raise SettingError("example", f"must be from 0 to {size - 1}, as a batch has {size}")
    layers = [_layer(record, i, example) for i in range(len(record.layers))]
    outputs, targets = (
        each[0, example : example + 1] for each in (record.layers[-1].z, record.batch.targets)
    )
    dropped_moved = any(np.any(np.array(layer.moved)[np.equal(layer.mask, 0)]) for layer in layers)
    if masks.on_weights(record.settings):
        moves = (
            after[0] != before[0]
            for after, before in zip(record.after.weights, record.before.weights, strict=True)
        )
        dropped_moved = any(
            moved[record.weight_gates(i, example) == 0].any() for i, moved in enumerate(moves)
        )
    return Walkthrough(
        step=trainer.step,
        mistake=record.settings.mistake,
        method=record.settings.method,
        example=example,
        batch_size=size,
        layers=layers,
        output_sums=outputs[0].tolist(),
        prediction=data.loss.predict(outputs)[0].tolist(),
        target=data.train_y[record.examples[example]].item(),
        loss=float(data.loss.value(outputs, targets)),
        batch_loss=record.loss,
        output_gradient=record.at_sums[-1][0, example].tolist(),
        dropped_moved_by=_what_moves_dropped_neurons(record) if dropped_moved else [],
        working=None if chosen is None else work_out(trainer, record, example, chosen),
    )


def _layer(record: Record, i: int, example: int) -> LayerSteps:
    settings, layer, params = record.settings, record.layers[i], record.before
    covers = masks.shapes(settings, params.architecture)[i]
    drawn = masks.uniforms(settings, i, math.prod(covers), record.step, record.step)[0]
    coins = drawn[example % len(drawn)].reshape(covers)
    weights = params.weights[i][0] * record.weight_gates(i, example, backward=True)
    arriving = weights @ record.at_sums[i][0, example]
    gradient = dropout.backward(arriving, record.gates(i, example, backward=True))
    on_weights = masks.on_weights(settings)
    return LayerSteps(
        keep=settings.dropouts[i].keep,
        coin=[] if on_weights else (coins if masks.drops_neurons(settings) else to_normals(coins)).tolist(),
        gate=record.gates(i, example).tolist(),
        connections=_connections(record, i, example, coins) if on_weights else None,
        mask=record.masks[i][example].astype(int).tolist(),
        value=layer.h[0, example].tolist(),
        sent=layer.sent[0, example].tolist(),
        arriving=arriving.tolist() if i else None,
        gradient=gradient.tolist() if i else None,
        weight_gradient=_largest_per_neuron(record.gradients, i).tolist(),
        moved=_largest_per_neuron(
            Parameters(params.architecture, record.after.flat - params.flat), i
        ).tolist(),
    )


def _connections(record: Record, i: int, example: int, coins: Floats) -> Connections:
    weights = record.before.weights[i][0]
    gates, backward_gates = (record.weight_gates(i, example, backward) for backward in (False, True))
    sent, at_sums = record.layers[i].sent[0, example], record.at_sums[i][0, example]

    def one(source: int, j: int) -> Connection:
        arriving = float(sent[source] * at_sums[j])
        return Connection(
            target=graph.sum_id(i + 1, j, record.before.architecture),
            coin=float(coins[source, j]),
            weight=float(weights[source, j]),
            used=float(weights[source, j] * gates[source, j]),
            arriving=arriving,
            gradient=arriving * float(backward_gates[source, j]),
            weight_gradient=float(record.gradients.weights[i][0, source, j]),
            moved=float(abs(record.after.weights[i][0, source, j] - weights[source, j])),
        )

    def strongest(among: Bools) -> list[Connection | None]:
        columns = np.where(among, np.abs(weights), -1).argmax(axis=1).tolist()
        return [one(source, j) if among[source, j] else None for source, j in enumerate(columns)]

    return Connections(
        each=len(at_sums),
        kept=np.count_nonzero(gates, axis=1).tolist(),
        strongest_kept=strongest(gates > 0),
        strongest_dropped=strongest(gates == 0),
    )


def _largest_per_neuron(params: Parameters, layer: int) -> Floats:
    """The largest size among each neuron's weights out, weights in and bias."""
    largest: Floats = np.abs(params.weights[layer][0]).max(axis=1)
    if layer:
        for incoming in (params.weights[layer - 1][0], params.biases[layer - 1][0]):
            pieces = np.abs(incoming).reshape(-1, len(largest))  # maxout has two columns for each neuron
            largest = np.maximum(largest, pieces.max(axis=0))
    return largest


def _what_moves_dropped_neurons(record: Record) -> list[str]:
    settings = record.settings
    causes = {
        "no_backward_mask": settings.mistake == "no_backward_mask",
        "other_examples": masks.rows(settings) > 1,
        settings.optimizer: settings.optimizer != "sgd" and record.step > 1,
        "l2": settings.l2 > 0,
        "l1": settings.l1 > 0,
        "max_norm": settings.max_norm is not None,
    }
    return [cause for cause, applies in causes.items() if applies]
