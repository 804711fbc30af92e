"""The real data that comes with the program. files/README.md gives the sources and licences."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from ...core.data.images import Images
from ...core.data.tables import Table
from .sheet import Options

FOLDER = Path(__file__).parent / "files"


@cache
def digits() -> Images:
    rows = np.loadtxt(FOLDER / "digits.csv.gz", np.uint8, delimiter=",", encoding="ascii")
    pixels, labels = rows[:, :-1].reshape(-1, 8, 8), rows[:, -1].astype(np.int64)
    return Images(pixels, labels, tuple("0123456789"), full_ink=16, test=600)


@cache
def penguins() -> Table:
    """The species, from island, body measures and sex. The year says nothing about a penguin."""
    from .reader import table  # slow to import, and most workers never need it

    sheet = table.read((FOLDER / "penguins.csv").read_bytes(), Options(encoding="utf-8"))
    species, *features = (field.column for field in sheet.fields if field.name != "year")
    return Table(tuple(features), species)


SOURCES: dict[str, Callable[[], Images | Table]] = {"digits": digits, "penguins": penguins}
