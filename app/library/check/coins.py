"""Whether masks come from fair, independent coins. Masks are (passes, examples, neurons).

A mask for each example and one for the whole batch are both right, so a repeated row counts once.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from ....core.arrays import Bools
from ....core.results import percent
from .report import Finding

FALSE_ALARM = 1e-12  # the greatest probability that fair coins fail any one test


def implausible(heads: float, coins: int, chance: float) -> bool:
    """Chernoff's bound: fair coins stray this far with probability below exp(-coins × divergence)."""
    share = heads / coins
    sides = (share, chance), (1 - share, 1 - chance)
    divergence = sum(seen * math.log(seen / expected) for seen, expected in sides if seen)
    return coins * divergence > -math.log(FALSE_ALARM)


def judge(masks: Mapping[float, Bools]) -> Iterator[Finding]:
    """`masks` has those of each keep; evidence comes from the first that shows a fault."""
    keep, first = next(iter(masks.items()))
    passes, _, neurons = first.shape
    if all(each.all() for each in masks.values()):
        yield Finding("no_dropout", f"At keep {keep}, all {neurons} neurons stayed in all {passes} passes.")
    elif not any(each.any() for each in masks.values()):
        yield Finding("wrong_keep", f"At keep {keep}, no neuron stayed in any of {passes} passes.")
    elif all((each == each[..., :1]).all() for each in masks.values()):
        yield Finding("one_coin", f"An example's {neurons} neurons were always all kept or all dropped.")
    elif fault := next(filter(None, (_pattern(*each) for each in masks.items())), None):
        yield fault
        if fault.name == "exact_count":
            yield from _shares(masks)
    else:
        yield from [*_shares(masks)] or _fairness(masks)


def _rows(masks: Bools) -> Bools:
    return masks[:, 0] if (masks == masks[:, :1]).all() else masks.reshape(-1, masks.shape[-1])


def _pattern(keep: float, masks: Bools) -> Finding | None:
    passes, different = len(masks), len({mask.tobytes() for mask in masks})
    if masks.all() or not masks.any():  # only the share is wrong
        return None
    if different <= passes // 2:
        found = "the very same mask" if different == 1 else f"only {different} different masks"
        return Finding("fixed_mask", f"At keep {keep}, {passes} passes in a row had {found}.")
    for counts, total, whose in (
        (masks.sum(axis=2), masks.shape[2], "an example's {} neurons"),
        (masks.sum(axis=(1, 2)), masks[0].size, "a batch's {} values"),
    ):
        if not np.ptp(counts):
            kept = f"exactly {counts.flat[0]} of {whose.format(total)} stayed"
            return Finding("exact_count", f"At keep {keep}, {kept}, in each of {passes} passes.")
    return None


def _shares(masks: Mapping[float, Bools]) -> Iterator[Finding]:
    rows = {keep: _rows(each) for keep, each in masks.items()}
    wrong = [keep for keep, each in rows.items() if implausible(int(each.sum()), each.size, keep)]
    if wrong:
        swapped = not any(implausible(int(each.sum()), each.size, 1 - keep) for keep, each in rows.items())
        seen = (f"{percent(float(rows[keep].mean()))} at keep {keep}" for keep in wrong[:2])
        evidence = f"The share of neurons that stayed was {' and '.join(seen)}."
        yield Finding("swapped_keep" if swapped else "wrong_keep", evidence)


def _fairness(masks: Mapping[float, Bools]) -> Iterator[Finding]:
    for keep, each in masks.items():
        rows = _rows(each)
        counts, neighbours = rows.sum(axis=0), rows[:, 0::2] == rows[:, 1::2]
        if any(implausible(int(count), len(rows), keep) for count in (counts.min(), counts.max())):
            spread = (
                f"one neuron stayed in {counts.max()} of {len(rows)} masks, and another in {counts.min()}"
            )
            yield Finding("uneven_coins", f"At keep {keep}, {spread}.")
            return
        if implausible(int(neighbours.sum()), neighbours.size, chance := keep**2 + (1 - keep) ** 2):
            seen = f"were both kept or both dropped {percent(float(neighbours.mean()))} of the time"
            fair = f"With a coin each, that would be {percent(chance)}."
            yield Finding("linked_coins", f"At keep {keep}, neighbouring neurons {seen}. {fair}")
            return
