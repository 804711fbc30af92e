"""A user's own table. A file, a data frame and arrays all go through the reader that uploads do."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...core.data import splits
from ...core.data.dataset import Dataset
from ...core.data.tables import Table
from ...core.settings import DATA_SETTINGS, Settings
from ..data import guess, limits, reading
from ..data.loader import DataLoader, Facts
from ..data.reader import table
from ..data.reader.cells import LARGEST
from ..data.reader.grid import Frame
from ..data.reading import Reading, Task
from ..data.sheet import Options, Sheet
from ..encoding import from_json, to_json
from ..quotas import MB, Limits
from ..runs.exports import Upload

Cells = list[Any] | NDArray[Any]  # an array, if they are all numbers
Columns = dict[str, Cells]

FORMS = "data must be a file's path, a data frame, a dict of columns, or a pair of arrays (x, y)"
GAPS = {"None", "nan", "<NA>", "NaT"}


@dataclass(frozen=True, kw_only=True)
class OwnTable(DataLoader):
    """Stands in for the data folder, with one upload that is held in memory."""

    upload: Upload

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet.unpack(self.upload.sheet)

    @cached_property
    def table(self) -> Table:
        return Reading.of(self.upload.preview).table(self.sheet)

    def load(self, settings: Settings) -> Dataset:
        self.facts(settings)
        return _dataset(self.table, Settings(**settings.pick((*DATA_SETTINGS, "seed"))))

    def title(self, dataset: str) -> str:
        return self.upload.name

    def _facts(self, settings: Settings) -> Facts:
        preview = self.upload.preview
        splits.check_samples(settings.samples, preview["train_rows"])
        outputs = len(preview["classes"]) or 1
        return Facts(preview["inputs"], outputs, preview["train_rows"], preview["test_rows"])


_dataset = lru_cache(maxsize=2)(Table.dataset)  # neighbours in an experiment's stack share their data


def read(data: Any, target: str | None, task: Task | None, columns: Sequence[str] | None) -> Upload:
    name, chosen = "Table", None if columns is None else list(map(str, columns))
    target = None if target is None else str(target)
    if isinstance(columns, str):
        raise ValueError(f'columns must be a list of names, such as ["{columns}"]')
    if isinstance(data, str | os.PathLike):
        path = Path(data).expanduser()
        if path.stat().st_size > (most := Limits().presenter.upload_bytes):
            raise limits.too_large(f"{most // MB} MB")
        name, sheet = path.name[:100], table.read(path.read_bytes(), Options())
    elif isinstance(data, tuple | list) and len(data) == 2:
        if target is not None:
            raise ValueError("target can't be given with (x, y): y is the target")
        sheet = _sheet(_beside(*data))
        *others, target = (field.name for field in sheet.fields)
        if chosen is None and not has_names(data[0]):  # numbered columns are no ids, whatever they hold
            chosen = [field.name for field in sheet.fields[: len(others)] if field.usable] or None
    elif has_names(data):
        sheet = _sheet(columns_of(data))
    else:
        raise TypeError(f"{FORMS}, not {type(data).__name__}")
    preview = from_json(to_json(reading.preview(sheet, reading.choose(sheet, target, task, chosen))))
    preview["guess"] = None if target else guess.target(sheet)[1]
    packed = replace(sheet, source=None).pack()
    identity = hashlib.sha256(packed + repr(Reading.of(preview)).encode())
    return Upload(identity.hexdigest()[:16], name, preview, packed)


def has_names(data: Any) -> bool:
    return isinstance(data, Mapping) or hasattr(data, "columns")


def columns_of(data: Any) -> Columns:
    """Of a data frame or a dict. An array's columns are x1, x2 and so on."""
    if has_names(data):
        names = list(data if isinstance(data, Mapping) else data.columns)
        if len(set(map(str, names))) < len(names):
            raise ValueError("Two columns have the same name. Rename one.")
        return {str(name): cells_of(data[name]) for name in names}
    array = np.asarray(data, dtype=None if isinstance(data, np.ndarray) else object)
    if array.ndim not in (1, 2) or not array.size:
        raise ValueError(
            f"x must have a row for each example and a column for each feature, not {array.shape}"
        )
    return {f"x{i}": cells_of(column) for i, column in enumerate(array.reshape(len(array), -1).T, start=1)}


def cells_of(column: Any) -> Cells:
    """A single value counts as a column of one row."""
    array = np.atleast_1d(np.asanyarray(column))
    if array.dtype.kind in "iuf" and array.ndim == 1 and not hasattr(array, "mask"):
        return array
    if array.dtype.kind in "Mm":  # NumPy's own lists would turn these times into whole numbers
        return list(column if np.ndim(column) else array)
    cells: list[Any] = array.tolist()
    return np.array(cells) if set(map(type, cells)) <= {int, float} else cells


def _beside(x: Any, y: Any) -> Columns:
    columns, targets = columns_of(x), columns_of(y)
    if len(targets) != 1:
        raise ValueError(f"y must be one column of classes or numbers, not {len(targets)}")
    name = next(iter(targets)) if has_names(y) else str(getattr(y, "name", None) or "y")
    return columns | {f"{name} (target)" if name in columns else name: next(iter(targets.values()))}


def check_lengths(columns: Columns) -> int:
    lengths = {len(cells): name for name, cells in columns.items()}
    if len(lengths) > 1:
        found = ", ".join(f"“{name}” has {length:,}" for length, name in lengths.items())
        raise ValueError(f"Every column must have the same number of rows: {found}.")
    return max(lengths, default=0)


def as_texts(cells: Cells) -> list[str]:
    """A missing value, as NumPy, pandas and Polars write one, becomes an empty cell."""
    return [cell if isinstance(cell, str) else "" if (text := str(cell)) in GAPS else text for cell in cells]


def _sheet(columns: Columns) -> Sheet:
    if not (rows := check_lengths(columns)):
        raise ValueError("The table is empty.")
    for count, most, what in (
        (rows, limits.MAX_ROWS, "rows"),
        (len(columns), limits.MAX_COLUMNS, "columns"),
        (rows * len(columns), limits.MAX_CELLS, "cells"),
    ):
        if count > most:
            raise ValueError(f"The table has more than {most:,} {what}. Use a part of it.")
    return table.of_frame(Frame({name: _for_reader(cells) for name, cells in columns.items()}))


def _for_reader(cells: Cells) -> list[str] | Floats:
    """Numbers stay numbers, unless the reader will have something to say: of infinity, or of no values."""
    if isinstance(cells, np.ndarray) and cells.dtype != object:  # objects are whole numbers past 64 bits
        values = cells.astype(np.float64)
        if not (np.isnan(values).all() or (np.abs(values) >= LARGEST).any()):
            return values
    return as_texts(cells)
