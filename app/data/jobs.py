"""The work on an upload that is done in a worker process."""

from pathlib import Path
from typing import Any

from app.data import reading, uploads
from app.data.reading import Task


def parse(content: bytes, target: str | None, task: Task | None) -> tuple[dict[str, Any], bytes]:
    """A file's preview, and its packed sheet."""
    from app.data import csv_file  # only the worker that parses a file pays for DuckDB

    sheet = csv_file.read(content)
    return reading.preview(sheet, reading.choose(sheet, target, task)), sheet.pack()


def reread(
    folder: Path, id: str, target: str, task: Task | None, features: list[str] | None
) -> dict[str, Any]:
    sheet = uploads.sheet_in(folder, id)
    return reading.preview(sheet, reading.choose(sheet, target, task, features))
