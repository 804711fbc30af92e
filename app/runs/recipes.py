"""Recipes to and from JSON, and what follows from one."""

from functools import cache
from typing import Any

from core.presets import unknown_setting
from core.recipe import CHANGEABLE, Change, Recipe
from core.settings import SPECS, SettingError, Settings, Spec

MOST_CHANGES = 500
MOST_STEPS = int(SPECS["steps"].high or 0)
CHANGE_STEP = Spec("Step", "The first step to use the new values.", 1, MOST_STEPS + 1, whole=True)


def to_dict(recipe: Recipe) -> dict[str, Any]:
    changes = [{"step": change.step, **change.values} for change in recipe.changes]
    return {"initial_settings": vars(recipe.settings), "changes": changes}


def from_dict(stored: dict[str, Any]) -> Recipe:
    return with_changes(Settings(**stored["initial_settings"]), stored["changes"])


def with_changes(settings: Settings, changes: object) -> Recipe:
    """Checks `changes`, which may be anything that a user sent."""
    if not isinstance(changes, list) or not all(isinstance(each, dict) for each in changes):
        raise SettingError("changes", 'must be a list such as [{"step": 500, "keep": 0.8}]')
    if len(changes) > MOST_CHANGES:
        raise SettingError("changes", f"must be at most {MOST_CHANGES} in one run")
    for each in changes:
        CHANGE_STEP.check("changes.step", each.get("step"))
    recipe = Recipe(settings, tuple(change(each["step"], _without_step(each)) for each in changes))
    recipe.at(1)  # raises on a value or an order that is not allowed
    return recipe


def _without_step(given: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name != "step"}


def change(step: int, given: dict[str, Any]) -> Change:
    for name, value in given.items():
        if name in SPECS and name not in CHANGEABLE:
            raise SettingError(name, f"can't change during a run; {', '.join(CHANGEABLE)} can")
        if name not in CHANGEABLE:
            raise unknown_setting(name, list(CHANGEABLE))
        if not isinstance(value, list):
            SPECS[name].check(name, value)
    values: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in given.items()
    }
    return Change(step, **values)


def changed_after(recipe: Recipe, step: int, given: dict[str, Any]) -> Recipe:
    """The recipe with new values for the steps after `step`. Values already in force aren't logged."""
    now = recipe.at(step + 1)
    new = {
        name: value for name, value in change(step + 1, given).values.items() if value != getattr(now, name)
    }
    if not new:
        return recipe
    changed = recipe.changed(Change(step + 1, **new))
    if "steps" in new and new["steps"] <= step:
        raise SettingError("steps", f"must be more than the {step:,} already done")
    if len(changed.changes) > MOST_CHANGES:
        raise SettingError(next(iter(new)), f"can't change again: a run takes at most {MOST_CHANGES} changes")
    return changed


def up_to(recipe: Recipe, step: int) -> Recipe:
    """The recipe without the changes that the first `step` steps don't depend on."""
    return Recipe(recipe.settings, tuple(each for each in recipe.changes if each.step <= step))


def last_step(recipe: Recipe) -> int:
    """Where the run finishes, unless it is changed again."""
    last = recipe.settings.steps
    for each in recipe.changes:
        if each.steps is not None and each.step <= last + 1:
            last = max(each.steps, each.step - 1)
    return last


def network_names(recipe: Recipe) -> tuple[str, ...]:
    return _network_names(recipe.settings.mistake)


@cache  # asked at every frame, and making the twin's settings checks them all again
def _network_names(mistake: str | None) -> tuple[str, ...]:
    return tuple(Recipe(Settings(mistake=mistake)).networks())
