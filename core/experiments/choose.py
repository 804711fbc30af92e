"""Which keep to use: cross-validate on the training rows, then score the choice once on the test rows.

This is the design; choice.py draws the conclusion. Every keep's final network is trained along with the
folds, so that nothing waits for the choice, but only the chosen one's test error is ever given out.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Bools
from ..data.dataset import Dataset
from ..randomness import Purpose, Stream
from ..settings import Settings
from ..specs import SettingError
from .plan import WITH, WITHOUT, Condition, Design, Trial

FOLDS = 5
FEWEST_ROWS = 2 * FOLDS
KEEPS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9)
STOPPED, LINEAR, BASELINE = "early stopping", "linear model", "baseline"
_SHUFFLE = 2  # among the streams for data; generated data has 0 and 1

NOTES = (
    f"Each keep is judged by cross-validation. The training rows are cut into {FOLDS} parts, called folds, "
    "and each fold is scored by a network that was trained on the others. This is repeated for each seed, "
    "with new folds, first weights and masks. The test rows stay the same.",
    "The keep with the lowest cross-validated error is chosen if it beats no dropout by more than one "
    "standard error. Only then are the test rows used, to score networks trained on all the training rows.",
    "The choice is compared with simpler options. Early stopping uses no dropout: it sets some training rows "
    "aside, and keeps the weights that did best on them. The linear model is ridge or logistic regression "
    "with a penalty of 1, which is not tuned. The baseline gives the same answer for every row.",
    "In the figure, small marks are single seeds and large ones are means. A 95% interval shows how much an "
    "error might change with other rows. Models are compared row by row, and a difference is called clear "
    "when its interval, widened for the number of comparisons, does not include zero.",
)


def held_out(data: Dataset, seed: int, fold: int) -> Bools:
    """The training examples in a fold. They are shuffled and dealt out class by class."""
    order = Stream(seed, Purpose.DATA, _SHUFFLE).permutation(len(data.train_y))
    if data.classes:
        order = order[np.argsort(data.train_y[order], kind="stable")]
    return np.isin(np.arange(len(order)), order[fold::FOLDS])


def check(values: Sequence[float], rows: int) -> None:
    if min(values) == 1:
        raise SettingError("values", "must have a keep below 1, to compare with no dropout")
    if rows < FEWEST_ROWS:
        raise SettingError("dataset", f"has only {rows} training rows; cross-validation needs {FEWEST_ROWS}")


def design(settings: Settings, values: Sequence[Any]) -> Design:
    """A condition whose x is a number is cross-validated. The others are scored on the test rows."""
    plain = Trial(settings.twin(), draw=settings.seed)
    validated, tested = [], []
    for keep in [*(value for value in values if value < 1), 1.0]:
        trial = replace(plain, settings=replace(plain.settings, keep=keep))
        series, name = (WITH, f"keep {keep:g}") if keep < 1 else (WITHOUT, WITHOUT)
        folds = tuple(replace(trial, fold=fold) for fold in range(FOLDS))
        validated.append(Condition(series, keep, f"{name}, cross-validated", folds))
        tested.append(Condition(series, name, name, (trial,)))
    rivals = [
        Condition(WITHOUT, STOPPED, STOPPED, (replace(plain, early_stopping=True),)),
        Condition(LINEAR, LINEAR, LINEAR, (replace(plain, model="linear"),)),
        Condition(BASELINE, BASELINE, BASELINE, (replace(plain, model="baseline"),)),
    ]
    notes = []
    if settings.input_keep < 1:
        notes.append("Inputs are not dropped here: the choice is for the hidden layers.")
    if settings.label_noise:
        notes.append(
            "Cross-validation scores against the training labels, flipped ones included. Test labels are "
            "never flipped, so test errors can be much lower."
        )
    return Design([*validated, *tested, *rivals], [], (*notes, *NOTES))
