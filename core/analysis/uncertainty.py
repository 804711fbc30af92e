"""Whether Monte Carlo dropout knows when it is unsure, beside the full network and the twin."""

import numpy as np

from ..experiments import paired
from ..results import Finding, Result, about, percent
from ..training.trainer import Trainer
from . import band, calibration, surprise
from .band import Band
from .calibration import Calibration, Reliability
from .evidence import OnTestExamples
from .monte_carlo import NETWORKS, Tested, the_twin

CURVE_POINTS = 40


class UncertaintyScores(Result):
    loss: float = about("Cross-entropy, or a regression's mean squared error.", 0.43)
    error: float
    calibration_error: float | None = about(
        "The gap between confidence and accuracy in ten equal bins, weighted by examples. Classes only.",
        0.05,
    )
    confidence: float | None = about("The mean probability of the class chosen. Classes only.")
    reliability: Reliability | None = about("In a regression, Monte Carlo alone has one.")
    loss_of_worst: list[float] = about("The part of `loss` that is due to its `worst` examples.")


class Uncertainty(OnTestExamples):
    count: int = about("Thinned networks that Monte Carlo averages.", 200)
    full: UncertaintyScores = about("The network with no masks.")
    monte_carlo: UncertaintyScores
    twin: UncertaintyScores
    worst: list[int] = about("Numbers of test examples, taken from the highest loss down.")
    band: Band | None = about("Regression only.")
    finding: Finding = about("On calibration or, in a regression, on the band.")
    loss_finding: Finding


def measure(trainer: Trainer, count: int | None = None) -> Uncertainty:
    tested = Tested(trainer, count)
    data = tested.data
    worst = np.unique(np.geomspace(1, len(data.test_x), CURVE_POINTS).round().astype(int))
    scores = {name: _scores(tested, name, worst.tolist()) for name in NETWORKS}
    measured = None if data.classes else band.measure(tested)
    return Uncertainty(
        **tested.evidence.fields(),
        count=tested.count,
        full=scores["full"],
        monte_carlo=scores["monte_carlo"],
        twin=scores["twin"],
        worst=worst.tolist(),
        band=measured,
        finding=tested.objection_unless_learned()
        or (band.finding(tested, measured) if measured else _on_calibration(tested)),
        loss_finding=tested.objection() or surprise.on_loss(tested),
    )


def _calibration(tested: Tested, name: str) -> Calibration:
    return Calibration(tested.data.loss.predict(tested.outputs(name)), tested.data.test_y)


def _scores(tested: Tested, name: str, worst: list[int]) -> UncertaintyScores:
    data, losses = tested.data, tested.losses(name)
    calibrated = _calibration(tested, name) if data.classes else None
    reliability = calibrated.reliability() if calibrated else None
    if not data.classes and name == "monte_carlo":
        reliability = calibration.band_reliability(band.misses(tested), tested.average.spread())
    so_far = np.cumsum(np.sort(losses)[::-1]) / len(losses)
    return UncertaintyScores(
        loss=float(losses.mean()),
        error=float(data.loss.error(tested.outputs(name), data.test_y)),
        calibration_error=float(calibrated.terms().mean()) if calibrated else None,
        confidence=float(calibrated.confidence.mean()) if calibrated else None,
        reliability=reliability,
        loss_of_worst=[round(float(so_far[count - 1]), 5) for count in worst],
    )


def _compare(tested: Tested, first: Calibration, second: Calibration) -> paired.Verdict:
    """Whether the first calibration error is clearly lower or higher than the second.

    A paired test alone is too eager here. Chance in the labels decides which side of the diagonal a bin falls
    on, and pairing does not cancel that. So the gap must also pass two standard errors of either figure.
    """
    terms = first.terms(), second.terms()
    if abs(terms[0].mean() - terms[1].mean()) <= 2 * max(map(paired.standard_error, terms)):
        return "unclear"
    return tested.evidence.compare(*terms)


def _on_calibration(tested: Tested) -> Finding:
    full, own, twin = (_calibration(tested, name) for name in NETWORKS)
    headline = {
        "lower": "Monte Carlo is better calibrated than",
        "higher": "Monte Carlo is worse calibrated than",
        "unclear": "Monte Carlo is not clearly better or worse calibrated than",
    }[_compare(tested, own, twin)]
    beside_full = {
        "lower": "Monte Carlo is better calibrated than the full network.",
        "higher": "The full network is better calibrated than Monte Carlo.",
        "unclear": "Its calibration is not clearly different from the full network’s.",
    }[_compare(tested, own, full)]
    return Finding(
        headline=f"{headline} {the_twin(tested.trainer)}.",
        detail=f"{_on_confidence(tested, own)} {beside_full}",
    )


def _on_confidence(tested: Tested, own: Calibration) -> str:
    sure, right = percent(own.confidence.mean(), 0), percent(own.right.mean(), 0)
    figures = f"It is {sure} sure on average and right {right} of the time"
    match tested.evidence.compare(own.confidence, own.right.astype(float)):
        case "higher":
            return f"{figures}, so it is too sure."
        case "lower":
            why = " Flipped training labels teach it to doubt, but no test label is flipped."
            return f"{figures}, so it is too unsure.{why if tested.data.flipped else ''}"
    return f"{figures}."
