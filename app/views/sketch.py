"""A network's answers, in the form that suits the data."""

from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np

from app.views import samples
from app.views.packing import rounded
from core.arrays import Floats
from core.datasets import Dataset

Kind = Literal["map", "curve", "images", "confusion", "scatter"]

GRID = 36  # points along each side of a map
CURVE_POINTS = 120
LARGEST_MARGIN = 40
LEVELS_PER_ASINH = 8  # static/js/sketches/map.js undoes this

_lattices: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()  # each goes when its data set does


def kind(data: Dataset) -> Kind:
    if not data.classes:
        return "curve" if data.inputs == 1 else "scatter"
    if data.image:
        return "images"
    return "map" if data.inputs == 2 and len(data.classes) <= 6 else "confusion"


def extent(data: Dataset) -> list[tuple[float, float]]:
    """The range of each input that a map or curve covers: every training point, and a little more."""
    low, high = data.train_x.min(axis=0), data.train_x.max(axis=0)
    margin = np.maximum(0.06 * (high - low), 0.1)
    return list(zip(rounded(low - margin), rounded(high + margin), strict=True))


def _lattice(data: Dataset) -> Floats:
    if data not in _lattices:
        axes = [np.linspace(low, high, GRID if data.classes else CURVE_POINTS) for low, high in extent(data)]
        _lattices[data] = np.stack(np.meshgrid(*axes), axis=-1, dtype=np.float32).reshape(-1, data.inputs)
    return _lattices[data]


def probe(data: Dataset) -> Floats:
    """The inputs to ask about: a grid (row by row, from the bottom left), a line or the test set."""
    return _lattice(data) if kind(data) in ("map", "curve") else data.test_x


def sketch(data: Dataset, predictions: Floats) -> dict[str, Any]:
    """`predictions` is one network's `data.loss.predict` at `probe(data)`: (inputs asked about, outputs)."""
    match kind(data):
        case "map":
            return _margins(predictions)
        case "curve":
            return {"y": rounded(predictions[:, 0])}
        case "images":
            return samples.images(data, predictions)
        case "confusion":
            return samples.confusion(data, predictions)
        case "scatter":
            return samples.scatter(data, predictions)


def _margins(probabilities: Floats) -> dict[str, Any]:
    """Each class's log-odds against its best rival; of two classes, the second alone.

    Log-odds change smoothly where probabilities jump, so the page can interpolate a coarse grid to a sharp
    and accurate boundary. They are sent as differences between neighbours, which compress well.
    """
    scores = np.log(np.maximum(probabilities.T, 1e-30))
    if len(scores) == 2:
        margins = scores[1:] - scores[:1]
    else:
        second, best = np.sort(scores, axis=0)[-2:]
        margins = scores - np.where(scores == best, second, best)
    margins = margins.clip(-LARGEST_MARGIN, LARGEST_MARGIN)
    unit = float(np.clip(np.abs(margins).max() / 8, 1e-6, 1))  # an unsure network gets finer levels
    levels = np.floor(LEVELS_PER_ASINH * np.arcsinh(margins / unit))  # rounding down keeps the sign
    return {"unit": unit, "margins": np.diff(levels.astype(int), prepend=0).tolist()}
