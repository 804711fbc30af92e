"""A run as one zip file: its description, curves, some checkpoints and any uploaded data.

Masks need no room in it, as they follow from the settings. A file that comes in may hold anything.
"""

import io
import json
import re
import zipfile
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import orjson

from app.data import limits, reading
from app.data.sheet import Sheet
from app.database import read_elsewhere
from app.encoding import to_json
from app.errors import Refusal
from app.limits import MB
from app.runs import recipes, wishes
from app.runs.history import History, Spacing, replay, state_of
from app.runs.store import Rows
from app.runs.wishes import Wish
from core.metrics import SERIES
from core.presets import PRESETS
from core.settings import SettingError
from core.trainer import LARGEST_SQUARED_LENGTH

FORMAT = 1
OLDER_CHECKPOINT_BYTES = 1 * MB
MOST_POINTS = 10_000
EXPANSION = 4  # a file may unpack to this many times the limit on its size


@dataclass(frozen=True)
class Upload:
    id: str
    name: str
    preview: dict[str, Any]
    sheet: bytes


@dataclass(frozen=True)
class Archive:
    wish: Wish
    step: int
    diverged: bool
    points: Rows
    checkpoints: Rows
    upload: Upload | None


def pack(history: History, described: dict[str, Any], every: int) -> bytes:
    """`described` is the run's JSON, and `every` the spacing of its checkpoints."""
    folder, bounds = history.library.folder, [history.run_id, history.step]
    grid = Spacing(every, OLDER_CHECKPOINT_BYTES // history.state_bytes).grid(history.step)
    older = "SELECT step, state FROM checkpoints WHERE run = ? AND step < ? AND step % ? = 0"
    checkpoints = [*read_elsewhere(folder, older, [*bounds, grid]), (history.step, state_of(replay(history)))]
    points = read_elsewhere(
        folder, "SELECT step, scores FROM points WHERE run = ? AND step <= ? ORDER BY step", bounds
    )
    about = {name: described[name] for name in ("name", "preset", "step", "initial_settings", "changes")}
    about |= {
        "format": FORMAT,
        "speed": described["settings"]["speed"],
        "points": [step for step, _ in points],
    }
    about["diverged"] = described["status"] == "diverged"
    members = {f"checkpoints/{step}": state for step, state in checkpoints}
    members["curves"] = b"".join(scores for _, scores in points)
    sql = "SELECT name, preview, data FROM uploads WHERE id = ?"
    for name, preview, sheet in read_elsewhere(folder, sql, [history.recipe.settings.dataset]):
        about["upload"] = {"name": name, "reading": vars(reading.Reading.of(json.loads(preview)))}
        members["upload.npz"] = sheet
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("run.json", json.dumps(about))
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def unpack(content: bytes, limit: int) -> Archive:
    try:
        with _open(content, limit) as file:
            return _read(file, limit)
    except (Refusal, SettingError):
        raise
    except Exception as error:  # zipfile, json and NumPy have many ways to fail on a damaged file
        raise damaged() from error


def damaged() -> Refusal:
    return Refusal(422, "This is not a run exported from Dropout Lab, or the file is damaged.")


def _require(condition: object) -> None:
    if not condition:
        raise damaged()


def _open(content: bytes, limit: int) -> zipfile.ZipFile:
    file = zipfile.ZipFile(io.BytesIO(content))
    if sum(member.file_size for member in file.infolist()) > EXPANSION * limit:
        raise Refusal(413, f"The file unpacks to more than {EXPANSION * limit // MB:,} MB.")
    _require(
        all(each.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in file.infolist())
    )
    return file


def _member(file: zipfile.ZipFile, name: str) -> bytes:
    """Reading just the stated size bounds the memory taken by a member that lies about it."""
    with file.open(name) as member:
        return member.read(file.getinfo(name).file_size + 1)


def _read(file: zipfile.ZipFile, limit: int) -> Archive:
    about = json.loads(_member(file, "run.json"))
    if about["format"] > FORMAT:
        raise Refusal(422, "This run was exported by a newer Dropout Lab. Upgrade to open it.")
    recipe, step, at = recipes.from_dict(about), about["step"], about["points"]
    _require(type(step) is int and 0 <= step <= recipes.last_step(recipe))
    _require(
        len(at) <= MOST_POINTS
        and at == sorted({each for each in at if type(each) is int and 0 < each <= step})
    )
    shape = len(at), len(recipes.network_names(recipe)) * len(SERIES)
    curves = np.frombuffer(_member(file, "curves"), "<f8").reshape(shape)
    _require(np.all((curves >= 0) & np.isfinite(curves)))
    names = [name for name in file.namelist() if name.startswith("checkpoints/")]
    checkpoints = [(int(name.removeprefix("checkpoints/")), _member(file, name)) for name in names]
    _require(max(each for each, _ in checkpoints) == step and min(each for each, _ in checkpoints) >= 0)
    controls = wishes.controls({"name": about["name"], "speed": about["speed"], "paused": True})
    return Archive(
        Wish(recipe, about["preset"] if about["preset"] in PRESETS else None, controls),
        step,
        bool(about["diverged"]),
        [(each, scores.tobytes()) for each, scores in zip(at, curves, strict=True)],
        checkpoints,
        _upload(file, about["upload"], recipe.settings.dataset, limit) if "upload" in about else None,
    )


def _upload(file: zipfile.ZipFile, about: dict[str, Any], upload_id: str, limit: int) -> Upload:
    """The preview is worked out again, by the code that checks any upload."""
    packed = _member(file, "upload.npz")
    _open(packed, limit).close()
    sheet = Sheet.unpack(packed)
    for field in sheet.fields:
        values, levels = field.column.values, field.column.levels
        _require(values.ndim == 1 and len(values) == len(sheet.fields[0].column.values) <= limits.MAX_ROWS)
        _require(len(levels) <= limits.MAX_LEVELS and not np.isinf(values).any())
        _require(not levels or np.isin(values[~np.isnan(values)], range(len(levels))).all())
    preview = reading.preview(sheet, reading.choose(sheet, **about["reading"]))
    _require(re.fullmatch("[0-9a-f]{16}", upload_id))
    return Upload(upload_id, about["name"], orjson.loads(to_json(preview)), packed)


def check_checkpoints(archive: Archive, history: History) -> None:
    """They can be judged only once the data, and so the network's shape, is known."""
    for _, state in archive.checkpoints:
        _require(len(state) == history.state_bytes)
        arrays = np.frombuffer(state, "<f4").reshape(history.state_shape)
        _require(np.isfinite(arrays).all())
        _require(all(np.square(each, dtype=np.float64).sum() < LARGEST_SQUARED_LENGTH for each in arrays[:2]))


def on_dataset(archive: Archive, dataset: str) -> Archive:
    recipe = archive.wish.recipe
    recipe = replace(recipe, settings=replace(recipe.settings, dataset=dataset))
    return replace(archive, wish=replace(archive.wish, recipe=recipe))
