"""What one neuron responds to."""

from typing import Any

from app.errors import Refusal
from app.views.packing import levels
from app.views.sketch import kind, probe
from core import network
from core.trainer import Trainer


def response(trainer: Trainer, layer: int, unit: int) -> dict[str, Any]:
    """Its value at each point of the map's grid, with no masks, from the weights that the step found."""
    widths = trainer.params.architecture.widths
    if kind(trainer.data) != "map":
        raise Refusal(409, "Only a run that classifies points in the plane has maps of its neurons.")
    if layer >= len(widths):
        raise Refusal(422, f"layer must be from 0 to {len(widths) - 1}", "layer")
    if unit >= widths[layer]:
        raise Refusal(422, f"unit must be from 0 to {widths[layer] - 1}", "unit")
    layers = network.forward(trainer.before.network(0), probe(trainer.data)[None])
    values = layers[layer].h if layer < len(layers) else trainer.data.loss.predict(layers[-1].z)
    return {"step": trainer.step, "layer": layer, "unit": unit, **levels(values[0, :, unit])}
