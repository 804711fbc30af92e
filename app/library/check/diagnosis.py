"""`check`: works out which mistakes explain the factors that `probe` saw numbers multiplied by."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ....core.arrays import Floats
from ....core.results import percent
from . import coins, probe
from .probe import Backward, Forward, Functions, Seen, Unusable
from .report import Finding, Report

KEEPS = (0.8, 0.25, 0.5)  # at 0.5 alone, keep and drop can't be told apart
SHAPE, PASSES = (4, 100), 50
# Unusual keeps and shapes, tried once the usual ones pass: (keep, shape, passes).
CORNERS = ((1.0, (3, 7), 20), (0.3, (1, 2), 400), (0.6, (9, 1), 60), (0.9, (6, 6), 20), (0.01, (1, 999), 20))
ROUNDING = 1e-3  # as much as a float16 mask needs


def check(forward: Forward, backward: Backward, *, seed: int = 0) -> Report:
    """Test your own dropout by its behaviour, and name any mistake, with the evidence and a hint.

    `forward(h, keep, rng, training)` returns `(output, cache)`, where `h` is (examples, neurons) and `rng` is
    a NumPy Generator. `backward(gradient, cache)` returns the gradient at `h`, after a training pass.
    """
    rng, source = np.random.default_rng(seed).spawn(2)
    functions = Functions(forward, backward, rng)
    try:
        with np.errstate(all="ignore"):
            seen = [probe.watch(functions, keep, SHAPE, PASSES, source) for keep in KEEPS]
            inverted = not _is(_factor(seen[0].training), 1)
            findings = _once(_usual(seen)) or _once(_corners(functions, source, inverted))
    except Unusable as error:
        return Report((error.finding,))
    return Report(findings, inverted or bool(findings))


def _once(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.name, finding)
    return tuple(first.values())


def _is(factor: float | Floats | None, wanted: float | Floats) -> bool:
    return factor is not None and bool(np.allclose(factor, wanted, rtol=ROUNDING, atol=0))


def _factor(factors: Floats) -> float | None:
    """What all survivors were multiplied by, if they agree."""
    survivors = factors[factors != 0]
    return float(survivors[0]) if survivors.size and _is(survivors, survivors[0]) else None


def _range(factors: Floats) -> str:
    if not np.isfinite(factors).all():
        return "NaN or infinity"
    survivors = factors[factors != 0]
    if not survivors.size:
        return "0"
    return f"{survivors[0]:.4g}" if _factor(factors) else f"{survivors.min():.3g} to {survivors.max():.3g}"


def _usual(seen: Sequence[Seen]) -> Iterator[Finding]:
    yield from (Finding("in_place", sentence) for each in seen for sentence in each.changed)
    for each in seen:
        if each.training.any() and not each.training[:, each.negative].any():
            evidence = (
                f"In training at keep {each.keep}, every negative number came out as 0, as from a ReLU."
            )
            yield Finding("not_a_mask", evidence)
            return
        first_rows = each.training[:, 0]
        if not _factor(first_rows) and any(row.any() and not _factor(row) for row in first_rows):
            factors = f"the outputs that were not 0 were h times {_range(each.training)}"
            yield Finding("not_a_mask", f"In training at keep {each.keep}, {factors}.")
            return
    of_coins = list(coins.judge({each.keep: each.training != 0 for each in seen}))
    yield from of_coins
    names = {finding.name for finding in of_coins}
    for each in seen:
        if each.test.any() and not each.test.all():
            share = percent(float(np.mean(each.test == 0)), 0)
            yield Finding(
                "dropout_at_test",
                f"With training=False, at keep {each.keep}, {share} of the neurons were dropped.",
            )
    if "no_dropout" in names:
        return
    seen = [each for each in seen if each.training.any()]
    scaling = [fault for each in seen if (fault := _scaling(each, "swapped_keep" in names))]
    if 0 < len(scaling) < len(seen):  # right at some keep, so no factor is simply missing or doubled
        scaling = [replace(scaling[0], name="wrong_scale")]
    if not names & {"wrong_keep", "exact_count"} or any(fault.name != "wrong_scale" for fault in scaling):
        yield from scaling[:1]  # with wrong coins, an odd scale may suit them: name the coins first
    yield from [fault for each in seen if (fault := _backward(each, bool(scaling)))][:1]


def _scaling(seen: Seen, swapped: bool) -> Finding | None:
    training, test = _factor(seen.training), _factor(seen.test)
    if not seen.test.all() and seen.test.any() and _is(test, training or 1):
        test = 1  # it drops at test time just as in training, which is reported already
    keeps = (seen.keep, 1 - seen.keep) if swapped else (seen.keep,)

    def either(*forms: tuple[int, int]) -> bool:
        """Each form is the power of keep in training, and at test time."""
        return any(_is(training, keep**a) and _is(test, keep**b) for keep in keeps for a, b in forms)

    if either((-1, 0), (0, 1)):
        return None
    twice = either((-2, 0), (-1, 1), (-1, -1), (0, 2))
    factors = f"survivors were multiplied by {_range(seen.training)} in training"
    evidence = f"At keep {seen.keep}, {factors}, and by {_range(seen.test)} at test time."
    evidence += " One of those factors is made from 1 − keep, and not from keep." * any(
        _is(factor, (1 - seen.keep) ** power) for factor, power in ((training, -1), (test, 1))
    )
    return Finding("no_scaling" if either((0, 0)) else "double_scaling" if twice else "wrong_scale", evidence)


def _backward(seen: Seen, badly_scaled: bool) -> Finding | None:
    if _is(seen.backward, seen.training):
        return None
    kept, passed, at = seen.training != 0, seen.backward != 0, f"At keep {seen.keep}"
    forward, backward = _factor(seen.training), _factor(seen.backward)
    leak = f"{percent(float(passed[~kept].mean()), 0)} of the dropped neurons" if not kept.all() else "none"
    if passed.all() and backward and not kept.all():
        return Finding("no_backward_mask", f"{at}, {leak} got a gradient.")
    if not np.array_equal(kept, passed):
        lost = f"{percent(float(np.mean(~passed[kept])), 0)} of the kept ones got none"
        redrawn = backward and (passed & kept).any() and (passed & ~kept).any()
        name = "new_backward_mask" if redrawn else "wrong_backward"
        return Finding(name, f"{at}, {leak} got a gradient, and {lost}.")
    if badly_scaled and _is(backward, 1 / seen.keep):
        return None  # it will be right once the forward pass is
    factors = f"multiplied by {_range(seen.training)}, and their gradients by {_range(seen.backward)}"
    twice = forward and _is(backward, forward**2)
    name = "unscaled_backward" if _is(backward, 1) else "double_scaling" if twice else "wrong_backward"
    return Finding(name, f"{at}, the survivors' values were {factors}.")


def _corners(functions: Functions, source: np.random.Generator, inverted: bool) -> Iterator[Finding]:
    forward, backward = probe.two_layers(functions, KEEPS[0], SHAPE)
    if not _is(backward, forward):
        order = "After two calls of forward, backward was given the first call's cache"
        yield Finding("shared_cache", f"{order}, but did not use the first call's mask.")
    for keep, shape, passes in CORNERS:
        seen, where = probe.watch(functions, keep, shape, passes, source), f"at keep {keep} and shape {shape}"
        yield from (Finding("in_place", sentence) for sentence in seen.changed)
        kept, (training, test) = seen.training != 0, (1 / keep, 1) if inverted else (1, keep)
        first = kept[:, 0]
        if not (_is(seen.training, kept * training) and _is(seen.test, test)):
            factors = f"{_range(seen.training)} in training, and by {_range(seen.test)} at test time"
            yield Finding(
                "wrong_scale", f"It passed the usual cases, but {where}, h was multiplied by {factors}."
            )
        elif coins.implausible(int(first.sum()), first.size, keep) if keep < 1 else not kept.all():
            share = percent(float(first.mean()))
            yield Finding(
                "wrong_keep", f"It passed the usual cases, but {where}, {share} of the neurons stayed."
            )
        elif fault := _backward(seen, badly_scaled=False):
            yield fault
