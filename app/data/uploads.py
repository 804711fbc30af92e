"""The `uploads` table. `data` is a packed Sheet, and `preview` says how it is read.

Neither changes while a run uses it. An upload that is deleted while other people's runs use it only loses its
owner, and stays for their sake.
"""

import json
import re
import sqlite3
import time
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from ...core.specs import SettingError
from ..caller import PRESENTER, is_student
from ..errors import Refusal
from ..quotas import Limits
from ..store import Reader, Store
from .sheet import Options, Sheet

SELECT = "SELECT id, owner, name, created, preview FROM uploads"
# An id is 16 random characters, so it stands in a recipe or a request only as its data set.
RUNS_USING = "SELECT owner FROM runs WHERE instr(recipe, {id})"
EXPERIMENTS_USING = "SELECT owner FROM experiments WHERE instr(request, {id}) AND status = 'running'"
UNUSED = f"NOT EXISTS ({RUNS_USING} UNION ALL {EXPERIMENTS_USING})".format(id="uploads.id")
PRESENT = f"(owner IS NOT NULL OR NOT {UNUSED})"
PURGE = f"DELETE FROM uploads WHERE NOT {PRESENT}"
# Two previews that agree in these describe the same data.
ESSENTIAL = ("target", "task", "features", "rows", "classes", "target_range", "inputs", "filled")
STALE_SECONDS = 24 * 3600  # after which a student's unused upload may make way for another
STALE = f"SELECT id FROM uploads WHERE owner != ? AND created < ? AND {UNUSED} ORDER BY created LIMIT 1"


@dataclass(frozen=True)
class Upload:
    id: str
    owner: str  # empty once it is deleted
    name: str
    created: float
    preview: dict[str, Any]

    def facts(self) -> dict[str, Any]:
        return {"id": self.id, "name": self.name, "created": self.created, **self.preview}


def _stale() -> list[object]:
    return [PRESENTER, time.time() - STALE_SECONDS]


def missing() -> Refusal:
    return Refusal(404, "There is no upload with this id. It may have been deleted.")


