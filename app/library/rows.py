"""New examples, from the user's units to the network's inputs, and its answers back."""

import os
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints
from ...core.data.dataset import Dataset
from ...core.data.tables import Column, Table
from ...core.results import listed
from ..data.reader import cells
from . import tables


def of_table(x: Any, table: Table, train: Ints, all_columns: list[str]) -> Floats:
    """Named columns are found by name. An array has the features in order, or all but the target."""
    names = [column.name for column in table.features]
    given = _named(x, names, all_columns)
    rows = tables.check_lengths(given)
    inputs = []
    for column in table.features:  # new rows join the table, and are scaled by its training rows
        values = _values(given[column.name], column)
        joined = replace(column, values=np.concatenate([column.values, values]))
        inputs.append(joined.encode(np.arange(rows) + len(column.values), train))
    return np.concatenate(inputs, axis=1, dtype=np.float32)


def of_numbers(x: Any, names: tuple[str, ...], image: tuple[int, int] | None) -> Floats:
    """For built-in data that is no table."""
    if tables.has_names(x := _by_column(x, names)):
        x = _in_order(tables.columns_of(x), names)
    try:
        array = np.asarray(x, np.float32)
    except (TypeError, ValueError):
        raise ValueError("x must hold numbers alone, with the same count in each row") from None
    if image and array.shape[-2:] == image:
        array = array.reshape(-1, len(names))
    array = _as_rows(array, len(names))
    if array.shape[1:] != (len(names),):
        wanted = f"{len(names)} pixels" if image else listed(names[:6]) + " and so on" * (len(names) > 6)
        raise ValueError(f"x must have a row of {wanted} for each example; its shape is {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError("x has a missing or infinite value")
    if image and not 0 <= array.min(initial=0) <= array.max(initial=0) <= 1:
        raise ValueError(f"Pixels must be from 0 to 1, and these reach {array.max():g}. Divide them first.")
    return array


def answers(data: Dataset, predictions: Floats) -> NDArray[Any]:
    """The likeliest class, or a regression's number in the target's own units."""
    if not data.classes:
        return predictions[:, 0].astype(np.float64) * data.target_scale + data.target_mean
    return np.asarray(labels(data)[predictions.argmax(axis=-1)])


def labels(data: Dataset) -> NDArray[Any]:
    """Classes are kept as text. Those that were numbers or truth values become that again."""
    names = np.array(data.classes)
    if set(data.classes) == {"False", "True"}:
        return np.array([name == "True" for name in data.classes])
    for kind in (np.int64, np.float64):
        with suppress(ValueError, OverflowError):
            return names.astype(kind)
    return names


def _as_rows(array: NDArray[Any], width: int) -> NDArray[Any]:
    """A flat list is one example or, with a single feature, one value for each example."""
    if array.ndim > 1:
        return array
    return array.reshape((-1, width) if width == 1 or not array.size else (1, -1))


def _by_column(x: Any, names: Sequence[str]) -> Any:
    """Makes a dict of columns from a list of dicts, or from one row of a data frame."""
    if isinstance(x, str | os.PathLike):
        raise ValueError("x must be the rows themselves. Read a file first, as with pandas.read_csv.")
    if isinstance(x, list) and x and all(isinstance(row, Mapping) for row in x):
        return {name: [row.get(name) for row in x] for name in dict.fromkeys(chain(*x))}
    is_row = hasattr(x, "keys") and not tables.has_names(x)
    return dict(x) if is_row and {*map(_typed, names)} <= {*map(_typed, x.keys())} else x


def _typed(name: object) -> str:
    """As on a keyboard: x1 for x₁."""
    return unicodedata.normalize("NFKC", str(name))


def _picked(given: tables.Columns, names: Sequence[str]) -> tables.Columns:
    if lacking := [f"“{name}”" for name in names if name not in given]:
        raise ValueError(f"x lacks {listed(lacking[:8])}, which the network was trained on.")
    return {name: given[name] for name in names}


def _in_order(given: tables.Columns, names: Sequence[str]) -> list[tuple[Any, ...]]:
    """Rows. Columns that have none of the built-in data's names are taken as they stand."""
    typed, wanted = {_typed(name): each for name, each in given.items()}, list(map(_typed, names))
    columns = _picked(typed, wanted) if typed.keys() & set(wanted) else given
    tables.check_lengths(columns)
    return list(zip(*columns.values(), strict=True))


def _named(x: Any, names: list[str], all_columns: list[str]) -> tables.Columns:
    if tables.has_names(x := _by_column(x, names)):
        given = {cells.shortened(cells.tidy(name)): each for name, each in tables.columns_of(x).items()}
        return _picked(given, names)
    array = _as_rows(x if isinstance(x, np.ndarray) else np.array(x, object), len(names))
    for order in (names, all_columns):
        if array.shape[1:] == (len(order),):
            return dict(zip(order, map(tables.cells_of, array.T), strict=True))
    wanted = listed([f"“{name}”" for name in names[:8]]) + " and so on" * (len(names) > 8)
    raise ValueError(f"x must have a row for each example, with {wanted}; its shape is {array.shape}")


def _values(given: tables.Cells, column: Column) -> Floats:
    if not column.levels:
        with suppress(TypeError, ValueError):  # plain numbers need no reading
            if not np.isinf(numbers := np.array(given, np.float64)).any():
                return numbers
    texts = tables.as_texts(given)
    values = {text: _value(cells.tidy(text), column) for text in dict.fromkeys(texts)}
    return np.fromiter(map(values.get, texts), np.float64, len(texts))


def _value(text: str, column: Column) -> float:
    if cells.is_missing(text):
        return np.nan
    if not column.levels:
        with suppress(ValueError):
            if np.isfinite(number := float(text)):
                return number
        raise ValueError(f"“{column.name}” must be a number, and “{cells.shortened(text)}” is not.")
    for same in (text.__eq__, lambda level: level.casefold() == text.casefold().removesuffix(".0")):
        for place, level in enumerate(column.levels):
            if same(level):
                return place
    known = listed([f"“{level}”" for level in column.levels], "or")
    raise ValueError(f"“{column.name}” must be {known}, and not “{cells.shortened(text)}”.")
