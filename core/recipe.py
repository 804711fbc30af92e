"""Settings, plus the changes made to them along the way: all that decides how a network trains."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import Any, Self
from urllib.parse import urlencode

from .settings import LIVE, NO_DROPOUT, SPECS, Settings
from .specs import SettingError, Spec, as_text, unknown_setting

MOST_CHANGES = 500
CHANGE_STEP = Spec("Step", "The first step to use the new values.", (1, 10_000_001), whole=True)


@dataclass(frozen=True)
class Change:
    """New values of live settings. `step` is the first to use them."""

    step: int
    values: Mapping[str, Any] = field(hash=False)

    @classmethod
    def checked(cls, step: object, given: Mapping[str, Any]) -> Self:
        step = CHANGE_STEP.checked("changes.step", step)
        for name in given.keys() - LIVE:
            raise not_live(name)
        return cls(step, {name: SPECS[name].checked(name, given[name]) for name in LIVE if name in given})


def not_live(name: str, also_known: tuple[str, ...] = ()) -> SettingError:
    if name in SPECS:
        return SettingError(name, f"can't change during a run; {', '.join(LIVE)} can")
    return unknown_setting(name, LIVE + also_known)


@dataclass(frozen=True)
class Recipe:
    settings: Settings
    changes: tuple[Change, ...] = ()  # in order of step

    def __post_init__(self) -> None:
        if len(self.changes) > MOST_CHANGES:
            raise SettingError("changes", f"must be at most {MOST_CHANGES} in one run")
        _periods(self)  # raises on a value or an order that is not allowed

    def __getstate__(self) -> dict[str, Any]:
        """What is pickled: not the cached properties."""
        return {"settings": self.settings, "changes": self.changes}

    @classmethod
    def of(cls, settings: Settings, changes: list[dict[str, Any]]) -> Self:
        """With changes as JSON has them, such as {"step": 500, "keep": 0.8}."""
        given = [dict(each) for each in changes]
        return cls(settings, tuple(Change.checked(each.pop("step", None), each) for each in given))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls.of(Settings(**stored["initial_settings"]), stored["changes"])

    def to_json(self) -> dict[str, Any]:
        changes = [{"step": change.step, **change.values} for change in self.changes]
        return {"initial_settings": dict(vars(self.settings)), "changes": changes}

    def to_query(self) -> str:
        """The part of an address that makes this run again. Only the default data's defaults are left out."""
        given, default = vars(self.settings), vars(Settings())
        if given["dataset"] == default["dataset"]:
            given = {name: value for name, value in given.items() if value != default[name] or name == "seed"}
        query = {name: as_text(value) for name, value in given.items()}
        if self.changes:
            query["changes"] = json.dumps(self.to_json()["changes"], separators=(",", ":"))
        return urlencode(query, safe=",:")

    def at(self, step: int) -> Settings:
        """The settings that `step` uses."""
        return self._periods[self._period_of(step)][1]

    def spans(self, first: int, last: int) -> Iterator[tuple[int, int, Settings]]:
        """Steps `first` to `last`, cut wherever a setting changes, as (first, last, settings)."""
        periods = self._periods
        for i in range(self._period_of(first), self._period_of(last) + 1):
            start, settings = periods[i]
            end = periods[i + 1][0] - 1 if i + 1 < len(periods) else last
            if max(start, first) <= min(end, last):
                yield max(start, first), min(end, last), settings

    @cached_property
    def last_step(self) -> int:
        """Where the run finishes, unless it is changed again."""
        last = self.settings.steps
        for change in self.changes:
            if "steps" in change.values and change.step <= last + 1:
                last = max(change.values["steps"], change.step - 1)
        return last

    def up_to(self, step: int) -> "Recipe":
        """Without the changes that the first `step` steps don't depend on."""
        return Recipe(self.settings, tuple(change for change in self.changes if change.step <= step))

    def forked_at(self, step: int) -> "Recipe":
        """The past up to `step`, and of the future only the length."""
        lengths = (
            Change(each.step, {"steps": each.values["steps"]})
            for each in self.changes
            if each.step > step and "steps" in each.values
        )
        return Recipe(self.settings, (*self.up_to(step).changes, *lengths))

    def changed_after(self, step: int, given: Mapping[str, Any]) -> "Recipe":
        """With new values for all steps after `step`: changes still to come to those settings are dropped."""
        asked, past = Change.checked(step + 1, given).values, self.up_to(step)
        if asked.get("steps", step + 1) <= step and asked["steps"] != self.last_step:
            raise SettingError("steps", f"must be more than the {step:,} already done")
        to_come = {
            step + 1: {name: value for name, value in asked.items() if value != getattr(past.at(step), name)}
        }
        for change in self.changes[len(past.changes) :]:
            kept = {name: value for name, value in change.values.items() if name not in asked}
            to_come[change.step] = to_come.get(change.step, {}) | kept
        return Recipe(self.settings, (*past.changes, *(Change(*each) for each in to_come.items() if each[1])))

    @cached_property
    def networks(self) -> Mapping[str, "Recipe"]:
        """What a run trains: itself, its twin and, beside a mistake, the correct network."""
        return _networks(self)

    @cached_property
    def _periods(self) -> list[tuple[int, Settings]]:
        return _periods(self)

    def _period_of(self, step: int) -> int:
        return max(0, bisect_right(self._periods, step, key=itemgetter(0)) - 1)


# Cached by value too, as equal recipes keep arriving from other processes.
@lru_cache(maxsize=1024)
def _periods(recipe: Recipe) -> list[tuple[int, Settings]]:
    """The settings from step 1 and from each change on."""
    periods = [(1, recipe.settings)]
    for change in recipe.changes:
        if change.step < periods[-1][0]:
            raise SettingError("changes", "must be in order of step, counting from 1")
        periods.append((change.step, replace(periods[-1][1], **change.values)))
    return periods


@lru_cache(maxsize=512)
def _networks(recipe: Recipe) -> dict[str, Recipe]:
    twins_changes = tuple(
        Change(each.step, {name: value for name, value in each.values.items() if name not in NO_DROPOUT})
        for each in recipe.changes
    )
    networks = {"dropout": recipe, "twin": Recipe(recipe.settings.twin(), twins_changes)}
    if recipe.settings.mistake:
        networks["correct"] = Recipe(replace(recipe.settings, mistake=None, rival=None), recipe.changes)
    return networks
