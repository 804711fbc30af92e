"""Which column of a sheet is the target and which are the features, and the preview that says so."""

from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Literal

import numpy as np

from ...core.data import splits
from ...core.data.tables import Table
from ..errors import Refusal
from . import giveaways, guess, limits
from .sheet import ROW_NUMBERS, Field, Sheet, numbered

Task = Literal["classes", "regression"]


@dataclass(frozen=True)
class Reading:
    target: str
    task: Task
    features: tuple[str, ...]

    @classmethod
    def of(cls, preview: dict[str, Any]) -> "Reading":
        return cls(preview["target"], preview["task"], tuple(preview["features"]))

    def table(self, sheet: Sheet) -> Table:
        """Stored runs rely on this giving the same table in every release."""
        columns = {field.name: field.column for field in sheet.fields}
        labelled = ~np.isnan(columns[self.target].values)
        target, *features = (
            replace(columns[name], values=columns[name].values[labelled])
            for name in (self.target, *self.features)
        )
        if self.task == "regression":
            return Table(tuple(features), replace(target, values=target.values.astype(np.float64)))
        classes = numbered(target)
        return Table(tuple(features), replace(classes, levels=target.levels or classes.levels))


def choose(
    sheet: Sheet,
    target: str | None = None,
    task: Task | None = None,
    features: list[str] | None = None,
    ticks: dict[str, bool] | None = None,
) -> Reading:
    """The reading asked for, with whatever is left open chosen from the data.

    Where `features` is left open, `ticks` overrules the choice for single columns.
    """
    goal = named(sheet, target, "target") if target else guess.target(sheet)[0]
    task = _task(goal, task)
    others = [field for field in sheet.fields if field is not goal]
    if features is None:
        chosen = [
            field for field in others if field.usable and (ticks or {}).get(field.name, not field.ignored)
        ]
        chosen = chosen or [field for field in others if not field.ignored]
        chosen = chosen or [field for field in others if field.ignored == ROW_NUMBERS][:1]  # x = 1, 2, 3, …
    else:
        asked = [named(sheet, name, "features") for name in dict.fromkeys(features)]
        if unfit := next((field for field in asked if field is goal or not field.usable), None):
            why = "the target" if unfit is goal else unfit.ignored
            raise Refusal(422, f"“{unfit.name}” ({why}) cannot be a feature. Leave it out.", "features")
        chosen = [field for field in others if field in asked]
    if not chosen:
        left_out = ", ".join(f"“{field.name}” ({field.ignored or 'not chosen'})" for field in others[:5])
        raise Refusal(
            422,
            f"No column is left to learn from: {left_out}. A feature must hold numbers or a category.",
            "features",
        )
    return Reading(goal.name, task, tuple(field.name for field in chosen))


def named(sheet: Sheet, name: str, role: str) -> Field:
    if found := sheet.by_name.get(name.strip()) or sheet.by_name.get(name.strip().casefold()):
        return found
    names = [field.name for field in sheet.fields]
    close = get_close_matches(name[:100], names, n=1)
    cure = f"Did you mean “{close[0]}”?" if close else f"The columns are {_listed(names)}."
    raise Refusal(422, f"There is no column “{name[:100]}”. {cure}", role)


def _listed(names: list[str], most: int = 20) -> str:
    return ", ".join(f"“{name}”" for name in names[:most]) + (" and more" if names[most:] else "")


