"""Monte Carlo dropout (Gal and Ghahramani, 2016): masks stay on at test time, and many answers are averaged.

Here are its answers to the test examples, beside those of the full network and the twin.
"""

from functools import cached_property

import numpy as np

from .. import network
from ..arrays import Floats
from ..losses import log_softmax
from ..names import names, twin_is_plain
from ..results import Finding
from ..training.trainer import Trainer
from . import sampling
from .average import NOTHING_DROPPED, Average
from .baseline import baseline
from .evidence import Evidence

NETWORKS = ("full", "monte_carlo", "twin")


def unmasked(trainer: Trainer, x: Floats) -> dict[str, Floats]:
    """The outputs of the full network and of the twin."""
    full, twin, *_ = network.outputs(trainer.params, x).astype(np.float64)
    return {"full": full, "twin": twin}


def predictions(trainer: Trainer, x: Floats, average: Average) -> dict[str, Floats]:
    """Of each of NETWORKS, given the `average` at the same inputs."""
    found = {name: trainer.data.loss.predict(outputs) for name, outputs in unmasked(trainer, x).items()}
    return found | {"monte_carlo": average.arithmetic()}


def the_twin(trainer: Trainer) -> str:
    """In words, with what sets it apart if that is more than having no dropout."""
    phrase = names(trainer.recipe)["twin"].phrase
    is_apart = phrase.startswith("with") and not twin_is_plain(trainer.recipe)
    return f"the twin {phrase}" if is_apart else "the twin"


def printed(loss: float) -> str:
    """Three significant digits, as the page has them."""
    return np.format_float_positional(loss, precision=3, unique=False, fractional=False, trim="-")


class Tested:
    """The three NETWORKS on the test examples. The many passes are made only once they are needed."""

    def __init__(self, trainer: Trainer, count: int | None = None) -> None:
        self.trainer, self.data = trainer, sampling.examples_for(trainer)
        self.count = sampling.networks_to_average(trainer, len(self.data.test_x), count)
        self._unmasked = unmasked(trainer, self.data.test_x)

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.trainer, self.data, "dropout", "twin")

    @cached_property
    def average(self) -> Average:
        return Average.of_draws(self.trainer, self.data.test_x, self.count)

    def objection(self) -> Finding | None:
        """What to say in place of a finding, if there can be none."""
        drops = min(self.trainer.recipe.at(self.trainer.step).layer_keeps) < 1
        return self.evidence.objection() or (None if drops else NOTHING_DROPPED)

    def objection_unless_learned(self) -> Finding | None:
        """A mean that only guesses is unsure of everything, and so is well calibrated for no good reason."""
        if objection := self.objection():
            return objection
        if self.evidence.beats_guessing(self.outputs("monte_carlo")):
            return None
        detail = f"Monte Carlo’s test error is not clearly below that of {baseline(self.data).label}."
        return Finding(headline="Too little learned to tell.", detail=detail)

    def outputs(self, name: str) -> Floats:
        """Of one of NETWORKS or of the `geometric` mean. For classes, their softmax is the prediction."""
        if name in self._unmasked:
            return self._unmasked[name]
        mean = self.average.geometric() if name == "geometric" else self.average.arithmetic()
        return np.log(np.maximum(mean, np.finfo(float).tiny)) if self.data.classes else mean

    def losses(self, name: str) -> Floats:
        """Each test example's own. Their mean is the test loss."""
        outputs, labels = self.outputs(name), self.data.test_y
        losses: Floats
        if self.data.classes:
            losses = -log_softmax(outputs)[np.arange(len(labels)), labels]
        else:
            losses = np.square(outputs[:, 0] - labels)
        return losses

    def loss(self, name: str) -> float:
        return float(self.losses(name).mean())
