"""The variance that dropout adds, and why that upsets batch normalisation (Li et al. 2019).

Dividing by keep preserves the mean of the next layer's sums, but not their variance. A gate's own variance is
(1 - keep) / keep, so in training a sum z of the values h, with weights w, has

    var z  +  (1 - keep) / keep * sum of w^2 * mean(h^2).

Batch normalisation stores that training variance, and divides by its root at test time, when the masks and
the second term are gone. No network here trains with it: this measures what such a layer would be given.
"""

import numpy as np

from .. import network
from ..arrays import Floats
from ..dropout import Dropout
from ..results import Finding, Result, about
from ..training.trainer import Trainer
from . import sampling
from .evidence import Evidence, OnTestExamples

KEEPS = tuple(n / 10 for n in range(1, 11))
EXAMPLES = 500
MOST_DRAWS = 10  # masks for each example
EDGES = np.linspace(-4, 4, 41)
NOTICEABLE = 1.01


class Shift(Result):
    """With one keep on the first hidden layer. The sums that it feeds are each normalised, then pooled."""

    keep: float
    ratio: float = about("Variance with masks on, over variance with masks off.", 1.4)
    expected_ratio: float = about("The same by formula.")
    spread: float = about("Standard deviation at test time, once normalised so that in training it is 1.")
    train: list[float] = about("The density of the normalised sums at `centres`, with masks on.")
    test: list[float] = about("With masks off, normalised by the training mean and variance.")
    finding: Finding


class Variance(OnTestExamples):
    centres: list[float]
    shifts: list[Shift]


def measure(trainer: Trainer) -> Variance:
    """The weights stay as they are, and only the keep applied to them varies."""
    data, params = sampling.examples_for(trainer, EXAMPLES), trainer.params.network(0)
    evidence = Evidence(trainer, data, "dropout")
    h, weights = network.forward(params, data.test_x[None])[1].h[0], params.weights[1][0]
    sums = h.astype(np.float64) @ weights
    varies = sums.std(axis=0) > 0  # a constant cannot be normalised
    sums, weights = (sums - sums.mean(axis=0))[:, varies].astype(np.float32), weights[:, varies]
    draws = min(MOST_DRAWS, max(1, sampling.affordable_passes(trainer, len(h)) // len(KEEPS)))
    uniforms = sampling.stream(trainer, sampling.Topic.VARIANCE).uniforms(draws, *h.shape)
    objection, fields = evidence.objection(), evidence.fields()
    shifts = [_shift(h, weights, sums, Dropout(keep), uniforms, objection) for keep in KEEPS if weights.size]
    if not shifts:
        fields["breakdown"] = "The first hidden layer sends the same for every example, so nothing varies."
    return Variance(**fields, centres=((EDGES[:-1] + EDGES[1:]) / 2).round(2).tolist(), shifts=shifts)


def _shift(
    h: Floats, weights: Floats, test: Floats, layer: Dropout, uniforms: Floats, objection: Finding | None
) -> Shift:
    """`test` is the sums with no masks, less their means. With masks they are that plus the gates' noise."""
    train = np.concatenate([test + (h * (layer.gate(layer.mask(each)) - 1)) @ weights for each in uniforms])
    added = (1 - layer.keep) / layer.keep * np.square(h).mean(axis=0) @ np.square(weights)
    expected_ratio = 1 / float(np.mean(test.var(axis=0) / (test.var(axis=0) + added)))
    mean, deviation = train.mean(axis=0), np.maximum(train.std(axis=0), 1e-30)
    train, test = (train - mean) / deviation, (test - mean) / deviation
    ratio, spread = 1 / float(test.var()), float(test.std())
    return Shift(
        keep=layer.keep,
        ratio=ratio,
        expected_ratio=expected_ratio,
        spread=spread,
        train=_density(train),
        test=_density(test),
        finding=objection or _finding(ratio, spread),
    )


def _density(values: Floats) -> list[float]:
    return list(
        (np.histogram(values, EDGES.astype(values.dtype))[0] / values.size / np.diff(EDGES)).round(4).tolist()
    )


def _finding(ratio: float, spread: float) -> Finding:
    if ratio < NOTICEABLE:
        return Finding(headline="The variance is the same in training and at test time.", detail="")
    return Finding(
        headline=f"In training the variance is {ratio:.2f} times that at test time.",
        detail=f"Sums normalised to a standard deviation of 1 in training have {spread:.2f} at test time.",
    )
