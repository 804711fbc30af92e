"""Whether dropout helped, or beat its rival, in words that need no glossary."""

import math
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from .. import network
from ..arrays import Floats
from ..data.dataset import Dataset
from ..experiments.paired import Verdict as Comparison
from ..names import capitalised, names, twin_is_plain
from ..recipe import Recipe
from ..results import Finding, Result, about, percent
from ..training.metrics import SCORES, SERIES, TRAIN_EXAMPLES, Point, test_time_outputs
from ..training.trainer import Trainer
from .baseline import (
    NEAR_BASELINE,
    WILD,
    Baseline,
    ByClass,
    baseline,
    class_sizes,
    constant_outputs,
    is_unbalanced,
    quoted,
)

_TWIN = 1  # its place in a run's stack
FEWEST_TESTED = 10  # examples; a standard error from fewer means nothing
NOTICEABLE = 0.005  # a regression whose error is this much above its twin's gets an explanation
SHRUNK = 0.95  # answers count as shrunk if their spread is below this share of the twin's

ON_MISTAKE = {"lower": "The mistake does better", "unclear": "No clear damage", "higher": "The mistake hurts"}


class TwinsBest(Result):
    """The twin where its test loss has been lowest so far."""

    step: int
    loss: float
    error: float


class Verdict(Finding):
    step: int
    test_error: Comparison | None = about(
        "The run's against its twin's or, beside a mistake, the correct network's. "
        "Null before the first step, and where training diverged."
    )
    twins_best: TwinsBest | None
    baseline: Baseline
    balanced_error: dict[str, float] | None = about(
        "Each network's mean test error over the classes. Null unless they are unbalanced, by three to one."
    )


def compare(first: float, second: float, data: Dataset) -> Comparison:
    """Two test errors differ clearly if they are over two standard errors apart.

    They are taken as independent, which is cautious: both come from the same test examples.
    """
    variance = sum(error * (1 - error) if data.classes else 2 * error**2 for error in (first, second))
    tested = len(data.test_x)
    if tested < FEWEST_TESTED or not abs(first - second) > 2 * math.sqrt(variance / tested):
        return "unclear"
    return "lower" if first < second else "higher"


def twins_best(points: Iterable[Point], so_far: TwinsBest | None = None) -> TwinsBest | None:
    for step, values in points:
        loss, error = (float(values[_TWIN, SERIES.index(name)]) for name in ("test_loss", "test_error"))
        if so_far is None or loss < so_far.loss:
            so_far = TwinsBest(step=step, loss=loss, error=error)
    return so_far


class _Tested(NamedTuple):
    """How a network, or the baseline, did on the test set."""

    error: float
    by_class: ByClass | None  # where classes are unbalanced

    def beats_by_class(self, other: "_Tested") -> bool:
        return bool(self.by_class and other.by_class and self.by_class.clearly_beats(other.by_class))

    def beats(self, other: "_Tested", data: Dataset) -> bool:
        return compare(self.error, other.error, data) == "lower" or self.beats_by_class(other)

    def is_near(self, guess: "_Tested") -> bool:
        """Whether it is hardly better than the baseline by either measure."""
        pairs = [(self.error, guess.error)]
        if self.by_class and guess.by_class:
            pairs.append((self.by_class.balanced_error, guess.by_class.balanced_error))
        return all(ours >= NEAR_BASELINE * theirs for ours, theirs in pairs)


def judge(trainer: Trainer, scores: Floats, best: TwinsBest | None, diverged: bool = False) -> Verdict:
    """`scores` are the run's after `trainer.step`, and `diverged` says that it could go no further."""
    data, step, settings = trainer.data, trainer.step, trainer.recipe.at(trainer.step)
    base, by_class = baseline(data), _by_class(trainer)
    errors = [*map(float, scores[:, SCORES.index("test_error")]), base.error]
    own, *_, rival, guess = (_Tested(*each) for each in zip_longest(errors, by_class))
    balanced = {
        name: each.balanced_error for name, each in zip(trainer.recipe.networks, by_class, strict=False)
    }

    def verdict(headline: str, *sentences: str, comparison: Comparison | None = None) -> Verdict:
        return Verdict(
            headline=headline,
            detail=" ".join(filter(None, sentences)),
            step=step,
            test_error=comparison,
            twins_best=best,
            baseline=base,
            balanced_error=balanced or None,
        )

    if diverged:
        return verdict("No result.", "Training broke down, so these errors say nothing about dropout.")
    if not step:
        return verdict("Nothing learned yet.", "The networks start from the same weights.")
    # Wild answers mean a breakdown only if dropout is not their cause. So they must come from a network
    # that has no dropout or, if the run has no such network, from both.
    is_plain = twin_is_plain(trainer.recipe)
    witnesses = [rival] if is_plain or settings.mistake else [own, rival]
    if not any(each.error <= WILD * max(1, guess.error) for each in witnesses):
        where = f"Even {_phrases(trainer.recipe)[1]}" if len(witnesses) == 1 else "In both networks"
        return verdict(
            "No result.",
            f"{where}, answers are far worse than {base.label}. "
            "Look for a learning rate that is too high, or a wild value in the data.",
        )

    if settings.mistake:
        same = settings.mistake == "swapped_keep" and set(settings.layer_keeps) <= {0.5, 1}
        remark = "At keep 0.5, keep and drop are the same number." * same
    else:
        remark = _on_stopping_early(own, rival, best, trainer) if best and best.step < step else ""
    shrinks = is_plain and not (data.classes or settings.mistake) and own.error > rival.error + NOTICEABLE
    return verdict(
        _headline(own, rival, guess, trainer),
        _figures(own, rival, guess, base.label, trainer),
        _on_rare_class(own, rival, data, _phrases(trainer.recipe)[0]),
        (shrinks and _on_shrinking(trainer)) or remark,
        comparison=compare(own.error, rival.error, data),
    )


