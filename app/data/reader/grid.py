"""A table's cells by column: those of a file, and those of a data frame."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest

import numpy as np

from ....core.arrays import Floats
from .. import limits
from .cells import Row, tidy
from .layout import MOST_ROWS_ABOVE

CELLS_AT_ONCE = 20_000
HEAD_ROWS, TAIL_ROWS = 200, 10


class Grid:
    """A file's cells, without its blank rows.

    A string for each cell would take ten times the file's size. So the rows are taken in batches, and within
    a batch each column's cells are joined by NUL, which no cell holds.
    """

    def __init__(self, rows: Iterable[Row]) -> None:
        self.height = self.width = 0
        self._head: list[Row] = []
        self._tail: list[Row] = []
        self._batches: list[tuple[int, list[str]]] = []
        batch: list[Row] = []
        for row in rows:
            if "".join(row).strip():
                batch.append(row)
                self.width = max(self.width, len(row))
                if len(batch) * self.width > CELLS_AT_ONCE:
                    self._add(batch)
                    batch = []
        if batch:
            self._add(batch)

    def _add(self, batch: list[Row]) -> None:
        self.height += len(batch)
        if self.width > limits.MAX_COLUMNS:
            raise limits.too_large(f"{limits.MAX_COLUMNS:,} columns")
        if self.height > limits.MAX_ROWS + MOST_ROWS_ABOVE + TAIL_ROWS:
            raise limits.too_large(f"{limits.MAX_ROWS:,} rows")
        if (self.height - 1) * self.width > limits.MAX_CELLS:
            raise limits.too_large(f"{limits.MAX_CELLS:,} cells, counting each row as long as the longest")
        self._head += batch[: HEAD_ROWS - len(self._head)]
        self._tail = (self._tail + batch)[-TAIL_ROWS:]
        self._batches.append((len(batch), list(map("\0".join, zip_longest(*batch, fillvalue="")))))

    def head(self) -> list[Row]:
        return [list(map(tidy, row)) for row in self._head[: _head_rows(self.width)]]

    def tail(self) -> list[Row]:
        return [list(map(tidy, row)) for row in self._tail]

    def column(self, place: int) -> list[str]:
        parts = (
            joined[place] if place < len(joined) else "\0" * (rows - 1) for rows, joined in self._batches
        )
        return "\0".join(parts).split("\0")

    def row(self, place: int) -> Row:
        for rows, joined in self._batches:
            if place < rows:
                return [tidy(cells.split("\0")[place]) for cells in joined]
            place -= rows
        raise IndexError(place)


class Frame:
    """Reads as the Grid of a file with a header would, but its columns of numbers never become text."""

    def __init__(self, columns: Mapping[str, list[str] | Floats]) -> None:
        self._columns: list[list[str] | Floats] = [
            [name, *cells] if isinstance(cells, list) else np.append(np.nan, cells)
            for name, cells in columns.items()
        ]
        self._names = list(columns)
        self.height, self.width = len(self._columns[0]), len(columns)

    def head(self) -> list[Row]:
        return list(map(self.row, range(self.height)[: _head_rows(self.width)]))

    def tail(self) -> list[Row]:
        return list(map(self.row, range(self.height)[-TAIL_ROWS:]))

    def column(self, place: int) -> list[str] | Floats:
        return self._columns[place]

    def row(self, place: int) -> Row:
        cells = [column[place] for column in self._columns] if place else self._names
        return [tidy(cell) if isinstance(cell, str) else f"{cell:.15g}".replace("nan", "") for cell in cells]


def _head_rows(width: int) -> int:
    """How many rows are looked at to find the header."""
    return min(HEAD_ROWS, CELLS_AT_ONCE // width + MOST_ROWS_ABOVE)
