"""Images that no data set holds: strokes of a pen, made to look like the training images, and turned ones."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..specs import SettingError

MOST_POINTS = 400
FINE = 64  # strokes are drawn about this many dots high, and each pixel takes the mean of its dots
FLAT = 2  # a drawing counts as flat if it is this many times as wide as it is high
EXAMPLES = 300  # training images that are measured for their size and line thickness

Stroke = Sequence[Sequence[float]]  # points as (across, down), in any unit


def ink(strokes: Sequence[Stroke], examples: Floats) -> Floats:
    """The strokes, centred, at the usual size and thickness of `examples`: (images, height, width)."""
    lines = [np.array(stroke, float).reshape(-1, 2) for stroke in strokes if len(stroke)]
    if not 1 <= sum(map(len, lines)) <= MOST_POINTS:
        raise SettingError("strokes", f"must have from 1 to {MOST_POINTS} points")
    _, height, width = examples.shape
    room, pen = _usual_size(examples[:EXAMPLES])
    points = np.concatenate(lines)
    middle, span = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    across, down = np.maximum(np.array(room) - pen, 1) / np.maximum(span, 1e-9)
    # Like the data's images it gets the full height, and is narrowed if need be. A flat one keeps its shape.
    scale = (min(across, down), down) if span[0] < FLAT * span[1] else (across, across)
    placed = [(line - middle) * scale + (width / 2, height / 2) for line in lines]

    dots = max(1, FINE // height)
    places = np.stack(np.meshgrid(np.arange(width * dots), np.arange(height * dots)), axis=-1)
    inked = np.zeros(places.shape[:2], bool)
    for line in placed:
        for start, end in zip(line, [*line[1:], line[-1]], strict=True):
            inked |= _distance((places + 0.5) / dots, start, end) <= pen / 2
    image: Floats = inked.reshape(height, dots, width, dots).mean(axis=(1, 3), dtype=np.float32)
    return image


def _usual_size(examples: Floats) -> tuple[tuple[float, float], float]:
    """The width and height that the larger images fill, and the thickness of a line, in pixels."""
    inked = examples > 0.5
    across, down = (float(np.quantile(inked.any(axis=axis).sum(axis=-1), 0.75)) for axis in (1, 2))
    framed = np.pad(examples, ((0, 0), (1, 1), (1, 1)))
    outline = np.hypot(np.diff(framed, axis=1)[:, :, :-1], np.diff(framed, axis=2)[:, :-1]).sum()
    return (across, down), 2 * float(examples.sum() / outline)  # a line's area is half its outline × width


def _distance(places: Floats, start: Floats, end: Floats) -> Floats:
    """From each place to the nearest point of a straight piece of line."""
    along = end - start
    share = ((places - start) @ along / (along @ along or 1.0)).clip(0, 1)
    distance: Floats = np.linalg.norm(places - start - share[..., None] * along, axis=-1)
    return distance


def turned(image: Floats, degrees: float) -> Floats:
    """Clockwise about its middle. Each pixel blends the four nearest to where it came from."""
    height, width = image.shape
    rows, columns = np.arange(height) - (height - 1) / 2, np.arange(width) - (width - 1) / 2
    across, down = np.meshgrid(columns, rows)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    from_row = np.maximum(1 - np.abs((cos * down - sin * across)[..., None] - rows), 0)
    from_column = np.maximum(1 - np.abs((cos * across + sin * down)[..., None] - columns), 0)
    result: Floats = ((from_row @ image) * from_column).sum(axis=-1).astype(np.float32)
    return result