def _task(goal: Field, asked: Task | None) -> Task:
    name = f"The target “{goal.name}”"
    if goal.ignored == "constant":
        raise Refusal(
            422,
            f"{name} has only one class, “{goal.examples[0]}”, so there is nothing to learn. "
            "Choose another column as the target, or add rows of another class.",
            "target",
        )
    if not goal.usable:
        raise Refusal(
            422,
            f"{name} cannot be learned ({goal.ignored}). "
            f"Choose a column of numbers, or one with up to {limits.MAX_LEVELS} classes.",
            "target",
        )
    if goal.column.levels:
        if asked == "regression":
            raise Refusal(422, f"{name} holds text, and a regression needs numbers. Choose classes.", "task")
        return "classes"
    known = goal.column.values[~np.isnan(goal.column.values)]
    found = np.unique(known)
    most = min(limits.MAX_LEVELS, len(known) // 2)
    if asked == "classes" and len(found) > most:
        raise Refusal(
            422,
            f"{name} has {len(found):,} different values, and this table allows {most} classes. "
            "Choose regression, which predicts a number.",
            "task",
        )
    return asked or ("classes" if guess.holds_classes(goal) else "regression")


def preview(sheet: Sheet, reading: Reading) -> dict[str, Any]:
    """What was understood of the table. Refuses a reading that is too small or too large to train on."""
    table = reading.table(sheet)
    goal, rows, inputs = table.target, len(table.target.values), len(table.inputs)
    if rows < limits.MIN_ROWS:
        raise Refusal(
            422,
            f"Only {rows} rows have a value for “{goal.name}”, and at least {limits.MIN_ROWS} are needed. "
            "Choose another column as the target.",
            "target",
        )
    if inputs > (most := min(limits.MAX_INPUTS, limits.MAX_INPUT_CELLS // rows)):
        raise Refusal(
            413,
            f"The network would need {inputs:,} inputs, as each value of a category gets its own. With "
            f"{rows:,} rows the limit is {most:,}. Remove rows, or columns with many different values.",
            "features",
        )
    unlabelled = len(sheet.fields[0].column.values) - rows
    notes = list(sheet.notes)
    if unlabelled:
        notes.append(f"Rows with no value for “{goal.name}” are left out: {unlabelled:,}.")
    used = {reading.target, *reading.features}
    notes += [f"{field.name}: {note}" for field in sheet.fields if field.name in used for note in field.notes]
    gaps = {column.name: int(np.isnan(column.values).sum()) for column in table.features}
    counts = np.bincount(goal.values.astype(np.int64)).tolist() if goal.levels else []
    if lone := [level for level, count in zip(goal.levels, counts, strict=True) if count == 1]:
        notes.append(
            f"These classes have one row each, so may be misspelt: {', '.join(f'“{each}”' for each in lone)}."
        )
    leaks = giveaways.find(table)
    if leaks:
        which = f"Each of {_listed(leaks, 5)}" if leaks[1:] else _listed(leaks)
        cure = "Leave out any column that is a copy of the answer, or would not be known beforehand."
        notes.insert(0, f"{which} is enough by itself to predict “{goal.name}”. {cure}")
    spread = {"min": goal.values.min(), "mean": goal.values.mean(), "max": goal.values.max()}
    return {
        "rows": rows,
        "train_rows": rows - splits.test_size(rows),
        "test_rows": splits.test_size(rows),
        "unlabelled_rows": unlabelled,
        "target": reading.target,
        "task": reading.task,
        "classes": dict(zip(goal.levels, counts, strict=True)),
        "target_range": None if goal.levels else {name: float(value) for name, value in spread.items()},
        "features": list(reading.features),
        "inputs": inputs,
        "ignored": {
            field.name: field.ignored or "not chosen" for field in sheet.fields if field.name not in used
        },
        "missing": sum(gaps.values()),
        "filled": {name: count for name, count in gaps.items() if count},
        "columns": [_described(field, field.name in leaks, bool(sheet.source)) for field in sheet.fields],
        "notes": notes,
        "options": vars(sheet.options),
    }


def _described(field: Field, gives_away: bool, has_source: bool) -> dict[str, Any]:
    return {
        "name": field.name,
        "kind": field.kind,
        "examples": field.examples,
        "missing": field.missing,
        "other_kind": field.other_kind if has_source else None,
        "gives_away": gives_away,
    }
