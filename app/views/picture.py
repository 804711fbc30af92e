"""The network picture: the network as the latest step ran it, for one example of its batch."""

from typing import Any

import numpy as np

from ...core import network
from ...core.analysis import graph
from ...core.arrays import Floats
from ...core.results import Result, about
from ...core.settings import LIVE
from ...core.training import masks
from ...core.training.record import Record
from ...core.training.trainer import Trainer
from .packing import Levels, bits, levels, rounded

MAX_CIRCLES = 32  # a wider layer is drawn as a grid, and its connections as a band
STRIP_STEPS = 40
STRIP_COINS = 1_000_000  # fewer steps are shown where drawing their masks would take longer than this


class Layer(Result):
    keep: float
    mask: str | None = about("1 is kept. Null for the outputs, and before the first step.", "01101")
    values: list[float]
    sent: list[float] = about("The values after dropout.")
    test_values: list[float] = about("The values with no masks anywhere.")


class Strip(Result):
    """The latest masks, of each layer's first units, or DropConnect's first weights.

    For Gaussian dropout a digit is a gate in thirds, rounded up: 0 is below 0, and 9 is over 2⅔.
    """

    first: int
    layers: list[list[str]] = about("By layer, then by step.")


class Noise(Result):
    """What a relative of dropout drew in this step, for each layer but the output."""

    gates: list[list[float]] | None = about("Gaussian dropout's multipliers.")
    connections: list[str | None] | None = about("DropConnect's, as `weights` has them. 1 is kept.")
    kept: list[list[int]] | None = about("DropConnect's weights that were kept, and all there are.")


class Picture(Result):
    step: int
    example: int
    target: float
    index: int = about("Which training example it is.")
    settings: dict[str, Any] = about("The settings that can change during a run, as they were at this step.")
    layers: list[Layer] = about("The input, each hidden layer, the output.")
    weights: list[Levels | None] = about("Between each layer and the next. Null if either is wide.")
    strip: Strip | None
    noise: Noise | None


def picture(trainer: Trainer, example: int = 0, inputs: Floats | None = None) -> Picture:
    """Before the first step there is no mask, and the first training example stands in for the batch.

    Other `inputs` can be sent through the example's gates, in place of its own.
    """
    data, settings, params = trainer.data, trainer.recipe.at(max(1, trainer.step)), trainer.before.network(0)
    record = Record(trainer) if trainer.step else None
    index = int(record.examples[example]) if record else 0
    x = (data.train_x[index] if inputs is None else inputs)[None, None]
    masked = unmasked = network.forward(params, x)
    row = 0
    if record and inputs is None:
        masked, row = record.layers, example
    elif record:
        masked = network.forward(
            params, x, masks.gates_of_step(trainer.recipe, params.architecture, record.step, example)
        )
    layers = [
        Layer(
            keep=keep,
            mask=bits(record.masks[i][example]) if record else None,
            values=rounded(masked[i].h[0, row]),
            sent=rounded(masked[i].sent[0, row]),
            test_values=rounded(unmasked[i].h[0, 0]),
        )
        for i, keep in enumerate(masks.keeps(settings))
    ]
    outputs = rounded(data.loss.predict(masked[-1].z)[0, row])
    test_outputs = rounded(data.loss.predict(unmasked[-1].z)[0, 0])
    widths = params.architecture.widths
    drawn = [max(widths[i : i + 2]) <= MAX_CIRCLES for i in range(len(widths) - 1)]
    connections = graph.connections(params) if any(drawn) else []
    return Picture(
        step=trainer.step,
        example=example,
        target=data.train_y[index].item(),
        index=index,
        settings=settings.pick(LIVE),
        layers=[*layers, Layer(keep=1, mask=None, values=outputs, sent=outputs, test_values=test_outputs)],
        weights=[levels(connections[i]) if shown else None for i, shown in enumerate(drawn)],
        strip=strip(trainer, example) if record else None,
        noise=_noise(record, example, drawn) if record else None,
    )


def _noise(record: Record, example: int, drawn: list[bool]) -> Noise | None:
    layers = range(len(drawn))
    if masks.drops_neurons(record.settings):
        return None
    if not masks.on_weights(record.settings):
        return Noise(gates=[rounded(record.gates(i, example)) for i in layers], connections=None, kept=None)
    gates = [record.weight_gates(i, example) for i in layers]
    lines = graph.connections(record.before, gates) if any(drawn) else []
    return Noise(
        gates=None,
        connections=[bits(lines[i].ravel() > 0) if drawn[i] else None for i in layers],
        kept=[[int(np.count_nonzero(each)), each.size] for each in gates],
    )


def strip(trainer: Trainer, example: int = 0) -> Strip:
    settings, shape = trainer.recipe.settings, trainer.params.architecture
    first = max(
        1, trainer.step + 1 - int(np.clip(STRIP_COINS // masks.coins(settings, shape), 1, STRIP_STEPS))
    )
    layers = []
    for layer, covers in enumerate(masks.shapes(settings, shape)):
        drawn = masks.of_layer(trainer.recipe, layer, covers, first, trainer.step)[
            :, example % masks.rows(settings)
        ]
        shown = drawn.reshape(len(drawn), -1)[:, :MAX_CIRCLES]
        layers.append(
            list(map(bits, np.ceil(3 * shown).clip(0, 9) if settings.method == "gaussian" else shown))
        )
    return Strip(first=first, layers=layers)
