"""Monte Carlo dropout on a regression: the mean of the thinned networks, in a band as wide as their spread.

The spread says how much the networks disagree. It knows nothing of the noise in the targets, so a band that
is meant to hold them must add that.
"""

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset
from ..experiments import paired
from ..results import Finding, Result, about, percent
from ..training.metrics import TRAIN_EXAMPLES
from . import calibration, monte_carlo
from .average import Average
from .calibration import Reliability
from .monte_carlo import Tested

DEVIATIONS = 2
CLAIMED = 0.9545  # of a normal distribution lies within that many
SHOWN = 300  # test examples
LINE_POINTS = 181
WIDER = 1.25  # a band counts as wider if it is this many times as wide


class BandExamples(Result):
    """An even sample of the test examples, in order of Monte Carlo's answer."""

    x: list[float] = about("The input that `line` varies.")
    target: list[float]
    mean: list[float]
    spread: list[float]


class BandLine(Result):
    """Answers as one input runs through its training range and as far again on each side.

    It is the input most correlated with the target. Any others stay at their means.
    """

    input: int
    known: list[float] = about("The least and the greatest value in training.")
    x: list[float]
    full: list[float]
    monte_carlo: list[float]
    twin: list[float]
    spread: list[float] = about("The standard deviation of the thinned networks' answers.")
    finding: Finding


class Band(Result):
    """Values are standardised, as the network sees them."""

    deviations: float = about("The band is the mean, give or take this many standard deviations.", 2)
    claimed: float = about("The share of a normal distribution in such a band.")
    coverage: float = about("The share of test targets in the band.")
    noise: float = about("The root mean square of Monte Carlo's misses on the training examples.")
    coverage_with_noise: float = about("With the square of `noise` added to the networks' variance.")
    reliability_with_noise: Reliability
    examples: BandExamples
    line: BandLine


def misses(tested: Tested) -> Floats:
    found: Floats = tested.outputs("monte_carlo")[:, 0] - tested.data.test_y
    return found


def measure(tested: Tested) -> Band:
    data, spread = tested.data, tested.average.spread()
    sample = slice(min(TRAIN_EXAMPLES, max(len(data.test_x), 200)))
    fitted = Average.of_draws(tested.trainer, data.train_x[sample], tested.count).arithmetic()[:, 0]
    noise = float(np.sqrt(np.square(fitted - data.train_y[sample]).mean()))
    with_noise, line = np.hypot(spread, noise), _line(tested)
    mean = tested.outputs("monte_carlo")[:, 0]
    shown = np.argsort(mean)[np.linspace(0, len(mean) - 1, min(SHOWN, len(mean))).astype(int)]
    return Band(
        deviations=DEVIATIONS,
        claimed=CLAIMED,
        coverage=calibration.coverage(misses(tested), spread, DEVIATIONS),
        noise=noise,
        coverage_with_noise=calibration.coverage(misses(tested), with_noise, DEVIATIONS),
        reliability_with_noise=calibration.band_reliability(misses(tested), with_noise),
        examples=BandExamples(
            x=_short(data.test_x[shown, line.input]),
            target=_short(data.test_y[shown]),
            mean=_short(mean[shown]),
            spread=_short(spread[shown]),
        ),
        line=line,
    )


def finding(tested: Tested, band: Band) -> Finding:
    holds = f"holds {percent(band.coverage, 0)} of the test targets"
    claim = f"A band of ± {DEVIATIONS} standard deviations should hold {percent(CLAIMED, 0)}."
    _, least, most = paired.share(band.coverage, len(tested.data.test_y))
    if most is not None and most < CLAIMED:
        return Finding(
            headline=f"The band is too narrow: it {holds}.",
            detail=f"{claim} This one shows how much the networks disagree, and leaves out the noise in the "
            "data. Widened by their errors on the training data, "
            f"it holds {percent(band.coverage_with_noise, 0)}.",
        )
    if least is not None and least > CLAIMED:
        return Finding(headline=f"The band is too wide: it {holds}.", detail=claim)
    return Finding(headline=f"The band {holds}.", detail=f"{claim} The difference could be chance.")


def _short(values: Floats) -> list[float]:
    return list(values.astype(np.float64).round(4).tolist())


def _leading_input(data: Dataset) -> int:
    """The one most correlated with the target; a number rather than a category, if there is one."""
    x, y = data.train_x[:TRAIN_EXAMPLES], data.train_y[:TRAIN_EXAMPLES]
    strength = np.abs((y - y.mean()) @ x) / np.maximum(x.std(axis=0), 1e-6)
    is_number = [unit.level is None for unit in data.units] or [True] * data.inputs
    return max(range(data.inputs), key=lambda i: (bool(np.ptp(x[:, i])), is_number[i], strength[i]))


def _line(tested: Tested) -> BandLine:
    data, varied = tested.data, _leading_input(tested.data)
    low, high = float(data.train_x[:, varied].min()), float(data.train_x[:, varied].max())
    reach = high - low or 1.0
    x = np.tile(data.train_x.mean(axis=0), (LINE_POINTS, 1))
    x[:, varied] = np.linspace(low - reach, high + reach, LINE_POINTS)
    average = Average.of_draws(tested.trainer, x, tested.count)
    answers, spread = monte_carlo.predictions(tested.trainer, x, average), average.spread()
    return BandLine(
        input=varied,
        known=[low, high],
        x=_short(x[:, varied]),
        full=_short(answers["full"][:, 0]),
        monte_carlo=_short(answers["monte_carlo"][:, 0]),
        twin=_short(answers["twin"][:, 0]),
        spread=_short(spread),
        finding=tested.objection_unless_learned() or _on_beyond(spread),
    )


def _on_beyond(spread: Floats) -> Finding:
    third = len(spread) // 3
    left, right = spread[[0, -1]] / max(float(spread[third:-third].mean()), 1e-12)
    widens = {2: "widens", 1: "widens on one side only", 0: "does not widen"}[
        int(left >= WIDER) + int(right >= WIDER)
    ]
    return Finding(
        headline=f"Beyond the data the band {widens}.",
        detail=f"At the two edges it is {left:.1f} and {right:.1f} times its mean width within the data. "
        "No example tests it there, so the truth may lie outside it.",
    )
