"""Sketches of data that has too many inputs for a map. `predictions` are for the test examples."""

from typing import Any

import numpy as np

from app.views.packing import rounded
from core import graph
from core.arrays import Floats
from core.datasets import Dataset
from core.parameters import Parameters

SCATTER_POINTS = 300
SMALL_IMAGE = 256  # pixels; of larger images a frame carries fewer
FULL_COLOUR = 0.98  # weights past this quantile, so that one outlier does not turn the rest pale
SHADES = np.frombuffer(b"0123456789abcdefg", np.uint8)  # static/js/sketches/images.js reads these


def confusion(data: Dataset, predictions: Floats) -> dict[str, Any]:
    """`counts[true class][answer]`."""
    cells = np.bincount(data.test_y * data.outputs + predictions.argmax(axis=-1), minlength=data.outputs**2)
    return {"counts": cells.reshape(data.outputs, -1).tolist()}


def images(data: Dataset, predictions: Floats) -> dict[str, Any]:
    """How many test images get a wrong answer, and the first of them."""
    answers = predictions.argmax(axis=-1)
    wrong = np.flatnonzero(answers != data.test_y)
    places = 24 if data.inputs <= SMALL_IMAGE else 14
    shown = wrong[:places]
    return {
        "tested": len(answers),
        "wrong": len(wrong),
        "places": places,
        "images": _pictures(data.test_x[shown]),
        "true": data.test_y[shown].tolist(),
        "answers": answers[shown].tolist(),
    }


def features(data: Dataset, params: Parameters) -> dict[str, Any]:
    """The incoming weights of one network's first hidden neurons, each neuron on a scale of its own."""
    weights = graph.connections(params)[0].T
    shown = weights[: 16 if data.inputs <= SMALL_IMAGE else 12]
    scale = np.quantile(np.abs(shown), FULL_COLOUR, axis=1, keepdims=True)
    strength = (shown / np.maximum(scale, 1e-30)).clip(-1, 1)
    return {"features": _pictures(0.5 + 0.5 * strength), "neurons": len(weights)}


def scatter(data: Dataset, predictions: Floats) -> dict[str, Any]:
    """Standardised, as the network sees the target."""
    return {
        "tested": len(predictions),
        "true": rounded(data.test_y[:SCATTER_POINTS]),
        "predicted": rounded(predictions[:SCATTER_POINTS, 0]),
    }


def _pictures(pixels: Floats) -> list[str]:
    """A character for each pixel, from 0 to 1."""
    return [row.tobytes().decode("ascii") for row in SHADES[np.rint(pixels * (len(SHADES) - 1)).astype(int)]]
