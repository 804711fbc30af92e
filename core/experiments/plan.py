"""An experiment as data: the conditions to compare, and the networks that each one trains."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from ..settings import Settings

WITH, WITHOUT = "dropout", "no dropout"


@dataclass(frozen=True)
class Trial:
    """One network to train."""

    settings: Settings
    bootstrap: int | None = None  # its place in a bag, which gives it its own sample, weights and batches
    early_stopping: bool = False  # hold out some training examples, and keep the weights best on them
    curve: bool = False  # note the test error along the way, for display only
    draw: int | None = None  # a seed for all but the data: its weights, batches, masks and folds
    fold: int | None = None  # the part of the training examples that it is scored on, and not trained on
    model: Literal["network", "linear", "baseline"] = "network"  # the others are fitted in one go

    @property
    def seed(self) -> int:
        return self.settings.seed if self.draw is None else self.draw

    def with_seed(self, seed: int) -> "Trial":
        if self.draw is not None:
            return replace(self, draw=seed)
        return replace(self, settings=_seeded(self.settings, seed))

    @property
    def unlike_a_run(self) -> str | None:
        """Why no live run trains this very network, if none does."""
        if self.bootstrap is not None:
            return "It can't be opened in the Lab: a bag is several networks, and a live run shows one."
        if self.early_stopping:
            return "It can't be opened in the Lab: early stopping sets some training examples aside."
        if self.fold is not None:
            return "It can't be opened in the Lab: cross-validation trains a network for each fold."
        if self.model != "network":
            return "It can't be opened in the Lab, as it is not a network."
        if self.seed != self.settings.seed:
            return "It can't be opened in the Lab: its weights and its test rows come from different seeds."
        return None


@lru_cache(maxsize=2048)  # new settings are checked afresh, which is slow
def _seeded(settings: Settings, seed: int) -> Settings:
    return replace(settings, seed=seed)


@dataclass(frozen=True, eq=False)
class Condition:
    """One thing to measure, once for each seed: a network, or a bag of them that answer together."""

    series: str
    x: float | str
    label: str
    networks: tuple[Trial, ...]

    def trials(self, seed: int) -> list[Trial]:
        return [trial.with_seed(seed) for trial in self.networks]


class Contrast(NamedTuple):
    """Comparisons that one sentence reports: "Compared with {baseline}, test error is lower {phrase}"."""

    baseline: str
    phrase: str  # {} stands for a list of the names in `pairs`
    pairs: dict[str, tuple[Condition, Condition]]  # name: (condition, its baseline)
    word: str = "and"  # before the last name of a list


class Design(NamedTuple):
    conditions: list[Condition]
    contrasts: list[Contrast]
    notes: tuple[str, ...] = ()

    @property
    def networks(self) -> list[Trial]:
        """What each seed trains. Bags share their members."""
        trials = (trial for each in self.conditions for trial in each.networks)
        return list(dict.fromkeys(trial for trial in trials if trial.model == "network"))

    @property
    def yardsticks(self) -> list[Trial]:
        """The linear model and the baseline. Nothing in them is random, so they are fitted once."""
        return [trial for each in self.conditions for trial in each.networks if trial.model != "network"]


@dataclass(frozen=True, eq=False)
class Plan:
    name: str
    given: Settings
    settings: Settings  # the same, made fit to compare; the design's notes say how
    seeds: tuple[int, ...]
    values: tuple[float, ...]
    design: Design
    shape: tuple[int, int]  # the data's inputs and outputs
    examples: int  # in the largest training set
    data_title: str  # what people call the data

    @cached_property
    def trials(self) -> list[Trial]:
        """Every network once, seed by seed."""
        networks = self.design.networks
        return [trial.with_seed(seed) for seed in self.seeds for trial in networks] + self.design.yardsticks

    @property
    def regression(self) -> bool:
        return self.shape[1] == 1
