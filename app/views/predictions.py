"""A network's predictions, packed in the form that suits the data. static/js/ui/predictions/ draws them."""

from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np

from ...core.analysis import graph
from ...core.arrays import Floats
from ...core.data.dataset import Dataset
from ...core.data.plane import extent_of
from ...core.parameters import Parameters
from .packing import rounded

Kind = Literal["map", "curve", "images", "confusion", "scatter"]
Packed = dict[str, Any]  # the API calls it a `sketch`

GRID = 36  # points along each side of a map
CURVE_POINTS = 120
SCATTER_POINTS = 300
LARGEST_MARGIN = 40
LEVELS_PER_ASINH = 8
SMALL_IMAGE = 256  # pixels; a frame carries fewer images if they are larger than this
FULL_COLOUR = 0.98  # weights past this quantile get it, so that one outlier does not turn the rest pale
SHADES = np.frombuffer(b"0123456789abcdefg", np.uint8)

_grids: WeakKeyDictionary[Dataset, Floats] = WeakKeyDictionary()  # each goes when its data set does


def kind(data: Dataset) -> Kind:
    if not data.classes:
        return "curve" if data.inputs == 1 else "scatter"
    if data.image:
        return "images"
    return "map" if data.plane else "confusion"


def extent(data: Dataset) -> list[list[float]]:
    """The range of each axis of a map, or of a curve's input."""
    return list(rounded(data.plane.extent if data.plane else extent_of(data.train_x)))


def places(data: Dataset, side: int) -> Floats:
    """So many evenly spaced places along each axis of the extent: row by row, from the bottom left."""
    axes = [np.linspace(low, high, side) for low, high in extent(data)]
    return np.stack(np.meshgrid(*axes), axis=-1, dtype=np.float32).reshape(-1, len(axes))


def grid(data: Dataset) -> Floats | None:
    """The inputs of a map or a curve. Other kinds have none."""
    if data not in _grids and kind(data) in ("map", "curve"):
        _grids[data] = data.plane.inputs.at(places(data, GRID)) if data.plane else places(data, CURVE_POINTS)
    return _grids.get(data)


def inputs_to_plot(data: Dataset) -> Floats:
    return data.test_x if (inputs := grid(data)) is None else inputs


def pack(data: Dataset, predictions: Floats) -> Packed:
    """`predictions` are one network's at `inputs_to_plot(data)`: (inputs, outputs)."""
    match kind(data):
        case "map":
            return _margins(predictions)
        case "curve":
            return {"y": rounded(predictions[:, 0])}
        case "images":
            return _wrong_images(data, predictions.argmax(axis=-1))
        case "confusion":  # by true class, then by answer
            cells = np.bincount(
                data.test_y * data.outputs + predictions.argmax(axis=-1), minlength=data.outputs**2
            )
            return {"counts": cells.reshape(data.outputs, -1).tolist()}
        case "scatter":  # standardised, as the network sees the target
            true, predicted = rounded(data.test_y[:SCATTER_POINTS]), rounded(predictions[:SCATTER_POINTS, 0])
            return {"tested": len(predictions), "true": true, "predicted": predicted}


def features(data: Dataset, params: Parameters) -> Packed:
    """The incoming weights of one network's first hidden neurons, each neuron on a scale of its own."""
    weights = graph.connections(params)[0].T
    shown = weights[: 16 if data.inputs <= SMALL_IMAGE else 12]
    scale = np.quantile(np.abs(shown), FULL_COLOUR, axis=1, keepdims=True)
    strength = (shown / np.maximum(scale, 1e-30)).clip(-1, 1)
    return {"features": as_shades(0.5 + 0.5 * strength), "neurons": len(weights)}


def _margins(probabilities: Floats) -> Packed:
    """Each class's log-odds against the likeliest other class. With two classes, one row is enough.

    Log-odds change smoothly where probabilities jump, so the page can interpolate a coarse grid to a sharp
    and accurate boundary. Each is sent as one character, for how far it is from what its neighbours to the
    left and below suggest. That compresses well: the default run's frames must fit a student's allowance.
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
    rises = np.diff(levels.astype(int).reshape(-1, GRID, GRID), axis=1, prepend=0).reshape(len(levels), -1)
    surprises = np.diff(rises, prepend=0)
    codes = ord("#") + 2 * np.abs(surprises) - (surprises < 0)  # 0, -1, 1, -2 and so on
    return {"unit": unit, "margins": [row.astype("<u2").tobytes().decode("utf-16-le") for row in codes]}


def _wrong_images(data: Dataset, answers: Any) -> Packed:
    """How many test images get a wrong answer, and the first of them."""
    wrong = np.flatnonzero(answers != data.test_y)
    room = 24 if data.inputs <= SMALL_IMAGE else 14
    shown = wrong[:room]
    return {
        "tested": len(answers),
        "wrong": len(wrong),
        "places": room,
        "images": as_shades(data.test_x[shown]),
        "true": data.test_y[shown].tolist(),
        "answers": answers[shown].tolist(),
    }


def as_shades(pixels: Floats) -> list[str]:
    """A character for each pixel, from 0 to 1."""
    return [row.tobytes().decode("ascii") for row in SHADES[np.rint(pixels * (len(SHADES) - 1)).astype(int)]]
