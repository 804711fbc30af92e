"""Settings, plus the changes made to them along the way: all that decides how a network trains."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from core.settings import SettingError, Settings

CHANGEABLE = ("keep", "input_keep", "learning_rate", "steps")


@dataclass(frozen=True)
class Change:
    """New values from `step` on: that step is the first to use them. None leaves a setting as it is."""

    step: int
    keep: float | tuple[float, ...] | None = None
    input_keep: float | None = None
    learning_rate: float | None = None
    steps: int | None = None  # logged because the cosine schedule depends on it

    @property
    def values(self) -> dict[str, Any]:
        return {name: value for name in CHANGEABLE if (value := getattr(self, name)) is not None}


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    changes: tuple[Change, ...] = ()  # in order of step

    @cached_property
    def _eras(self) -> list[tuple[int, Settings]]:
        eras = [(1, self.settings)]
        for change in self.changes:
            if change.step < eras[-1][0]:
                raise SettingError("changes", "must be in order of step, counting from 1")
            eras.append((change.step, replace(eras[-1][1], **change.values)))
        return eras

    def at(self, step: int) -> Settings:
        """The settings that `step` uses."""
        return next((settings for start, settings in reversed(self._eras) if start <= step), self.settings)

    def spans(self, first: int, last: int) -> Iterator[tuple[int, int, Settings]]:
        """Steps `first` to `last`, cut wherever a setting changes, as (first, last, settings)."""
        ends = [start - 1 for start, _ in self._eras[1:]] + [last]
        for (start, settings), end in zip(self._eras, ends, strict=True):
            if max(start, first) <= min(end, last):
                yield max(start, first), min(end, last), settings

    def changed(self, change: Change) -> "Recipe":
        """This recipe with one more change, merged into any other at the same step."""
        same = next((old.values for old in self.changes if old.step == change.step), {})
        others = [old for old in self.changes if old.step != change.step]
        changes = sorted([*others, Change(change.step, **same | change.values)], key=lambda each: each.step)
        recipe = Recipe(self.settings, tuple(changes))
        recipe.at(change.step)  # raises on a value that is not allowed
        return recipe

    def networks(self) -> dict[str, "Recipe"]:
        """What a run trains: itself, its twin without dropout and, beside a mistake, the correct network."""
        correct = replace(self.settings, mistake=None)
        twin = Recipe(
            replace(correct, keep=1.0, input_keep=1.0),
            tuple(replace(change, keep=None, input_keep=None) for change in self.changes),
        )
        networks = {"dropout": self, "twin": twin}
        if self.settings.mistake:
            networks["correct"] = Recipe(correct, self.changes)
        return networks
