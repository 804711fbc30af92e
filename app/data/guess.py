"""Which column is likeliest to be the target, and whether it holds classes."""

import re

import numpy as np

from .limits import MIN_ROWS
from .reader.ids import words
from .sheet import Field, Sheet

MOST_NUMBERED_CLASSES = 10  # a target with more different numbers is a regression, unless asked otherwise
WHEN = ("year", "month", "date")  # these say when a row was recorded
NAMES = [  # the surest first
    re.compile(pattern)
    for pattern in (
        r"targets?( (class|label|variable|value))?",
        r"((class|true) )?labels?",
        r"outcome|survived|diagnosis|churn(ed)?|attrition",
        r"class(es| name)?|classification|klasse|clas[s]?e|species",
        r"response|y",
    )
]


def holds_classes(field: Field) -> bool:
    known = field.column.values[~np.isnan(field.column.values)]
    found = np.unique(known)
    labels = len(found) == 2 or np.array_equal(found, np.rint(found))
    return bool(field.column.levels) or (labels and len(found) <= min(len(known) // 2, MOST_NUMBERED_CLASSES))


def target(sheet: Sheet) -> tuple[Field, str]:
    """The column, and a sentence on why."""
    rows = len(sheet.fields[0].column.values)
    able = [field for field in sheet.fields if not field.ignored and rows - field.missing >= MIN_ROWS]
    constant = [field for field in sheet.fields[-1:] if field.ignored == "constant"]
    if not able or (constant and not able[1:]):  # choosing it brings a refusal that names the cause
        return sheet.fields[-1], ""
    field, why = _likeliest(able, rows, has_header=not sheet.source or sheet.source.header)
    passed_over = "".join(f" The last column, “{each.name}”, has only one value." for each in constant)
    return field, f"The choice to predict “{field.name}” is a guess: {why}.{passed_over}"


def _likeliest(able: list[Field], rows: int, has_header: bool) -> tuple[Field, str]:
    names = {words(field.name): field for field in able}
    if "x" in names:  # then y is a coordinate, unless it comes last
        names.pop("y", None)
    for pattern in NAMES:
        if found := [field for name, field in names.items() if pattern.fullmatch(name)]:
            return found[-1], "its name suggests it"
    likely = [field for field in able if 2 * field.missing <= rows and words(field.name) not in WHEN]
    first, last = able[0], (likely or able)[-1]
    if not has_header and [field for field in able if holds_classes(field)] == [first] and able[2:]:
        in_blocks = np.all(np.diff(first.column.values) >= 0)
        if in_blocks or (first.column.levels and np.nansum(last.column.values % 1)):
            return first, "it is the only column of classes"
    return last, "it is the last suitable column"
