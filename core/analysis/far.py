"""How sure each network is far from the data, on a map that is zoomed out.

Nothing is known out there, yet the thinned networks tend to extend the same boundary, and so to agree.
"""

import numpy as np

from ..arrays import Floats
from ..results import Finding, about, percent
from ..specs import SettingError
from ..training.trainer import Trainer
from . import monte_carlo, sampling
from .average import Average
from .evidence import Checked
from .monte_carlo import Tested

ZOOM = 4
LESS_SURE = 0.05  # the least fall in confidence that counts as being less sure


class Far(Checked):
    extent: list[list[float]] = about("The range of each axis.")
    confidence: dict[str, float] = about("Each network's mean along the edge of the map.")
    finding: Finding


def measure(trainer: Trainer, side: int) -> tuple[Far, dict[str, Floats]]:
    """Also each network's predictions on a square grid: row by row, from the bottom left."""
    plane, tested = trainer.data.plane, Tested(trainer)
    if not plane:
        raise SettingError("dataset", "must be classes of points in a plane to have a map")
    middle = plane.extent.mean(axis=1, keepdims=True)
    extent = middle + ZOOM * (plane.extent - middle)
    places = np.stack(np.meshgrid(*(np.linspace(low, high, side) for low, high in extent)), axis=-1)
    x = plane.inputs.at(places.reshape(-1, 2))
    average = Average.of_draws(trainer, x, sampling.networks_to_average(trainer, len(x)))
    predicted = monte_carlo.predictions(trainer, x, average)
    edge = np.pad(np.zeros((side - 2, side - 2), bool), 1, constant_values=True).ravel()
    confidence = {name: float(each[edge].max(axis=-1).mean()) for name, each in predicted.items()}
    return Far(
        **tested.evidence.checked(),
        extent=extent.tolist(),
        confidence=confidence,
        finding=tested.objection_unless_learned() or _finding(tested, confidence["monte_carlo"]),
    ), predicted


def _finding(tested: Tested, far: float) -> Finding:
    near = float(tested.average.arithmetic().max(axis=-1).mean())
    figures = f"It is {percent(far, 0)} sure at the map’s edge, and {percent(near, 0)} on the test examples."
    if far < near - LESS_SURE:
        return Finding(headline="Far from the data, Monte Carlo is less sure.", detail=figures)
    return Finding(
        headline="Monte Carlo does not notice that it has left the data.",
        detail=f"{figures} Its networks share their weights, so they can all make the same wild guess.",
    )
