"""The steps from a file to a sheet: split it into rows, find the table among them, and type each column."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ...errors import Refusal
from .. import limits
from ..sheet import ENCODINGS, Field, Kind, Mark, Options, Sheet, Source
from . import cells, fields, layout, text, totals, workbook
from .cells import Row
from .grid import Frame, Grid
from .marks import Marks, evident_mark


def read(content: bytes, options: Options) -> Sheet:
    if content.startswith(workbook.SIGNATURES):
        rows, name, names = workbook.read(content, options.worksheet)
        source, marks = Source(content, worksheet=name, worksheets=names), Marks(options.decimal or ".")
        notes = (
            [f"The workbook has {len(names)} worksheets, and “{name}” is the one read."] if names[1:] else []
        )
    else:
        encoding = options.encoding or text.encoding_of(content)
        rows, separator = text.read(content, encoding)
        is_guess = options.encoding or not (encoding == "ascii" or encoding.startswith("utf"))
        source = Source(content, encoding=encoding if is_guess else None)
        marks = Marks(options.decimal, separator)
        notes = [f"The file's text encoding is taken to be {ENCODINGS[encoding]}."] if is_guess else []
    grid = Grid(rows)
    if not grid.height:
        raise Refusal(422, f"The file has only empty cells. {text.WANTED}")
    head = grid.head()
    where = layout.find(head, grid.tail(), options.header)
    _check_length(grid, where)
    _check_width(grid, where)
    marks = replace(marks, usual=_usual_mark(head[where.above :], len(where.header)))
    typed, on_totals = _without_totals(grid, where, marks, options.kinds)
    doubtful = next((field.decimal for field in typed if field.decimal), None)
    source = replace(source, header=where.has_header, decimal=doubtful)
    return Sheet(typed, (*where.notes, *notes, *on_totals), options, source)


def of_frame(frame: Frame) -> Sheet:
    where = layout.find(frame.head(), frame.tail(), has_header=True)
    _check_length(frame, where)
    typed, on_totals = _without_totals(frame, where, Marks("."), {})
    return Sheet(typed, (*where.notes, *on_totals))


def _without_totals(
    grid: Grid | Frame, where: layout.Layout, marks: Marks, kinds: dict[str, Kind]
) -> tuple[tuple[Field, ...], list[str]]:
    """The fields, and a note if rows of totals had to be left out of them."""
    typed, labels = _fields(grid, where, marks, kinds, without=set()), grid.column(0)[where.above :]
    if len(typed) < 2:
        raise Refusal(
            422,
            "Only one column was found. A table needs one to predict, and at least one to predict it from. "
            "In a file, separate the cells with commas, semicolons, tabs or spaces.",
        )
    if not (sums := totals.find(typed, labels if isinstance(labels, list) else [])):
        return typed, []
    note = layout.skipped(len(sums), grid.row(where.above + sums[0]), "of totals")
    return _fields(grid, where, marks, kinds, without=set(sums)), [note]


def _check_length(grid: Grid | Frame, where: layout.Layout) -> None:
    width, length = len(where.header), grid.height - where.above - where.below
    if length > limits.MAX_ROWS:
        raise limits.too_large(f"{limits.MAX_ROWS:,} rows")
    if length < limits.MIN_ROWS and width > 1:
        raise Refusal(
            422, f"The table has {max(length, 0)} rows of data, and at least {limits.MIN_ROWS} are needed."
        )


def _check_width(grid: Grid, where: layout.Layout) -> None:
    width = len(where.header)
    for place in range(width, grid.width):
        column = grid.column(place)[where.above : grid.height - where.below]
        if (extra := next((i for i, cell in enumerate(column) if cell.strip()), None)) is not None:
            raise Refusal(
                422,
                f"Row {extra + 1:,} of the data, {layout.quoted(grid.row(where.above + extra))}, has more "
                f"than {width} cells. Put quotation marks around any cell that holds the separator.",
            )


def _usual_mark(rows: list[Row], width: int) -> Mark | None:
    """The decimal mark of most columns that show theirs."""
    found = Counter(evident_mark([row[i] for row in rows if i < len(row)]) for i in range(width))
    return "," if found[","] > found["."] else "." if found["."] else None


def _fields(
    grid: Grid | Frame, where: layout.Layout, marks: Marks, kinds: dict[str, Kind], without: set[int]
) -> tuple[Field, ...]:
    """A field for each column, unless it has neither a name nor a value."""
    typed: list[Field] = []
    for place, (cell, name) in enumerate(zip(where.header, _distinct_names(where.header), strict=True)):
        column = grid.column(place)[where.above : grid.height - where.below]
        is_index = where.has_header and not cell and not typed
        heading = fields.Heading(name, not typed, is_index, kinds.get(str(len(typed))))
        if not isinstance(column, list):
            typed.append(fields.of_numbers(heading, np.delete(column, list(without))))
            continue
        if without:
            column = [each for row, each in enumerate(column) if row not in without]
        if cell or any(map(str.strip, column)):
            typed.append(fields.read(heading, column, marks))
    return tuple(typed)


def _distinct_names(header: Row) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header, start=1):
        name = cells.shortened(cell) or f"column {place}"
        while name in names:
            name += f" ({place})"
        names[name] = None
    return list(names)