def _by_class(trainer: Trainer) -> list[ByClass]:
    """For each network and then the baseline, if classes are unbalanced."""
    data = trainer.data
    if not is_unbalanced(data):
        return []
    outputs = [*test_time_outputs(trainer, data.test_x), constant_outputs(data)]
    return [ByClass.of(each, data.test_y) for each in outputs]


def _headline(own: _Tested, rival: _Tested, guess: _Tested, trainer: Trainer) -> str:
    data, so_far = trainer.data, " so far" * (trainer.step < trainer.recipe.last_step)
    if len(data.test_x) < FEWEST_TESTED:
        return f"Too few test examples to judge: {len(data.test_x)}."
    if not (own.beats(guess, data) or rival.beats(guess, data)):
        if own.is_near(guess) and rival.is_near(guess):
            return "Neither network has learned yet." if so_far else "Neither network learned."
        return f"Neither clearly beats guessing{so_far}."
    says = _outcomes(trainer.recipe)
    comparison = compare(own.error, rival.error, data)
    if comparison == "unclear" and (own.beats_by_class(rival) or rival.beats_by_class(own)):
        return f"{says['lower' if own.beats_by_class(rival) else 'higher']} in balanced error{so_far}."
    return f"{says[comparison]}{so_far}."


def _outcomes(recipe: Recipe) -> dict[str, str]:
    """A headline for each comparison. The method helps or hurts only where the twin lacks nothing else."""
    if recipe.settings.mistake:
        return ON_MISTAKE
    own, twin = (names(recipe)[network].short for network in ("dropout", "twin"))
    lower, higher = f"{own} beats {twin}", f"{twin} beats {own}"
    if twin_is_plain(recipe):
        lower, higher = f"{own} helps", f"{own} hurts"
    return {"lower": capitalised(lower), "unclear": "No clear difference", "higher": capitalised(higher)}


def _phrases(recipe: Recipe) -> tuple[str, str]:
    """For the run, and for the network that it is held against."""
    called = names(recipe)
    return called["dropout"].phrase, called.get("correct", called["twin"]).phrase


def _figures(own: _Tested, rival: _Tested, guess: _Tested, guessing: str, trainer: Trainer) -> str:
    ours, theirs, baselines = (percent(each.error) for each in (own, rival, guess))
    with_ours, with_theirs = _phrases(trainer.recipe)
    measure = "Wrong answers" if trainer.data.classes else "Unexplained variance"
    opening, against = f"{measure} on unseen data: {ours} {with_ours}", f"{theirs} {with_theirs}"
    if not own.is_near(guess):
        how = "guessing" if own.beats(guess, trainer.data) else guessing
        return f"{opening}, {against}, {baselines} by {how}."
    gain = "little" if own.error < guess.error and ours != baselines else "no"
    return f"{opening}, {gain} better than {guessing} ({baselines}); {against}."


def _on_stopping_early(own: _Tested, twin: _Tested, best: TwinsBest, trainer: Trainer) -> str:
    """What the twin had at its best, where that beats its present self or still loses to the run."""
    against_own = compare(best.error, own.error, trainer.data)
    if against_own != "higher" and compare(best.error, twin.error, trainer.data) != "lower":
        return ""
    stopping = f"Stopping early {names(trainer.recipe)['twin'].phrase}"
    figure = f"({percent(best.error)} at step {best.step:,}, ★)"
    if against_own == "higher":
        return f"{stopping} falls short {figure}, even with that step picked in hindsight."
    does = "does better" if against_own == "lower" else "does as well"
    return f"{stopping} {does} {figure}, but that step is picked in hindsight."


def _on_rare_class(own: _Tested, rival: _Tested, data: Dataset, phrase: str) -> str:
    if not (own.by_class and rival.by_class):
        return ""
    ours, theirs, tested = own.by_class, rival.by_class, own.by_class.tested
    rarest = min(np.flatnonzero(tested), key=class_sizes(data).__getitem__)
    if np.count_nonzero(tested) == 1:
        return f"Every test example is {quoted(data.classes[rarest])}, so the other classes go untested."
    found = [tested[rarest] - each.wrong[rarest] for each in (ours, theirs)]
    name = quoted(data.classes[rarest])
    return (
        f"{capitalised(phrase)} it finds {found[0]:,} of the {tested[rarest]:,} rare {name} examples, "
        f"against {found[1]:,}. Balanced error, which counts each class equally, is "
        f"{percent(ours.balanced_error)} against {percent(theirs.balanced_error)}."
    )


def _on_shrinking(trainer: Trainer) -> str:
    """Why a regression's answers lie too near the mean, if they do.

    On the last layer dropout is a ridge penalty. Before a hidden layer it does more: the activation turns
    the masks' noise into signal, which the weights count on and which is gone at test time.
    """
    data = trainer.data
    x, y = data.train_x[:TRAIN_EXAMPLES], data.train_y[:TRAIN_EXAMPLES]
    answers = network.outputs(trainer.params, x)[..., 0]
    own, twins = (float(answers[i].std()) for i in (0, _TWIN))
    too_timid = np.mean((y - y.mean()) * answers[0]) > own**2 / SHRUNK  # stretched, they would fit better
    if not (too_timid and own < SHRUNK * twins):
        return ""
    deep = min(trainer.recipe.at(trainer.step).layer_keeps[:-1]) < 1
    cause = "its noise penalises large weights" + " and enlarges answers only in training" * deep
    method = capitalised(names(trainer.recipe)["dropout"].short)
    shrinks = f"{method} shrinks its answers {percent(1 - own / twins, 0)} towards the mean"
    return f"{shrinks}, because {cause}. Try a higher keep."
