"""Whether a run's figures can carry a conclusion. Every panel's findings pass through here."""

from typing import TypedDict

import numpy as np

from .. import network
from ..arrays import Floats
from ..data.dataset import Dataset
from ..experiments import paired
from ..names import names
from ..results import Finding, OfStep, about, listed
from ..training.metrics import TRAIN_EXAMPLES
from ..training.trainer import Trainer
from . import sampling
from .baseline import WILD, baseline, constant_outputs
from .verdict import FEWEST_TESTED

FOLDS = 5
WILD_CROSS_ENTROPY = 100  # guessing between two classes gives 0.69


class Checked(OfStep):
    breakdown: str | None = about("If the figures mean nothing, why. No finding is then drawn.", None)


class OnTestExamples(Checked):
    examples: int = about("Test examples used: all, or an even sample of a large set.")
    scoring: str = about("Why errors here can differ from those on the curves, if they can.", "")


class _Checked(TypedDict):
    step: int
    mistake: str | None
    breakdown: str | None


class _OnTestExamples(_Checked):
    examples: int
    scoring: str


class Evidence:
    """What the test examples of `data` can say about the networks named; by default, all of the run's."""

    def __init__(self, trainer: Trainer, data: Dataset, *networks: str) -> None:
        self.data, self._trainer = data, trainer
        fold = sampling.stream(trainer, sampling.Topic.FOLDS).permutation(len(data.test_x)) % FOLDS
        members = fold[:, None] == np.unique(fold)
        self._folds = members / members.sum(axis=0)
        self._names = networks or tuple(trainer.recipe.networks)
        self._guess = self.errors(constant_outputs(data))
        self.breakdown = self._breakdown()

    def errors(self, outputs: Floats) -> Floats:
        """Each test example's own error, (..., examples). Their mean is the test error."""
        labels = self.data.test_y
        errors: Floats
        if self.data.classes:
            errors = (outputs.argmax(axis=-1) != labels).astype(float)
        else:
            errors = np.square(outputs[..., 0] - labels, dtype=float) / (float(labels.var()) or 1.0)
        return errors

    def by_fold(self, values: Floats) -> Floats:
        """Means over separate parts of the test examples: (..., examples) becomes (..., FOLDS).

        A difference that rests on a few examples shows in few folds, so `compare` finds it unclear.
        """
        means: Floats = values @ self._folds
        return means

    def compare(self, first: Floats, second: Floats) -> paired.Verdict:
        """Whether one figure is clearly below or above another. Each is given for every test example."""
        return compare(self.by_fold(first), self.by_fold(second))

    def has_learned(self, name: str) -> bool:
        """Worth asking first: a network that gives one answer to everything looks robust and consistent."""
        params = self._trainer.params.network(self._place(name))
        return self.beats_guessing(network.outputs(params, self.data.test_x)[0])

    def beats_guessing(self, outputs: Floats) -> bool:
        """Tested over single examples, since five folds of a small test set would miss even a wide gap."""
        return paired.over_rows(self.errors(outputs) - self._guess).verdict == "lower"

    def objection(self, *learners: str) -> Finding | None:
        """What to say in place of a finding, if there can be none. `learners` must have learned something."""
        if self.breakdown:
            return Finding(headline="No result.", detail=self.breakdown)
        if len(self.data.test_x) < FEWEST_TESTED:
            detail = f"It takes {FEWEST_TESTED}, and this data has {len(self.data.test_x)}."
            return Finding(headline="Too few test examples to tell.", detail=detail)
        if idle := [self.in_words(name) for name in learners if not self.has_learned(name)]:
            detail = f"Test error {listed(idle)} is not clearly below that of {baseline(self.data).label}."
            return Finding(headline="Too little learned to tell.", detail=detail)
        return None

    def in_words(self, name: str) -> str:
        return names(self._trainer.recipe)[name].phrase

    def checked(self) -> _Checked:
        """The fields of `Checked`."""
        mistake = self._trainer.recipe.settings.mistake
        return {"step": self._trainer.step, "mistake": mistake, "breakdown": self.breakdown}

    def fields(self) -> _OnTestExamples:
        """The fields of `OnTestExamples`."""
        used, every = len(self.data.test_x), len(self._trainer.data.test_x)
        scoring = [f"Scored on {used:,} of the {every:,} test examples."] * (used < every)
        if self._trainer.recipe.settings.dropouts[0].drops_at_test():
            scoring.append("This panel tests with dropout off, so the mistake does not show here.")
        return {**self.checked(), "examples": used, "scoring": " ".join(scoring)}

    def _place(self, name: str) -> int:
        return list(self._trainer.recipe.networks).index(name)

    def _as_trained(self, name: str, x: Floats) -> Floats:
        """Outputs with each gate at its mean, which is 1 unless the scaling was left out.

        That mistake gives wild answers at test time although training went well. If they were taken for a
        breakdown, the panels would hide the very damage that they are meant to show.
        """
        trainer, place = self._trainer, self._place(name)
        settings = trainer.members[place].recipe.at(trainer.step)
        means = settings.layer_keeps if settings.mistake == "no_scaling" else ()
        gates = [np.full((1, 1), mean, np.float32) for mean in means]
        outputs: Floats = network.outputs(trainer.params.network(place), x, gates)[0]
        return outputs

    def _breakdown(self) -> str | None:
        data = self.data
        x, targets = data.train_x[:TRAIN_EXAMPLES], data.loss.targets(data.train_y[:TRAIN_EXAMPLES])
        most = WILD_CROSS_ENTROPY if data.classes else WILD
        for name in self._names:
            if not data.loss.value(self._as_trained(name, x), targets) <= most:
                return (
                    f"Training {self.in_words(name)} has broken down, so there is nothing to measure. "
                    "Try a lower learning rate."
                )
        for name in self._names:
            error = self.errors(self._as_trained(name, data.test_x)).mean()
            if not error <= WILD * max(1, self._guess.mean()):
                return (
                    f"Test answers {self.in_words(name)} are far worse than {baseline(data).label}. "
                    "Look for a learning rate that is too high, or a wild value in the data."
                )
        return None


def compare(first: Floats, second: Floats) -> paired.Verdict:
    """A paired t test of two figures, each given for every fold or seed."""
    return paired.estimate((first - second).tolist()).verdict or "unclear"