def same_data(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Of two previews with the same id."""
    options = [Options(**preview.get("options", {})) for preview in (one, other)]
    return options[0] == options[1] and all(one[name] == other[name] for name in ESSENTIAL)


def _upload(row: sqlite3.Row) -> Upload:
    return Upload(row["id"], row["owner"] or "", row["name"], row["created"], json.loads(row["preview"]))


class Uploads:
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits

    def get(self, id: str) -> Upload:
        for row in self._store.read(f"{SELECT} WHERE id = ? AND {PRESENT}", [id]):
            return _upload(row)
        raise missing()

    def of(self, owner: str) -> list[Upload]:
        rows = self._store.read(f"{SELECT} WHERE owner = ? ORDER BY created DESC", [owner])
        return [_upload(row) for row in rows]

    def run_owners(self, id: str) -> list[str]:
        """The owner of each run that uses it."""
        return [row[0] for row in self._store.read(RUNS_USING.format(id="?"), [id])]

    def name_for_copy(self, upload: Upload) -> str:
        stem = re.sub(r" \(\d+\)$", "", upload.name)[:90]
        taken = {
            row[0] for row in self._store.read("SELECT name FROM uploads WHERE owner = ?", [upload.owner])
        }
        return next(name for number in count(2) if (name := f"{stem} ({number})") not in taken)

    def preview(self, id: str) -> dict[str, Any] | None:
        return preview_of(self._store, id)

    def check_room(self, owner: str) -> None:
        stored = self._store.read("SELECT count(*) FROM uploads WHERE owner = ?", [owner])[0][0]
        self._limits.of(owner).check_uploads(stored)
        self._limits.check_storage(owner, self._store.bytes_used())
        if is_student(owner) and self._class_is_full() and not self._store.read(STALE, _stale()):
            raise Refusal(429, "The class has as many uploads as it may. Delete one, or use built-in data.")

    def _class_is_full(self) -> bool:
        stored: int = self._store.read("SELECT count(*) FROM uploads WHERE owner != ?", [PRESENTER])[0][0]
        return stored >= self._limits.class_uploads

    async def add(self, upload: Upload, packed: bytes | None = None, *, copy_of: str | None = None) -> None:
        """Store a packed sheet, or a copy of another upload's."""

        def insert(connection: sqlite3.Connection) -> None:
            self.check_room(upload.owner)  # here no other write can come between
            if is_student(upload.owner) and self._class_is_full():
                connection.execute(f"DELETE FROM uploads WHERE id IN ({STALE})", _stale())
            connection.execute(PURGE)
            row = [upload.id, upload.owner, upload.name, upload.created, json.dumps(upload.preview)]
            if packed is not None:
                connection.execute("INSERT INTO uploads VALUES (?, ?, ?, ?, ?, ?)", [*row, packed])
            else:
                copy = "INSERT INTO uploads SELECT ?, ?, ?, ?, ?, data FROM uploads WHERE id = ?"
                connection.execute(copy, [*row, copy_of])

        await self._store.write(insert)

    async def rename(self, id: str, name: str) -> None:
        await self._store.execute("UPDATE uploads SET name = ? WHERE id = ?", [name, id])

    async def revise(self, upload: Upload, preview: dict[str, Any], packed: bytes | None) -> bool:
        """Store a new preview, and sheet. False if that would change the data of a run."""
        is_same = same_data(preview, upload.preview)

        def update(connection: sqlite3.Connection) -> bool:
            if self.get(upload.id).preview != upload.preview:
                raise Refusal(409, "This data was changed elsewhere at the same moment. Try again.")
            sql = f"UPDATE uploads SET preview = ?, data = coalesce(?, data) WHERE id = ? AND (? OR {UNUSED})"
            return bool(connection.execute(sql, [json.dumps(preview), packed, upload.id, is_same]).rowcount)

        return await self._store.write(update)

    async def delete(self, id: str, caller: str) -> None:
        """Refuses while the caller's own runs or experiments use it."""

        def disown(connection: sqlite3.Connection) -> None:
            runs = self.run_owners(id).count(caller)
            experiments = [row[0] for row in connection.execute(EXPERIMENTS_USING.format(id="?"), [id])]
            if runs or caller in experiments:
                users = "a run" if runs == 1 else f"{runs} runs" if runs else "an unfinished experiment"
                cure = f"Delete {'them' if runs > 1 else 'that'} first"
                raise Refusal(
                    409, f"This data is used by {users} of yours. {cure}{', under “Your runs”' * bool(runs)}."
                )
            connection.execute("UPDATE uploads SET owner = NULL WHERE id = ?", [id])
            connection.execute(PURGE)

        await self._store.remove(disown)

    async def delete_if_unused(self, id: str) -> bool:
        return bool(await self._store.execute(f"DELETE FROM uploads WHERE id = ? AND {UNUSED}", [id]))


def preview_of(reader: Reader, id: str) -> dict[str, Any] | None:
    rows = reader.read(f"SELECT preview FROM uploads WHERE id = ? AND {PRESENT}", [id])
    return next((json.loads(preview) for (preview,) in rows), None)


def name_of(reader: Reader, id: str) -> str | None:
    return next((name for (name,) in reader.read("SELECT name FROM uploads WHERE id = ?", [id])), None)


def whole(reader: Reader, id: str) -> tuple[str, dict[str, Any], bytes] | None:
    """Its name, preview and packed sheet, for an export. The file itself stays behind."""
    for name, preview in reader.read("SELECT name, preview FROM uploads WHERE id = ?", [id]):
        return name, json.loads(preview), replace(sheet_of(reader, id), source=None).pack()
    return None


def sheet_of(reader: Reader, id: str) -> Sheet:
    for (packed,) in reader.read("SELECT data FROM uploads WHERE id = ?", [id]):
        return Sheet.unpack(packed)
    raise SettingError("dataset", "has been deleted")
