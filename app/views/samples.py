"""Sketches of data that has too many inputs for a map. `predictions` are for the test examples."""

from typing import Any

import numpy as np

from app.views.packing import rounded
from core.arrays import Floats
from core.datasets import Dataset
from core.parameters import Parameters


def confusion(data: Dataset, predictions: Floats) -> dict[str, Any]:
    cells = np.bincount(data.test_y * data.outputs + predictions.argmax(axis=-1), minlength=data.outputs**2)
    return {"counts": cells.reshape(data.outputs, -1).tolist()}


def images(data: Dataset, predictions: Floats) -> dict[str, Any]:
    return confusion(data, predictions)


def features(data: Dataset, params: Parameters) -> dict[str, Any]:
    """What one network's first hidden neurons look for in an image."""
    return {"features": rounded(params.weights[0][0, :, :8].T, 2)}


def scatter(data: Dataset, predictions: Floats) -> dict[str, Any]:
    return {"true": rounded(data.test_y[:200]), "predicted": rounded(predictions[:200, 0])}
