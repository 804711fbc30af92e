"""The average of many thinned networks, taken one network at a time so that memory stays small."""

from typing import Self

import numpy as np

from ..arrays import Floats
from ..losses import Loss
from ..parameters import Parameters
from ..results import Finding
from ..training.trainer import Trainer
from . import sampling
from .passes import Thinned

NOTHING_DROPPED = Finding(
    headline="Nothing to average.", detail="At keep 1 nothing is dropped, so there is only the full network."
)


class Average:
    """Running means, over thinned networks, of their answers to the inputs `x`."""

    def __init__(self, params: Parameters, loss: Loss, x: Floats) -> None:
        self._thinned, self._loss = Thinned(params, x), loss
        self._sums = np.zeros((4, params.architecture.widths[-1], len(x)))  # a long last axis is quicker
        self._weight = 0.0

    @classmethod
    def of_draws(cls, trainer: Trainer, x: Floats, count: int) -> Self:
        """Monte Carlo dropout, over `count` random masks."""
        average = cls(trainer.params.network(0), trainer.data.loss, x)
        for gates in sampling.sub_networks(trainer, count):
            average.add(gates)
        return average

    def add(self, gates: list[Floats], weight: float = 1.0) -> Floats:
        """Take in one more network. Returns its own predictions, (examples, outputs)."""
        outputs = self._thinned.outputs(gates)
        predictions = self._loss.predict(outputs.astype(np.float64)).T  # a tiny probability must not become 0
        votes = predictions == predictions.max(axis=0)
        for total, term in zip(self._sums, (outputs.T, predictions, predictions**2, votes), strict=True):
            total += weight * term
        self._weight += weight
        return predictions.T

    def _means(self) -> Floats:
        return self._sums.mT / self._weight

    def geometric(self) -> Floats:
        return self._loss.predict(self._means()[0])

    def arithmetic(self) -> Floats:
        mean: Floats = self._means()[1]
        return mean

    def spread(self) -> Floats:
        """The standard deviation of a regression's answers, (examples,)."""
        _, mean, mean_square, _ = self._means()[..., 0]
        spread: Floats = np.sqrt(np.maximum(mean_square - mean**2, 0))
        return spread

    def votes(self) -> Floats:
        """The share of networks that choose each class, (examples, classes)."""
        votes: Floats = self._means()[3]
        return votes

    def outvoted(self) -> Floats:
        """The share of networks that don't choose the most chosen class, (examples,)."""
        share: Floats = np.maximum(1 - self.votes().max(axis=-1), 0)
        return share
