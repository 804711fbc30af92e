"""The `uploads` table. `data` is a packed Sheet, which never changes; `preview` says how it is read."""

import json
import sqlite3
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from app.data.sheet import Sheet
from app.database import FILE_NAME, Database, read_elsewhere
from app.errors import Refusal
from app.limits import PRESENTER, Limits
from core.settings import SettingError

SELECT = "SELECT id, owner, name, created, preview FROM uploads"
# An id is 16 random characters, so it stands in a recipe or a request only as its data set.
RUNS_USING = "SELECT id FROM runs WHERE instr(recipe, {id})"
EXPERIMENTS_USING = "SELECT id FROM experiments WHERE instr(request, {id}) AND status = 'running'"
UNUSED = f"NOT EXISTS ({RUNS_USING} UNION ALL {EXPERIMENTS_USING})".format(id="uploads.id")
STALE_SECONDS = 24 * 3600  # after which a student's unused upload may make way for another


@dataclass(frozen=True)
class Upload:
    id: str
    owner: str
    name: str
    created: float
    preview: dict[str, Any]


def _upload(row: sqlite3.Row) -> Upload:
    return Upload(row["id"], row["owner"], row["name"], row["created"], json.loads(row["preview"]))


class Uploads:
    def __init__(self, database: Database, limits: Limits) -> None:
        self._database = database
        self._limits = limits

    def get(self, id: str) -> Upload:
        for row in self._database.read(f"{SELECT} WHERE id = ?", [id]):
            return _upload(row)
        raise Refusal(404, "There is no upload with this id. It may have been deleted.")

    def of(self, owner: str) -> list[Upload]:
        rows = self._database.read(f"{SELECT} WHERE owner = ? ORDER BY created DESC", [owner])
        return [_upload(row) for row in rows]

    def runs_using(self, id: str) -> list[str]:
        return [row[0] for row in self._database.read(RUNS_USING.format(id="?"), [id])]

    def check_room(self, owner: str) -> None:
        most = self._limits.of(owner).uploads
        if self._database.read("SELECT count(*) FROM uploads WHERE owner = ?", [owner])[0][0] >= most:
            raise Refusal(429, f"You can keep {most:,} uploads. Delete one to make room.")

    async def add(self, upload: Upload, packed: bytes | None = None, *, copy_of: str | None = None) -> None:
        """Store a packed sheet, or a copy of another upload's."""

        def insert(connection: sqlite3.Connection) -> None:
            self.check_room(upload.owner)  # here no other write can come between
            if upload.owner != PRESENTER:
                self._make_room_in_class(connection)
            row = [upload.id, upload.owner, upload.name, upload.created, json.dumps(upload.preview)]
            if packed is not None:
                connection.execute("INSERT INTO uploads VALUES (?, ?, ?, ?, ?, ?)", [*row, packed])
            else:
                copy = "INSERT INTO uploads SELECT ?, ?, ?, ?, ?, data FROM uploads WHERE id = ?"
                connection.execute(copy, [*row, copy_of])

        await self._database.write(insert)

    def _make_room_in_class(self, connection: sqlite3.Connection) -> None:
        (count,) = connection.execute("SELECT count(*) FROM uploads WHERE owner != ?", [PRESENTER]).fetchone()
        stale = (
            f"SELECT id FROM uploads WHERE owner != ? AND created < ? AND {UNUSED} ORDER BY created LIMIT 1"
        )
        evict = f"DELETE FROM uploads WHERE id IN ({stale})", [PRESENTER, time.time() - STALE_SECONDS]
        if count >= self._limits.class_uploads and not connection.execute(*evict).rowcount:
            raise Refusal(429, "The class has as many uploads as it may. Delete one, or use built-in data.")

    async def rename(self, id: str, name: str) -> None:
        await self._database.execute("UPDATE uploads SET name = ? WHERE id = ?", [name, id])

    async def reread_if_unused(self, id: str, preview: dict[str, Any]) -> bool:
        update = f"UPDATE uploads SET preview = ? WHERE id = ? AND {UNUSED}"
        return bool(await self._database.execute(update, [json.dumps(preview), id]))

    async def delete_if_unused(self, id: str) -> bool:
        return bool(await self._database.execute(f"DELETE FROM uploads WHERE id = ? AND {UNUSED}", [id]))


def preview_in(folder: Path, id: str) -> dict[str, Any] | None:
    """For any process, with or without a server."""
    if not id.isascii() or not (folder / FILE_NAME).exists():
        return None
    rows = read_elsewhere(folder, "SELECT preview FROM uploads WHERE id = ?", [id])
    return next((json.loads(preview) for (preview,) in rows), None)


def sheet_in(folder: Path, id: str) -> Sheet:
    for (packed,) in read_elsewhere(folder, "SELECT data FROM uploads WHERE id = ?", [id]):
        return Sheet.unpack(packed)
    raise SettingError("dataset", "has been deleted")
