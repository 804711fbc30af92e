"""Features that predict the target by themselves. Most are a copy of it, or were recorded after it."""

import numpy as np

from ...core.arrays import Floats
from ...core.data.tables import Table
from .limits import MAX_LEVELS, MIN_ROWS

MOST_ROWS = 3000  # looked at
SLIPS = 0.01  # exceptions allowed, as a share of the rows outside the commonest class
FEWEST_OTHERS = 4  # rows outside that class; a column might separate fewer by chance
FEWEST_PAIRS = 20  # rows for a regression; fewer might fall in the same order by chance


def find(table: Table) -> list[str]:
    """If there is only one feature, it is supposed to predict the target, so it is not named."""
    if len(table.features) < 2:
        return []
    rows = np.random.default_rng(0).permutation(len(table.target.values))[:MOST_ROWS]
    y, found = table.target.values[rows].astype(np.float64), []
    for column in table.features:
        x = column.values[rows].astype(np.float64)
        known = ~np.isnan(x)
        if known.sum() < max(MIN_ROWS, len(x) / 2):
            continue
        if (_tells_class if table.target.levels else _tells_number)(x[known], y[known]):
            found.append(column.name)
    return found


def _tells_class(x: Floats, y: Floats) -> bool:
    """Each of a few values goes with one class, or each class has a stretch of the numbers to itself."""
    classes, (values, codes) = y.astype(np.int64), np.unique(x, return_inverse=True)
    counts = np.bincount(classes)
    others = len(y) - counts.max()
    if len(values) <= min(MAX_LEVELS, len(x) / 4):
        together = np.zeros((len(values), len(counts)))
        np.add.at(together, (codes, classes), 1)
        slips = len(y) - together.max(axis=1).sum()
    else:
        changes = np.count_nonzero(np.diff(classes[np.argsort(x, kind="stable")]))
        slips = (changes + 1 - np.count_nonzero(counts)) / 2
    return bool(others >= FEWEST_OTHERS and slips <= SLIPS * others)


def _tells_number(x: Floats, y: Floats) -> bool:
    """The two lie on a line, or rise and fall in the same order."""
    ranks = [np.unique(each, return_inverse=True)[1] for each in (x, y)]
    if len(x) < FEWEST_PAIRS or not all(each.any() for each in ranks):
        return False
    pairs = (x / np.ptp(x), y / np.ptp(y)), ranks
    return any(np.abs(np.corrcoef(pair)).min() > 0.999 for pair in pairs)
