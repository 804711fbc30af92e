"""The SQLite file that holds everything. One thread writes; any thread or worker process may read."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, TypeVar

import filelock

from app.errors import Refusal

T = TypeVar("T")

FILE_NAME = "dropout-lab.sqlite"
FORMAT = 1
TABLES = """
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE presenters (digest TEXT PRIMARY KEY);
CREATE TABLE runs (
    id TEXT PRIMARY KEY, owner TEXT NOT NULL, key_digest TEXT NOT NULL, created REAL NOT NULL,
    preset TEXT, inputs INTEGER NOT NULL, outputs INTEGER NOT NULL,
    name TEXT, recipe TEXT NOT NULL, speed REAL, paused INTEGER NOT NULL,
    step INTEGER NOT NULL, diverged INTEGER NOT NULL
);
CREATE TABLE points (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, step INTEGER NOT NULL, scores BLOB NOT NULL,
    PRIMARY KEY (run, step)
) WITHOUT ROWID;
CREATE TABLE checkpoints (
    run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, step INTEGER NOT NULL, state BLOB NOT NULL,
    PRIMARY KEY (run, step)
);
CREATE TABLE uploads (id TEXT PRIMARY KEY, owner TEXT, name TEXT, created REAL, preview TEXT, data BLOB);
CREATE TABLE experiments (
    id TEXT PRIMARY KEY, owner TEXT, name TEXT, created REAL, status TEXT, request TEXT, result TEXT
);
"""
DISK_FULL = "The data folder's disk is full or can't be written to. Free some space and try again."


class FolderError(Exception):
    """The data folder can't be used; the message tells the user why."""


class Database:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            with ExitStack() as stack:
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(filelock.FileLock(folder / "server.lock", timeout=0, thread_local=False))
                self._writer = stack.enter_context(closing(self._connect()))
                self._prepare()
                self._reader = stack.enter_context(closing(self._connect()))
                self._thread = stack.enter_context(ThreadPoolExecutor(1, "database"))
                self._open = stack.pop_all()
        except filelock.Timeout:
            raise FolderError(
                f"Another Dropout Lab is using {folder}. Stop it, or choose another folder with --data-dir."
            ) from None
        except (OSError, sqlite3.Error) as error:
            raise FolderError(
                f"Can't use {self.path}: {error}. Choose another folder with --data-dir."
            ) from None
        self._reading = threading.Lock()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        return connection

    def _prepare(self) -> None:
        (found,) = self._writer.execute("PRAGMA user_version").fetchone()
        if found > FORMAT:
            raise FolderError(
                f"{self.path} was written by a newer Dropout Lab (format {found}; this one reads {FORMAT}). "
                "Upgrade, or choose another folder with --data-dir."
            )
        # With WAL, NORMAL commits survive a killed process; a power cut may lose the last few, but no more.
        self._writer.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
            "PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 16000000;"
        )
        if not found:
            self._writer.executescript(f"BEGIN; {TABLES} PRAGMA user_version = {FORMAT}; COMMIT;")

    def read(self, sql: str, values: Sequence[object] = ()) -> list[sqlite3.Row]:
        """Never waits for the writer, so small reads may be made on the event loop."""
        with self._reading:
            return self._reader.execute(sql, values).fetchall()

    async def write(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Do `work` as one transaction, in order of asking. A full disk is a 507 and changes nothing."""
        return await asyncio.wrap_future(self._thread.submit(self._transact, work))

    async def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        """Write with one statement, and return the number of rows it changed."""
        return await self.write(lambda connection: connection.execute(sql, values).rowcount)

    def _transact(self, work: Callable[[sqlite3.Connection], T]) -> T:
        try:
            with self._writer:
                return work(self._writer)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise Refusal(507, DISK_FULL) from error
            raise

    def note(self, name: str) -> str | None:
        """A single named value."""
        return next((row[0] for row in self.read("SELECT value FROM notes WHERE name = ?", [name])), None)

    async def set_note(self, name: str, value: str) -> None:
        await self.execute("REPLACE INTO notes VALUES (?, ?)", [name, value])

    def bytes_used(self) -> int:
        sql = "SELECT (page_count - freelist_count) * page_size"
        return int(self.read(f"{sql} FROM pragma_page_count, pragma_freelist_count, pragma_page_size")[0][0])

    def close(self) -> None:
        self._open.close()


def read_elsewhere(folder: Path, sql: str, values: Sequence[object] = ()) -> list[Any]:
    """Read from a worker process."""
    with closing(sqlite3.connect(f"{(folder / FILE_NAME).resolve().as_uri()}?mode=ro", uri=True)) as reader:
        return reader.execute(sql, values).fetchall()
