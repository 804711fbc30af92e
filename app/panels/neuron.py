"""Maps of what neurons respond to: one for a tooltip, or all at a glance."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Response

from ...core import network
from ...core.arrays import Floats
from ...core.data.plane import FEATURES, PLAIN, engineered
from ...core.results import OfStep, Result, about
from ...core.settings import SPECS
from ...core.training.trainer import Trainer
from ..errors import Refusal
from ..runs.dependencies import AskDep, DoneStep
from ..views.packing import Levels, levels
from ..views.predictions import GRID, as_shades, places
from ..web import json_answer
from .probe import plane_of

router = APIRouter()

Index = Annotated[int, Query(ge=0)]

SIDE = 18  # places along each side of a small map
MOST_MAPS = 256  # of one network's hidden neurons


class NeuronMap(Levels):
    """A square grid over the data's extent, from the bottom left."""

    step: int
    layer: int
    unit: int


class InputMap(Result):
    name: str
    map: str
    feature: str | None = about("Its name in the setting `features`, where that can be chosen.")
    used: bool


class LayerMaps(Result):
    maps: list[str]
    note: str = about("How many are shown, and how many of the layer are 0 all over the map.")


class NeuronMaps(OfStep):
    """A map is a square grid from the bottom left, with a character for each place.

    They run from `0` through `8`, which is zero, to `g`. Each map is scaled to its own largest value.
    """

    inputs: list[InputMap]
    networks: dict[str, list[LayerMaps]] = about("By hidden layer.")


@router.get("/runs/{run_id}/neuron", response_model=NeuronMap)
async def get_neuron(ask: AskDep, layer: Index, unit: Index, step: int | None = None) -> Response:
    """What one neuron responds to on 2-D data, with no masks, from the weights that the step found."""
    return json_answer(await ask.trainer(ask.run.done_step(step), response, layer, unit))


@router.get("/runs/{run_id}/neurons", response_model=NeuronMaps)
async def get_neurons(ask: AskDep, step: DoneStep) -> Response:
    """The same, smaller, for every input and every hidden neuron of each network."""
    return json_answer(await ask.trainer(step, responses))


def _values(trainer: Trainer, index: int, side: int) -> list[Floats]:
    """Each layer of one network all over the map: (neurons, places)."""
    x = plane_of(trainer.data).inputs.at(places(trainer.data, side))
    layers = network.forward(trainer.before.network(index), x[None])
    return [each[0].T for each in (*(layer.h for layer in layers), trainer.data.loss.predict(layers[-1].z))]


def response(trainer: Trainer, layer: int, unit: int) -> NeuronMap:
    values = _values(trainer, 0, GRID)
    if layer >= len(values):
        raise Refusal(422, f"layer must be from 0 to {len(values) - 1}", "layer")
    if unit >= len(values[layer]):
        raise Refusal(422, f"unit must be from 0 to {len(values[layer]) - 1}", "unit")
    return NeuronMap(step=trainer.step, layer=layer, unit=unit, **vars(levels(values[layer][unit])))


def responses(trainer: Trainer) -> NeuronMaps:
    settings = trainer.recipe.settings
    most = MOST_MAPS if sum(settings.hidden) <= MOST_MAPS else MOST_MAPS // len(settings.hidden)
    networks = {
        name: [_layer(values, most) for values in _values(trainer, i, SIDE)[1:-1]]
        for i, name in enumerate(trainer.recipe.networks)
    }
    return NeuronMaps(step=trainer.step, mistake=settings.mistake, inputs=_inputs(trainer), networks=networks)


def _inputs(trainer: Trainer) -> list[InputMap]:
    """Where inputs can be chosen, all that could be."""
    settings = trainer.recipe.settings
    can_choose = settings.dataset in SPECS["features"].datasets
    inputs = engineered(",".join(FEATURES)) if can_choose else plane_of(trainer.data).inputs
    features = list(FEATURES) if can_choose else [None] * len(inputs.names)
    used = [None, *(settings.features or PLAIN).split(",")]
    maps = _maps(inputs.at(places(trainer.data, SIDE)).T)
    return [
        InputMap(name=name, map=text, feature=feature, used=feature in used)
        for name, text, feature in zip(inputs.names, maps, features, strict=True)
    ]


def _layer(values: Floats, most: int) -> LayerMaps:
    silent = int((~values.any(axis=1)).sum())
    shown = f"the first {most} of " * (len(values) > most)
    note = f"{shown}{len(values):,} neuron{'s' * (len(values) > 1)}"
    return LayerMaps(maps=_maps(values[:most]), note=note + f", {silent:,} silent" * bool(silent))


def _maps(values: Floats) -> list[str]:
    largest = np.abs(values).max(axis=1, keepdims=True)
    return as_shades(0.5 + 0.5 * values / np.maximum(largest, 1e-30))
