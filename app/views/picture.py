"""The network as the latest step ran it, for one example of its batch."""

from typing import Any

import numpy as np

from app.views.packing import bits, levels, rounded
from core import graph, masks, network
from core.record import Record
from core.trainer import Trainer

MAX_CIRCLES = 32  # a wider layer is drawn as a grid, and its connections as a band
STRIP_STEPS = 40
STRIP_COINS = 1_000_000  # fewer steps are shown where drawing their masks would take longer than this


def picture(trainer: Trainer, example: int = 0) -> dict[str, Any]:
    """Before the first step there is no mask, and the first training example stands in for the batch."""
    data, settings = trainer.data, trainer.recipe.at(trainer.step)
    record = Record(trainer)
    index = int(record.examples[example]) if trainer.step else 0
    unmasked = network.forward(record.before, data.train_x[None, index : index + 1])
    masked, row = (record.layers, example) if trainer.step else (unmasked, 0)
    layers = [
        {
            "keep": keep,
            "mask": bits(record.masks[i][example]) if trainer.step else None,
            "values": rounded(masked[i].h[0, row]),
            "sent": rounded(masked[i].sent[0, row]),
            "test_values": rounded(unmasked[i].h[0, 0]),
        }
        for i, keep in enumerate(masks.keeps(settings))
    ]
    outputs = rounded(data.loss.predict(masked[-1].z)[0, row])
    test_outputs = rounded(data.loss.predict(unmasked[-1].z)[0, 0])
    layers.append({"keep": 1, "mask": None, "values": outputs, "sent": outputs, "test_values": test_outputs})
    widths = record.before.architecture.widths
    drawn = [max(widths[i : i + 2]) <= MAX_CIRCLES for i in range(len(widths) - 1)]
    connections = graph.connections(record.before) if any(drawn) else []
    return {
        "step": trainer.step,
        "example": example,
        "target": data.train_y[index].item(),
        "layers": layers,
        "weights": [levels(connections[i]) if shown else None for i, shown in enumerate(drawn)],
        "strip": _strip(trainer, example) if trainer.step else None,
    }


def _strip(trainer: Trainer, example: int) -> dict[str, Any]:
    """The latest masks, as [layer][step] strings, of each layer's first units."""
    settings, inputs = trainer.recipe.settings, trainer.data.inputs
    coins = masks.rows(settings) * (inputs + sum(settings.hidden))
    first = max(1, trainer.step + 1 - int(np.clip(STRIP_COINS // coins, 1, STRIP_STEPS)))
    row = example if settings.mask_per == "example" else 0
    layers = masks.of_steps(trainer.recipe, inputs, first, trainer.step)
    return {"first": first, "layers": [list(map(bits, layer[:, row, :MAX_CIRCLES])) for layer in layers]}
