"""Rows that add up other rows, and so are no examples."""

import re
from collections.abc import Sequence

import numpy as np

from ....core.arrays import Floats
from ..sheet import Field

LABEL = re.compile(r"\b(sub-?)?(totals?|totale|totaal|sum|summe|gesamt|итого)\b", re.IGNORECASE)
MOST_COLUMNS = 30  # looked at
FEWEST_TERMS = 4  # in an unlabelled sum; fewer may add up by chance


def find(fields: Sequence[Field], labels: list[str]) -> list[int]:
    """Subtotals, by their `labels` in the first column, and a first or last row that sums all the others."""
    numeric = [field.column.values for field in fields if field.usable and not field.column.levels]
    if not numeric:
        return []
    values = np.column_stack(numeric[:MOST_COLUMNS]).astype(np.float64)
    labels, found, start = labels[: len(values)], [], 0
    named = set(filter(LABEL.search, set(labels)))
    for row in (row for row, label in enumerate(labels) if label in named):
        if _is_sum(values[row], values[start:row], fewest_terms=2):
            found.append(row)
        start = row + 1
    values[found] = np.nan
    if _is_sum(values[-1], values[:-1], FEWEST_TERMS):
        return [*found, len(values) - 1]
    return [0, *found] if _is_sum(values[0], values[1:], FEWEST_TERMS) else found


def _is_sum(row: Floats, others: Floats, fewest_terms: int) -> bool:
    """True of two of its numbers, or half: a row of totals may also hold a year or an average."""
    others = np.nan_to_num(others)
    adds_up = np.isclose(row, others.sum(axis=0), rtol=1e-3, atol=0)
    adds_up &= np.abs(row) > np.abs(others).max(axis=0, initial=0)
    matches = np.count_nonzero(adds_up & (np.count_nonzero(others, axis=0) >= fewest_terms))
    return bool(matches >= 2 or (matches and np.count_nonzero(~np.isnan(row)) <= 2))
