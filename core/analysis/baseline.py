"""What a network has to beat to have learned anything, and a measure that sees a rare class."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..data.dataset import Dataset
from ..results import Result, about

UNBALANCED = 3  # the commonest class has at least so many times the examples of the rarest
NEAR_BASELINE = 0.9  # an error above this share of the baseline's counts as hardly better than it
WILD = 10  # a regression's error past which training has broken down, though the weights are finite
LONGEST_NAME = 24


class Baseline(Result):
    """The test scores of ignoring the inputs: the training set's class shares, or its mean."""

    label: str = about("What it does.", "always answering “no”", "always answering the mean")
    loss: float
    error: float
    balanced_error: float | None = about("Null unless classes are unbalanced.")


def quoted(name: str) -> str:
    return f"“{name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + '…'}”"


def constant_outputs(data: Dataset) -> Floats:
    """The same outputs for every test example: those that fit the training labels best."""
    if data.classes:  # half an example of each class keeps the loss finite if one is missing
        row = np.log(np.bincount(data.train_y, minlength=data.outputs) + 0.5)
    else:
        row = np.array([data.train_y.mean()])
    return np.tile(row, (len(data.test_y), 1))


def baseline(data: Dataset) -> Baseline:
    outputs = constant_outputs(data)
    answer = quoted(data.classes[outputs[0].argmax()]) if data.classes else "the mean"
    return Baseline(
        label=f"always answering {answer}",
        loss=float(data.loss.value(outputs, data.loss.targets(data.test_y))),
        error=float(data.loss.error(outputs, data.test_y)),
        balanced_error=balanced_error(outputs, data),
    )


def class_sizes(data: Dataset) -> Ints:
    return np.bincount(np.concatenate([data.train_y, data.test_y]), minlength=data.outputs)


def is_unbalanced(data: Dataset) -> bool:
    if not data.classes:
        return False
    sizes = class_sizes(data)
    return bool(sizes.max() >= UNBALANCED * sizes[sizes > 0].min())


def balanced_error(outputs: Floats, data: Dataset) -> float | None:
    """On the test set, where classes are unbalanced."""
    return ByClass.of(outputs, data.test_y).balanced_error if is_unbalanced(data) else None


class ByClass(NamedTuple):
    """How the test examples of each class were answered."""

    wrong: Ints
    tested: Ints

    @classmethod
    def of(cls, outputs: Floats, labels: Ints) -> "ByClass":
        classes, missed = outputs.shape[-1], labels[outputs.argmax(axis=-1) != labels]
        return cls(np.bincount(missed, minlength=classes), np.bincount(labels, minlength=classes))

    @property
    def balanced_error(self) -> float:
        """The mean of the classes' errors, so that each counts alike: 1 - balanced accuracy."""
        seen = self.tested > 0
        return float((self.wrong[seen] / self.tested[seen]).mean())

    def clearly_beats(self, other: "ByClass") -> bool:
        """By two standard errors of balanced error.

        Each class gets one right and one wrong answer more (Agresti and Caffo's adjustment), or a handful of
        examples that all went one way would pass for certainty.
        """
        seen = self.tested > 0
        size = self.tested[seen] + 2
        ours, theirs = ((each.wrong[seen] + 1) / size for each in (self, other))
        variance = ((ours * (1 - ours) + theirs * (1 - theirs)) / size).sum()
        return bool((theirs - ours).sum() > 2 * math.sqrt(variance))
