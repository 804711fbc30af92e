"""One step of a run, in the shapes that the API promises."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from ...core.analysis.graph import node_id, surviving_edges
from ...core.arrays import Bools, Floats
from ...core.parameters import Architecture
from ...core.recipe import Recipe
from ...core.results import OfStep, Result, about
from ...core.settings import Settings
from ...core.training import masks
from ...core.training.record import Record
from ...core.training.trainer import Trainer
from .packing import as_list

MOST_EDGES = 2000  # between one layer and the next
MOST_WEIGHT_COINS = 20_000  # of one layer, in a mask that may be sent ten times a second


class MaskLayer(Result):
    name: str = about("`input`, `hidden_1` and so on.", "hidden_1")
    keep: float = about("The probability that this step's coins used.", 0.5)
    mask: list[int] = about("1 is a neuron that was kept. Only `bernoulli` drops any.", [1, 0, 0, 1, 1])
    gates: list[float] | None = about("With `gaussian`, what each neuron was multiplied by.", None)
    weight_mask: list[list[int]] | None = about(
        f"With `dropconnect`, the weights out, in × out; 1 is kept. Null past {MOST_WEIGHT_COINS:,}.", None
    )


class Mask(OfStep):
    method: str
    example: int
    layers: list[MaskLayer] = about("The input, then each hidden layer.")


class Node(Result):
    id: str = about("layer:unit", "1:0")
    layer: int
    unit: int
    dropped: bool


class Edge(Result):
    source: str
    target: str
    weight: float = about("Before the step's update.", -0.42)


class Graph(OfStep):
    example: int
    nodes: list[Node]
    edges: list[Edge] = about("The connections that were not dropped and join two kept neurons.")
    truncated: bool = about("Whether some layer has so many edges that only the strongest are listed.")


class Step(OfStep):
    method: str
    activation: str
    loss_function: Literal["cross_entropy", "squared_error"]
    inputs: list[list[float]] = about("batch × inputs")
    targets: list[float] = about("Class indices, or a regression's scaled targets.")
    masks: list[list[list[int]]] = about("For each mask layer, batch × units. 1 is a kept neuron.")
    gates: list[list[list[float]]] = about("What each neuron was multiplied by, shaped as `masks`.")
    weight_gates: list[list[list[list[float]]]] | None = about(
        "With `dropconnect`, what each weight was multiplied by; 0 is dropped. For each layer, "
        "masks × in × out, with one mask or one for each example.",
        None,
    )
    layer_keeps: list[float]
    weights: list[list[list[float]]] = about("Each in × out, before the update.")
    biases: list[list[float]]
    loss: float = about("The batch's mean, without any penalty.")
    weight_gradients: list[list[list[float]]]
    bias_gradients: list[list[float]]


def layer_names(recipe: Recipe) -> list[str]:
    return ["input", *(f"hidden_{i + 1}" for i in range(len(recipe.settings.hidden)))]


def _masks(recipe: Recipe, inputs: int, step: int, example: int) -> list[Bools]:
    return [layer[0, example % layer.shape[1]] for layer in masks.of_steps(recipe, inputs, step, step)]


def mask(recipe: Recipe, shape: Architecture, step: int, example: int = 0) -> Mask:
    settings, kept = recipe.at(step), _masks(recipe, shape.widths[0], step, example)
    covers = masks.shapes(settings, shape)

    def drawn(layer: int) -> Any:
        return masks.of_layer(recipe, layer, covers[layer], step, step)[0, example % masks.rows(settings)]

    layers = [
        MaskLayer(
            name=name,
            keep=keep,
            mask=as_list(kept[i].view(np.uint8)),
            gates=as_list(drawn(i)) if settings.method == "gaussian" else None,
            weight_mask=as_list(drawn(i).astype(np.uint8))
            if masks.on_weights(settings) and math.prod(covers[i]) <= MOST_WEIGHT_COINS
            else None,
        )
        for i, (name, keep) in enumerate(zip(layer_names(recipe), masks.keeps(settings), strict=True))
    ]
    return Mask(step=step, mistake=settings.mistake, method=settings.method, example=example, layers=layers)


def graph(trainer: Trainer, example: int = 0) -> Graph:
    recipe, shape, gates = trainer.recipe, trainer.params.architecture, []
    kept = _masks(recipe, trainer.data.inputs, trainer.step, example)
    if masks.on_weights(recipe.settings):
        gates = [each[0, 0] for each in masks.gates_of_step(recipe, shape, trainer.step, example)]
    between_layers = surviving_edges(trainer.before, kept, MOST_EDGES, gates)
    edges: list[Any] = [  # thousands of them, ten times a second; dicts are made five times as fast
        {"source": node_id(layer, source), "target": node_id(layer + 1, target), "weight": weight}
        for layer, (sources, targets, weights, _) in enumerate(between_layers)
        for source, target, weight in zip(sources.tolist(), targets.tolist(), weights, strict=True)
    ]
    return Graph(
        step=trainer.step,
        mistake=trainer.recipe.settings.mistake,
        example=example,
        nodes=[
            Node(id=node_id(layer, unit), layer=layer, unit=unit, dropped=not stays)
            for layer, coins in enumerate([*kept, np.ones(trainer.data.outputs, bool)])
            for unit, stays in enumerate(coins.tolist())
        ],
        edges=edges,
        truncated=any(each.truncated for each in between_layers),
    )


def step_numbers(settings: Settings, shape: Architecture) -> int:
    """How many numbers the answer of `step` holds."""
    inputs_and_target, masks_and_gates = shape.widths[0] + 1, 2 * sum(shape.widths[:-1])
    weight_gates = masks.coins(settings, shape) if masks.on_weights(settings) else 0
    return 2 * shape.size + weight_gates + settings.batch_size * (inputs_and_target + masks_and_gates)


def step(trainer: Trainer) -> Step:
    record, data = Record(trainer), trainer.data
    settings, layers = record.settings, range(len(record.layers))

    def of_each(gates: Callable[[int, int], Floats], examples: int) -> Any:
        return [as_list(np.array([gates(layer, each) for each in range(examples)])) for layer in layers]

    return Step(
        step=trainer.step,
        mistake=settings.mistake,
        method=settings.method,
        activation=settings.activation,
        loss_function="cross_entropy" if data.classes else "squared_error",
        inputs=as_list(data.train_x[record.examples]),
        targets=as_list(data.train_y[record.examples]),
        masks=[as_list(each.astype(np.uint8)) for each in record.masks],
        gates=of_each(record.gates, settings.batch_size),
        weight_gates=of_each(record.weight_gates, masks.rows(settings))
        if masks.on_weights(settings)
        else None,
        layer_keeps=masks.keeps(settings),
        weights=[as_list(each[0]) for each in record.before.weights],
        biases=[as_list(each[0, 0]) for each in record.before.biases],
        loss=record.loss,
        weight_gradients=[as_list(each[0]) for each in record.gradients.weights],
        bias_gradients=[as_list(each[0, 0]) for each in record.gradients.biases],
    )
