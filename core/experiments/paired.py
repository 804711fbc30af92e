"""Means over seeds, with Student's t intervals.

A seed fixes the data, first weights and batches, so two conditions are compared seed by seed: the luck of a
draw then cancels in the difference.
"""

import math
import statistics
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

CONFIDENCE = 0.95
FEWEST_SEEDS = 3  # for an interval; two differences agree by chance too often

Verdict = Literal["lower", "higher", "unclear"]


class Estimate(NamedTuple):
    mean: float
    margin: float | None  # half the interval's width

    @property
    def verdict(self) -> Verdict | None:
        """What a difference shows, if there are seeds enough to say."""
        if self.margin is None:
            return None
        if abs(self.mean) <= self.margin:
            return "unclear"
        return "lower" if self.mean < 0 else "higher"


def estimate(values: Sequence[float], comparisons: int = 1) -> Estimate:
    """The mean and its interval, widened so that so many `comparisons` all hold together (Bonferroni)."""
    mean, count = statistics.fmean(values), len(values)
    if count < FEWEST_SEEDS:
        return Estimate(mean, None)
    t = critical_t(1 - (1 - CONFIDENCE) / comparisons, count - 1)
    return Estimate(mean, t * statistics.stdev(values) / math.sqrt(count))


@cache
def critical_t(confidence: float, freedom: int) -> float:
    """The t with P(|T| < t) = confidence.

    With t = sqrt(freedom) * tan(angle), the angle's density is proportional to cos(angle)^(freedom - 1).
    """
    low, high = 0.0, math.pi / 2
    whole = _integral_of_cosine(high, freedom - 1)
    for _ in range(60):
        middle = (low + high) / 2
        if _integral_of_cosine(middle, freedom - 1) < confidence * whole:
            low = middle
        else:
            high = middle
    return math.sqrt(freedom) * math.tan(low)


def _integral_of_cosine(angle: float, power: int) -> float:
    """The integral of cos^power from 0 to `angle`, by parts."""
    if power < 2:
        return math.sin(angle) if power else angle
    boundary = math.cos(angle) ** (power - 1) * math.sin(angle)
    return (boundary + (power - 1) * _integral_of_cosine(angle, power - 2)) / power
