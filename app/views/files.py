"""Many steps at once: masks, curves and weights. They hold numbers and fixed names, never a user's text."""

import csv
import io
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np

from ...core.parameters import Architecture
from ...core.recipe import Recipe
from ...core.results import Result, about
from ...core.settings import Settings
from ...core.training import masks
from ...core.training.metrics import SERIES, Point
from ...core.training.trainer import Trainer
from ..encoding import to_json
from .packing import as_list
from .snapshots import layer_names


class MasksLayer(Result):
    name: str
    keep: list[float] = about("At each step.")
    mask: list[list[int]] | list[list[list[int]]] = about("steps × units, or steps × examples × units.")
    gates: list[Any] | None = about(
        "With `gaussian`, what each neuron was multiplied by; shaped as `mask`.", None
    )
    weight_mask: list[Any] | None = about(
        "With `dropconnect`: as `mask`, with in × out in place of units.", None
    )


class Masks(Result):
    step: list[int]
    mistake: str | None
    method: str
    layers: list[MasksLayer]


class Curves(Result):
    batch_loss: list[float] = about("Masks on. The others are measured with dropout off.")
    train_loss: list[float]
    test_loss: list[float]
    train_error: list[float] = about("A fraction.")
    test_error: list[float]


class Metrics(Result):
    """`correct` is there only beside a mistake."""

    step: list[int]
    dropout: Curves
    twin: Curves
    correct: Curves | None = None


def mask_numbers(settings: Settings, shape: Architecture) -> int:
    """What each step adds to a `masks_file`."""
    neurons = masks.rows(settings) * sum(shape.widths[:-1])
    return neurons if masks.drops_neurons(settings) else neurons + masks.coins(settings, shape)


def masks_file(recipe: Recipe, shape: Architecture, first: int, last: int, form: str) -> bytes:
    settings, names, steps = recipe.settings, layer_names(recipe), np.arange(first, last + 1)
    kept = masks.of_steps(recipe, shape.widths[0], first, last)
    neurons: dict[str, Any] = {name: layer.view(np.uint8) for name, layer in zip(names, kept, strict=True)}
    noise: dict[str, Any] = {}  # what a relative drew in place of the neurons' coins
    if not masks.drops_neurons(settings):
        field, kind = ("weight_mask", np.uint8) if masks.on_weights(settings) else ("gates", np.float32)
        for layer, covers in enumerate(masks.shapes(settings, shape)):
            noise[f"{names[layer]}_{field}"] = masks.of_layer(recipe, layer, covers, first, last).astype(kind)
    if form == "csv":
        return _masks_csv(noise or neurons, first)
    per_example = settings.mask_per == "example"
    arrays = {name: each if per_example else each[:, 0] for name, each in (neurons | noise).items()}
    spans = recipe.spans(first, last)
    keeps = np.concatenate([np.tile(masks.keeps(now), (end - start + 1, 1)) for start, end, now in spans])
    if form == "npz":
        return _npz({"step": steps, "keep": keeps, **arrays})
    lists = {name: as_list(each) for name, each in arrays.items()}
    layers = [
        MasksLayer(
            name=name,
            keep=as_list(keep),
            mask=lists[name],
            gates=lists.get(f"{name}_gates"),
            weight_mask=lists.get(f"{name}_weight_mask"),
        )
        for name, keep in zip(names, keeps.T, strict=True)
    ]
    return to_json(
        Masks(step=as_list(steps), mistake=settings.mistake, method=settings.method, layers=layers)
    )


def _masks_csv(layers: dict[str, Any], first: int) -> bytes:
    columns = [
        ":".join(map(str, (name, *place)))
        for name, layer in layers.items()
        for place in np.ndindex(layer.shape[2:])
    ]
    drawn = np.concatenate([layer.reshape(*layer.shape[:2], -1) for layer in layers.values()], axis=-1)
    rows = (
        [step, example, *row]
        for step, each in enumerate(drawn, first)
        for example, row in enumerate(each.tolist())
    )
    return _csv(["step", "example", *columns], rows)


def curves(
    networks: Collection[str], points: Sequence[Point], *, digits: int | None = None
) -> dict[str, Any]:
    """As Metrics, cut to `digits` significant ones if given."""
    values = np.array([point.values for point in points]).reshape(-1, len(networks), len(SERIES))
    if digits:
        with np.errstate(all="ignore"):
            unit = 10 ** (np.floor(np.log10(np.maximum(values, 1e-30))) + 1 - digits)
            values = (np.rint(values / unit) * unit).astype(np.float32)
    named = zip(networks, as_list(values.transpose(1, 2, 0)), strict=True)
    by_name = {name: dict(zip(SERIES, series, strict=True)) for name, series in named}
    return {"step": [point.step for point in points], **by_name}


def curves_csv(columns: dict[str, Any]) -> bytes:
    networks = {name: each for name, each in columns.items() if name != "step"}
    flat = {f"{name}_{series}": each[series].tolist() for name, each in networks.items() for series in SERIES}
    return _csv(["step", *flat], zip(columns["step"], *flat.values(), strict=True))


def weights_npz(trainer: Trainer) -> bytes:
    arrays: dict[str, Any] = {"step": trainer.step}
    for i, name in enumerate(trainer.recipe.networks):
        for layer, weights in enumerate(trainer.params.weights):
            arrays[f"{name}_weights_{layer}"] = weights[i]
            arrays[f"{name}_biases_{layer}"] = trainer.params.biases[layer][i, 0]
    return _npz(arrays)


def _csv(header: list[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue().encode()


def _npz(arrays: dict[str, Any]) -> bytes:
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()
