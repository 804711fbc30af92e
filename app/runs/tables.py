"""Masks, curves and weights as files. They hold numbers and fixed names, never a user's text."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from app.encoding import to_json
from app.runs.snapshots import layer_names
from core import masks
from core.arrays import Bools
from core.recipe import Recipe
from core.trainer import Trainer


def masks_file(recipe: Recipe, inputs: int, first: int, last: int, form: str) -> bytes:
    names, steps = layer_names(recipe), np.arange(first, last + 1)
    layers = masks.of_steps(recipe, inputs, first, last)
    if form == "csv":
        return _masks_csv(dict(zip(names, layers, strict=True)), first)
    per_example = recipe.settings.mask_per == "example"
    coins = [(layer if per_example else layer[:, 0]).view(np.uint8) for layer in layers]
    spans = recipe.spans(first, last)
    keeps = np.concatenate([np.tile(masks.keeps(now), (end - start + 1, 1)) for start, end, now in spans])
    if form == "npz":
        return _npz({"step": steps, "keep": keeps, **dict(zip(names, coins, strict=True))})
    columns = zip(names, keeps.T, coins, strict=True)
    described = [{"name": name, "keep": keep, "mask": mask} for name, keep, mask in columns]
    return to_json({"step": steps, "mistake": recipe.settings.mistake, "layers": described})


def _masks_csv(layers: dict[str, Bools], first: int) -> bytes:
    units = [f"{name}:{unit}" for name, layer in layers.items() for unit in range(layer.shape[-1])]
    coins = np.concatenate(list(layers.values()), axis=-1).view(np.uint8)
    rows = (
        [step, example, *row]
        for step, each in enumerate(coins, first)
        for example, row in enumerate(each.tolist())
    )
    return _csv(["step", "example", *units], rows)


def curves_csv(columns: dict[str, Any]) -> bytes:
    networks = {name: curves for name, curves in columns.items() if name != "step"}
    flat = {
        f"{name}_{series}": each.tolist()
        for name, curves in networks.items()
        for series, each in curves.items()
    }
    return _csv(["step", *flat], zip(columns["step"], *flat.values(), strict=True))


def weights_npz(trainer: Trainer) -> bytes:
    arrays: dict[str, Any] = {"step": trainer.step}
    for i, name in enumerate(trainer.recipe.networks()):
        for layer, (weights, biases) in enumerate(
            zip(trainer.params.weights, trainer.params.biases, strict=True)
        ):
            arrays |= {f"{name}_weights_{layer}": weights[i], f"{name}_biases_{layer}": biases[i, 0]}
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
