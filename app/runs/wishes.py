"""What a request asks of a run, checked."""

import unicodedata
from dataclasses import dataclass, replace
from typing import Any

from app.runs import recipes
from app.runs.run import Run
from core import presets
from core.recipe import CHANGEABLE, Recipe
from core.settings import SPECS, SettingError, Spec

SPEED = Spec("Speed", "Steps a second; null is flat out.", 0.1, 1_000_000, nullable=True)
LONGEST_NAME = 100
CONTROLS = ("name", "speed", "paused")


@dataclass(frozen=True)
class Wish:
    """A run that is yet to be made."""

    recipe: Recipe
    preset: str | None
    controls: dict[str, Any]  # a value for each of CONTROLS


def new_run(body: dict[str, Any]) -> Wish:
    _refuse_unknown(body, [*SPECS, *CONTROLS, "preset", "changes"])
    preset, dataset = body.get("preset"), body.get("dataset")
    if not isinstance(preset, str | None):
        raise SettingError("preset", f"must be one of {', '.join(presets.PRESETS)}")
    if isinstance(dataset, str) and not dataset.isprintable():
        raise SettingError("dataset", "must be the name of a data set, or the id of an upload")
    settings = presets.resolve({name: body[name] for name in body.keys() & SPECS.keys()}, preset)
    defaults = {"name": None, "speed": presets.PRESETS[preset or "default"].speed, "paused": False}
    return Wish(recipes.with_changes(settings, body.get("changes", [])), preset, defaults | controls(body))


def patched(run: Run, body: dict[str, Any]) -> Run:
    """A copy of the run with the changes that `body` asks for, in force from its next step."""
    _refuse_unknown(body, [*SPECS, *CONTROLS], offered=[*CHANGEABLE, *CONTROLS])
    settings = {name: value for name, value in body.items() if name not in CONTROLS}
    return replace(run, recipe=recipes.changed_after(run.recipe, run.step, settings), **controls(body))


def controls(body: dict[str, Any]) -> dict[str, Any]:
    given = {name: body[name] for name in CONTROLS if name in body}
    SPEED.check("speed", given.get("speed"))
    if not isinstance(given.get("paused", False), bool):
        raise SettingError("paused", "must be true or false")
    if (name := given.get("name")) is not None:
        if not isinstance(name, str) or len(name) > LONGEST_NAME or any(map(_is_unprintable, name)):
            raise SettingError("name", f"must be one line of at most {LONGEST_NAME} characters, or null")
        given["name"] = name.strip() or None
    return given


def _is_unprintable(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cs")  # control codes, and halves of a pair


def _refuse_unknown(body: dict[str, Any], known: list[str], offered: list[str] | None = None) -> None:
    for name in body:
        if name not in known:
            raise presets.unknown_setting(name, offered or known)
