"""Dropout against a twin that is stopped at its best, on the `sensors` data, over several seeds.

The twin's step is chosen on the test set, which real training cannot look at. That flatters the twin, so
where dropout still wins, it has beaten more than real early stopping could offer.
"""

from functools import cache

import numpy as np

from .. import network, presets
from ..arrays import Floats
from ..data.generated import generate
from ..experiments import paired
from ..recipe import Recipe
from ..results import Finding, Result, about, percent
from ..training import metrics
from ..training.batches import Member
from ..training.trainer import Trainer
from . import evidence

SEEDS = 10


class Stopping(Result):
    """Test errors, one for each seed from 0."""

    dropout: list[float] = about("At the last step.")
    twin: list[float] = about("At the last step.")
    stopped: list[float] = about("The twin's, where its test loss was lowest.")
    luckiest: list[float] = about("The twin's lowest at any point on its curve.")
    wins: int = about("Seeds in which dropout's is below `stopped`.")
    verdict: paired.Verdict = about("Dropout's against `stopped`, by a paired t test.")
    finding: Finding


@cache
def compare() -> Stopping:
    recipes = [Recipe(presets.resolve({"seed": seed}, "sensors")) for seed in range(SEEDS)]
    sets = [generate(recipe.settings) for recipe in recipes]
    runs = list(zip(recipes, sets, strict=True))
    trainer = Trainer(
        [Member(each.networks[name], data) for name in ("dropout", "twin") for each, data in runs]
    )
    twins, curves, last = range(SEEDS, 2 * SEEDS), [], recipes[0].last_step
    while trainer.step < last:
        trainer.advance(metrics.next_point(trainer) - trainer.step)
        curves.append(_tested(trainer, twins))
    losses, errors = np.array(curves).T  # each (seeds, points)
    own, stopped = _tested(trainer, range(SEEDS))[:, 1], errors[range(SEEDS), losses.argmin(axis=1)]
    wins = int((own < stopped).sum())
    return Stopping(
        dropout=own.tolist(),
        twin=errors[:, -1].tolist(),
        stopped=stopped.tolist(),
        luckiest=errors.min(axis=1).tolist(),
        wins=wins,
        verdict=evidence.compare(own, stopped),
        finding=Finding(
            headline=f"Dropout beats the stopped twin in {wins} of {SEEDS} seeds.",
            detail=f"Mean test error is {percent(own.mean())} against {percent(stopped.mean())}.",
        ),
    )


def _tested(trainer: Trainer, places: range) -> Floats:
    """The test loss and error of these members, each on its own data: (members, 2)."""
    found = []
    for place in places:
        data = trainer.members[place].data
        outputs = network.outputs(trainer.params.network(place), data.test_x)[0]
        found.append(
            [data.loss.value(outputs, data.loss.targets(data.test_y)), data.loss.error(outputs, data.test_y)]
        )
    return np.array(found)
