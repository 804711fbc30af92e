"""Points added, changed or removed by hand: the setting `edits`, and what it does to a data set.

    B0.5,-1.2      adds a training point of the second class at that place
    b0.5,-1.2      adds a test point, in drawn data alone
    17A0.3,0.2     replaces the data's own point 17 with one of the first class at that place
    17x            removes point 17

Entries are joined by `_`, which needs no quoting in an address or a shell. Edits reach training points only:
an entry for a point that is not among them, as with another seed's split of a table, does nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..specs import SettingError
from .dataset import CLASS_NAMES, Dataset

MOST_EDITS = 300  # an address then stays under 8 kB, the most that some proxies allow
FEWEST_POINTS = 4

_NUMBER = r"(-?\d{1,4}(?:\.\d{1,2})?)"
_ENTRY = re.compile(rf"(\d{{1,6}})x|(\d{{1,6}}(?=[A-F]))?([A-Fa-f]){_NUMBER},{_NUMBER}", re.ASCII)


class Point(NamedTuple):
    place: tuple[float, float]
    label: int
    is_test: bool = False


class Edits(NamedTuple):
    added: tuple[Point, ...]
    changed: dict[int, Point | None]  # by the id of the data's own point; None removes it

    @property
    def placed(self) -> list[Point]:
        return [*self.added, *filter(None, self.changed.values())]


@lru_cache(maxsize=64)
def read(text: str | None) -> Edits:
    entries = text.split("_", MOST_EDITS) if text else []
    if len(entries) > MOST_EDITS:
        raise SettingError("edits", f"can hold at most {MOST_EDITS} points")
    added: list[Point] = []
    changed: dict[int, Point | None] = {}
    for number, entry in enumerate(entries, 1):
        if not (match := _ENTRY.fullmatch(entry)):
            forms = "B0.5,-1.25 (add), 17B0.5,-1.25 (replace) or 17x (remove), with two decimals at most"
            raise SettingError("edits", f"has an entry, number {number}, that is not like {forms}")
        removed, replaced, letter, x, y = match.groups()
        if removed:
            changed[int(removed)] = None
            continue
        point = Point((float(x), float(y)), CLASS_NAMES.index(letter.upper()), letter.islower())
        if replaced:
            changed[int(replaced)] = point
        else:
            added.append(point)
    return Edits(tuple(added), changed)


def tidy_edits(text: str) -> str | None:
    read(text)
    return text or None


def in_words(text: str | None) -> str:
    edits = read(text)
    count = len(edits.added) + len(edits.changed)
    return f"{count} point{'s' * (count != 1)} by hand"


def check_classes(edits: Edits, classes: int) -> None:
    if (highest := max((point.label for point in edits.placed), default=0)) >= classes:
        problem = f"has a point of class {CLASS_NAMES[highest]}, but this data has only {classes} classes"
        raise SettingError("edits", problem)


def check(text: str, classes: int, examples: int) -> None:
    """Refuses edits that data with so many classes and training examples of its own cannot take."""
    edits = read(text)
    check_classes(edits, classes)
    if any(point.is_test for point in edits.added):
        raise SettingError("edits", "can add test points to drawn data only; other data keeps its own")
    if examples + len(edits.added) - list(edits.changed.values()).count(None) < FEWEST_POINTS:
        raise SettingError("edits", f"must leave at least {FEWEST_POINTS} points to train on")


def arrays(points: Sequence[Point]) -> tuple[Floats, Ints]:
    """Their places and their labels."""
    places = np.array([point.place for point in points], np.float32).reshape(-1, 2)
    return places, np.array([point.label for point in points], np.int64)


def apply(data: Dataset, text: str | None) -> Dataset:
    """`data` still has its places for inputs. The map keeps its frame, unless a point is put outside it."""
    if not text or not (plane := data.plane):
        return data
    check(text, data.outputs, len(data.train_x))
    edits = read(text)
    # Added points go first, where they are always drawn and scored, and never held out for early stopping.
    added_x, added_y = arrays(edits.added)
    x, y = np.concatenate([added_x, data.train_x]), np.concatenate([added_y, data.train_y])
    ids = np.concatenate([-1 - np.arange(len(added_y)), plane.ids])
    flipped = np.isin(ids, plane.ids[list(data.flipped)])
    stays = np.ones(len(ids), bool)
    for row in np.flatnonzero(np.isin(ids, list(edits.changed))):
        if point := edits.changed[ids[row]]:
            x[row], y[row], flipped[row] = point.place, point.label, False
        else:
            stays[row] = False
    x, y, ids, flipped = x[stays], y[stays], ids[stays], flipped[stays]
    corners = np.concatenate([x, plane.extent.T])
    extent = np.stack([corners.min(axis=0), corners.max(axis=0)], axis=1)
    return replace(
        data,
        train_x=x,
        train_y=y,
        flipped=tuple(np.flatnonzero(flipped).tolist()),
        given_plane=replace(plane, extent=extent, places=x, ids=ids),
    )
