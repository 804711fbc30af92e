"""What an analysis looks at: its random masks, its test examples, and how many passes it can afford."""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset
from ..randomness import Purpose, Stream
from ..specs import SettingError
from ..training import masks
from ..training.trainer import Trainer

EXAMPLES = 2000
NETWORKS = 200  # thinned ones in an average
WORK = 60_000_000_000  # multiplications in one analysis
PASS_WORK = 2_000_000_000  # in one pass over its examples
EXTRA_WORK = 4  # a count that is asked for may cost this many times a usual analysis
WEIGHT_MASK_WORK = 60  # drawing one mask for DropConnect costs as much as this many examples


class Topic(IntEnum):
    ENSEMBLE = 0
    ABLATION = 1
    SCALING = 2
    PREDICTIONS = 3
    FOLDS = 4
    VARIANCE = 5


def stream(trainer: Trainer, topic: Topic, *more: int) -> Stream:
    """The same numbers at every step, so that when a result changes, it is the network that has changed."""
    return Stream(trainer.recipe.settings.seed, Purpose.ANALYSIS, topic, *more)


def sub_networks(trainer: Trainer, count: int, source: Stream | None = None) -> Iterator[list[Floats]]:
    """The gates of `count` thinned networks, drawn as training draws them.

    Without a `source` they are the ensemble's, so every panel that averages gets the same ones. A larger
    count begins with the same networks as a smaller one.
    """
    settings, source = trainer.recipe.at(trainer.step), source or stream(trainer, Topic.ENSEMBLE)
    for _ in range(count):
        yield masks.fresh_gates(settings, trainer.params.architecture, source)


def called(trainer: Trainer) -> str:
    """What those networks are called. Gaussian dropout adds noise, and thins nothing."""
    return "noisy networks" if trainer.recipe.settings.method == "gaussian" else "thinned networks"


def examples_for(trainer: Trainer, most: int = EXAMPLES) -> Dataset:
    """The run's data, with its test set thinned evenly if that, or the network, is large.

    Examples are taken in order of label, so each class keeps its share. In their own order labels may
    alternate, and every second example would be one class alone.
    """
    data = trainer.data
    count = min(most, max(200, PASS_WORK // trainer.params.architecture.size))
    if len(data.test_x) <= count:
        return data
    by_label = np.argsort(data.test_y, kind="stable")
    chosen = np.sort(by_label[np.linspace(0, len(by_label) - 1, count).astype(int)])
    return replace(data, test_x=data.test_x[chosen], test_y=data.test_y[chosen])


def check_example(data: Dataset, example: int) -> None:
    if not 0 <= example < len(data.test_x):
        raise SettingError("example", f"must be from 0 to {len(data.test_x) - 1:,}, the last test example")


def affordable_passes(trainer: Trainer, examples: int) -> int:
    """How many whole forward passes over so many examples come to WORK."""
    return max(1, WORK // (trainer.params.architecture.size * examples))


def networks_to_average(trainer: Trainer, examples: int, asked: int | None = None) -> int:
    """As many as were asked for; by default NETWORKS, or fewer of a large network."""
    affordable = affordable_passes(
        trainer, examples + WEIGHT_MASK_WORK * masks.on_weights(trainer.recipe.settings)
    )
    if asked and asked > EXTRA_WORK * affordable:
        raise SettingError("count", f"must be at most {EXTRA_WORK * affordable:,} for a network this large")
    return asked or min(NETWORKS, affordable)
