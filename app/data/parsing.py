"""The jobs that read an upload: for the first time, and again with the user's changes."""

from dataclasses import replace
from typing import Any

from ..errors import Refusal
from ..store import Reader
from . import guess, reading, uploads
from .reader import table
from .reading import Task
from .schemas import UploadChange
from .sheet import Options, Sheet


def parse(
    content: bytes, target: str | None, task: Task | None, options: Options
) -> tuple[dict[str, Any], bytes]:
    """A file's preview, and its packed sheet."""
    sheet = table.read(content, options)
    return _preview(sheet, target, task), sheet.pack()


def revise(
    reader: Reader, id: str, old: dict[str, Any], change: UploadChange
) -> tuple[dict[str, Any], bytes | None]:
    """The new preview and, if the file had to be read again, the new packed sheet.

    What the user chose before is kept. Columns are matched by place, as a header or an encoding renames them.
    """
    before = uploads.sheet_of(reader, id)
    if not old.get("file"):  # it came in an export, and a file packed inside that is not trusted
        before = replace(before, source=None)
    sheet = _read_again(before, change)
    same_columns = len(sheet.fields) == len(before.fields) and not change.worksheet
    pairs = zip(before.fields, sheet.fields, strict=True) if same_columns else ()
    names = {was.name: now.name for was, now in pairs}
    ticks = {names[name]: tick for name, tick in _ticks(before, old).items() if name in names}
    kept = None if old.get("guess") and (change.header is not None) else names.get(old["target"])
    target = reading.named(sheet, change.target, "target").name if change.target else kept
    kind = reading.named(before, old["target"], "target").kind
    same_goal = kept and target == kept and reading.named(sheet, kept, "target").kind == kind
    task = change.task or (old["task"] if same_goal else None)
    preview = _preview(sheet, target, task, change.features, ticks)
    if target and not change.target:
        preview["guess"] = old.get("guess") if target == old["target"] else None
    return preview | {"ticks": ticks}, None if sheet is before else sheet.pack()


def _preview(
    sheet: Sheet,
    target: str | None,
    task: Task | None,
    features: list[str] | None = None,
    ticks: dict[str, bool] | None = None,
) -> dict[str, Any]:
    chosen = reading.choose(sheet, target, task, features, ticks)
    file = sheet.source and sheet.source.described()
    return reading.preview(sheet, chosen) | {
        "guess": None if target else guess.target(sheet)[1],
        "file": file,
    }


def _ticks(sheet: Sheet, preview: dict[str, Any]) -> dict[str, bool]:
    """The columns that the user took in or left out. A column keeps its tick while it is the target."""
    ticks = {field.name: field.name in preview["features"] for field in sheet.fields}
    ticks[preview["target"]] = preview.get("ticks", {}).get(preview["target"])
    return {
        field.name: bool(field.ignored) for field in sheet.fields if ticks[field.name] is bool(field.ignored)
    }


def _read_again(sheet: Sheet, change: UploadChange) -> Sheet:
    asked = change.model_dump(include={"header", "decimal", "encoding", "worksheet"}, exclude_none=True)
    if not asked and not change.kinds:
        return sheet
    if not sheet.source:
        raise Refusal(
            409, "The file itself was not kept with this upload. Upload it again to read it another way."
        )
    kinds = dict(sheet.options.kinds)
    for name, kind in (change.kinds or {}).items():
        field = reading.named(sheet, name, "kinds")
        if kind not in (field.kind, field.other_kind):
            raise Refusal(422, f"“{field.name}” cannot be read as a {kind}.", "kinds")
        kinds[str(sheet.fields.index(field))] = kind
    options = Options(**asked) if change.worksheet else replace(sheet.options, kinds=kinds, **asked)
    return table.read(sheet.source.content, options)
