"""Why the full network's test loss can be far above that of the thinned networks it stands in for.

For classes it is close to their geometric mean, which averages log-odds: where most networks are very sure
and wrong, so is that mean, and cross-entropy has no upper bound. The arithmetic mean averages probabilities,
so if one network in a hundred is right, that example's loss is at most log 100.
"""

import numpy as np

from ..results import Finding, OfStep, about, percent
from ..training.trainer import Trainer
from . import sampling
from .baseline import baseline
from .monte_carlo import Tested, printed

FAR = 1.5  # a loss is far above another if it is this many times as large
NOTICEABLE = 0.1  # and if the gap is at least this share of the baseline's loss
SLIGHT = 0.02  # a smaller relative change in loss is not worth a reason
RULED_OUT = 0.01  # a network that gives the true class less than this is sure and wrong


class Surprise(OfStep):
    finding: Finding | None = about(
        "Null unless the full network's test loss is far above both the twin's and the ensemble's."
    )


def explain(trainer: Trainer) -> Surprise:
    """Takes one pass over the test examples, unless the run's loss is far above its twin's."""
    mistake = trainer.recipe.settings.mistake
    finding = None if mistake else _finding(Tested(trainer))  # a mistake is its own explanation
    return Surprise(step=trainer.step, mistake=mistake, finding=finding)


def _finding(tested: Tested) -> Finding | None:
    full, least_gap = tested.loss("full"), NOTICEABLE * baseline(tested.data).loss

    def is_far_above(name: str) -> bool:
        return full >= max(FAR * tested.loss(name), tested.loss(name) + least_gap)

    if not is_far_above("twin") or tested.objection() or not is_far_above("monte_carlo"):
        return None
    if _averaging(tested) != "lower":
        return None
    sure, share = _sure_and_wrong(tested)
    cause = f"is sure of {_wrong_answers(sure)}" if share > 0.5 else "is unlike the ensemble’s mean"
    return Finding(
        headline=f"Test loss is high because the full network {cause}.",
        detail=f"Averaging {tested.count:,} {sampling.called(tested.trainer)} takes it from {printed(full)} "
        f"to {printed(tested.loss('monte_carlo'))}.",
    )


def on_loss(tested: Tested) -> Finding:
    """What averaging does to the test loss, and where it helps, why."""
    full, averaged = tested.loss("full"), tested.loss("monte_carlo")
    change = f"from {printed(full)} to {printed(averaged)}"
    if abs(full - averaged) < SLIGHT * full:
        return Finding(headline="Averaging hardly changes the test loss.", detail=f"It goes {change}.")
    match _averaging(tested):
        case "higher":
            return Finding(headline=f"Averaging raises the test loss, {change}.", detail=_on_doubt(tested))
        case "lower":
            return Finding(headline=f"Averaging lowers the test loss, {change}.", detail=_on_cause(tested))
    return Finding(
        headline="Averaging makes no clear difference to the test loss.", detail=f"It goes {change}."
    )


def _averaging(tested: Tested) -> str:
    return tested.evidence.compare(tested.losses("monte_carlo"), tested.losses("full"))


def _sure_and_wrong(tested: Tested) -> tuple[int, float]:
    """How many such answers the full network gives, and their share of its loss."""
    if not tested.data.classes:
        return 0, 0.0
    losses = tested.losses("full")
    worst = losses[losses > -np.log(RULED_OUT)]
    return len(worst), float(worst.sum() / losses.sum()) if len(worst) else 0.0


def _wrong_answers(count: int) -> str:
    return f"{count:,} wrong {'answer' if count == 1 else 'answers'}"


def _on_cause(tested: Tested) -> str:
    if tested.trainer.recipe.settings.mistake == "no_scaling":
        return "Without scaling, the full network’s layers get larger inputs than they ever did in training."
    if not tested.data.classes:
        return "The full network only approximates the mean when an activation function comes after a mask."
    sure, share = _sure_and_wrong(tested)
    sentences = []
    if sure:
        sentences.append(
            f"The full network is sure of {_wrong_answers(sure)}, making {percent(share, 0)} of its loss."
        )
    geometric = tested.loss("geometric")
    if abs(geometric - tested.loss("full")) < abs(geometric - tested.loss("monte_carlo")):
        sentences.append(
            f"{'It' if sure else 'The full network'} acts like the {sampling.called(tested.trainer)}’ "
            f"geometric mean (loss {printed(geometric)}), which the surest of them can sway without limit. "
            "In their ordinary mean, a few that doubt a wrong answer are enough to keep its loss small."
        )
    return " ".join(sentences)


def _on_doubt(tested: Tested) -> str:
    if not tested.data.classes:
        return ""
    right = tested.outputs("full").argmax(axis=-1) == tested.data.test_y
    rise = tested.losses("monte_carlo") - tested.losses("full")
    return "It adds doubt to answers that were right." if rise[right].sum() > rise[~right].sum() else ""
