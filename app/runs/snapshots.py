"""One step of a run in the shapes that the API promises, as JSON."""

from collections.abc import Callable
from typing import Any

import numpy as np

from app import views
from app.encoding import to_json, to_part
from core import graph, masks
from core.arrays import Bools
from core.losses import CrossEntropy
from core.recipe import Recipe
from core.record import Record
from core.trainer import Trainer

MOST_EDGES = 2000  # between one layer and the next


def layer_names(recipe: Recipe) -> list[str]:
    return ["input", *(f"hidden_{i + 1}" for i in range(len(recipe.settings.hidden)))]


def _masks(recipe: Recipe, inputs: int, step: int, example: int) -> list[Bools]:
    row = example if recipe.settings.mask_per == "example" else 0
    return [layer[0, row] for layer in masks.of_steps(recipe, inputs, step, step)]


def mask_json(recipe: Recipe, inputs: int, step: int, example: int = 0) -> bytes:
    coins = _masks(recipe, inputs, step, example)
    layers = [
        {"name": name, "keep": keep, "mask": mask.view(np.uint8)}
        for name, keep, mask in zip(layer_names(recipe), masks.keeps(recipe.at(step)), coins, strict=True)
    ]
    return to_json({"step": step, "example": example, "mistake": recipe.settings.mistake, "layers": layers})


def graph_json(trainer: Trainer, example: int = 0) -> bytes:
    kept = _masks(trainer.recipe, trainer.data.inputs, trainer.step, example)
    between_layers = graph.surviving_edges(trainer.before, kept, MOST_EDGES)
    nodes = [
        {"id": graph.node_id(layer, unit), "layer": layer, "unit": unit, "dropped": not stays}
        for layer, mask in enumerate([*kept, np.ones(trainer.data.outputs, bool)])
        for unit, stays in enumerate(mask.tolist())
    ]
    edges = [
        {"source": graph.node_id(layer, source), "target": graph.node_id(layer + 1, target), "weight": weight}
        for layer, each in enumerate(between_layers)
        for source, target, weight in zip(
            each.sources.tolist(), each.targets.tolist(), each.weights, strict=True
        )
    ]
    truncated = any(each.truncated for each in between_layers)
    about = {"step": trainer.step, "example": example, "mistake": trainer.recipe.settings.mistake}
    return to_json(about | {"nodes": nodes, "edges": edges, "truncated": truncated})


def step_json(trainer: Trainer) -> bytes:
    record, data = Record(trainer), trainer.data
    gradients, _ = record.gradients
    return to_json(
        {
            "step": trainer.step,
            "mistake": record.settings.mistake,
            "activation": record.settings.activation,
            "loss_function": "cross_entropy" if isinstance(data.loss, CrossEntropy) else "squared_error",
            "inputs": data.train_x[record.examples],
            "targets": data.train_y[record.examples],
            "masks": [mask.astype(np.uint8, order="C") for mask in record.masks],
            "layer_keeps": masks.keeps(record.settings),
            "weights": [each[0] for each in record.before.weights],
            "biases": [each[0, 0] for each in record.before.biases],
            "loss": record.loss,
            "weight_gradients": [each[0] for each in gradients.weights],
            "bias_gradients": [each[0, 0] for each in gradients.biases],
        }
    )


def view_json(trainer: Trainer, example: int, include: str | None) -> bytes:
    view: dict[str, Any] = {}
    if include != "portrait":
        view["picture"] = views.picture(trainer, example)
    if include != "picture":
        view["portrait"] = views.portrait(trainer)
    return to_json(view)


def data_json(trainer: Trainer) -> bytes:
    return to_json(views.describe(trainer.data))


# What a worker draws for the viewers of a run, and the least seconds between two drawings while it plays.
LIVE_VIEWS: dict[str, tuple[Callable[[Trainer], bytes], float]] = {
    "picture": (lambda trainer: to_part({"picture": views.picture(trainer)}), 0.36),
    "portrait": (lambda trainer: to_part({"portrait": views.portrait(trainer)}), 0),
    "graph": (lambda trainer: graph_json(trainer) if trainer.step else b"null", 0),
}
