"""The rows of a worksheet in an Excel or OpenDocument workbook."""

import io
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

import python_calamine as calamine

from ...errors import Refusal
from ...quotas import MB
from .. import limits
from .cells import Row

ZIP = b"PK\x03\x04"
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")


class Worksheet(NamedTuple):
    rows: Iterator[Row]
    name: str
    names: tuple[str, ...]  # of all in the workbook


def read(content: bytes, name: str | None) -> Worksheet:
    """The worksheet of this name, or else the first that has enough rows."""
    try:
        if content.startswith(ZIP):
            _check_archive(zipfile.ZipFile(io.BytesIO(content)))
        with calamine.load_workbook(io.BytesIO(content)) as book:
            names = tuple(
                each.name
                for each in book.sheets_metadata
                if (each.typ, each.visible)
                == (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
            )
            if name and name not in names:
                listed = ", ".join(f"“{each}”" for each in names)
                raise Refusal(422, f"There is no worksheet “{name}”. The workbook has {listed}.", "worksheet")
            for each in [name] if name else [*names, *names[:1]]:
                sheet = book.get_sheet_by_name(each, load_merged_cells=False)
                if (sheet.height - 1) * sheet.width > limits.MAX_CELLS:
                    raise _too_many_cells()
                if sheet.height >= limits.MIN_ROWS and sheet.width > 1:
                    break
    except calamine.PasswordError as error:
        raise Refusal(422, "This workbook has a password. Save a copy without one.") from error
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        if "limit" in str(error):
            raise _too_many_cells() from error
        problem = "This is an archive, a document or a damaged workbook, not a table."
        raise Refusal(422, f"{problem} Unpack it, or save the table as CSV.") from error
    if not names or not sheet.height:
        raise Refusal(422, "The worksheet is empty.", "worksheet")
    return Worksheet((list(map(_text, row)) for row in sheet.iter_rows()), sheet.name, names)


def _too_many_cells() -> Refusal:
    return limits.too_large(f"{limits.MAX_CELLS:,} cells, counting the empty ones up to the farthest value")


def _check_archive(archive: zipfile.ZipFile) -> None:
    if "run.json" in archive.namelist():
        raise Refusal(422, "This is an exported run, not a table. Open it under “Your runs”.")
    if sum(member.file_size for member in archive.infolist()) > limits.MAX_UNPACKED_BYTES:
        raise limits.too_large(f"{limits.MAX_UNPACKED_BYTES // MB} MB once it is unpacked")


def _text(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value).replace("\0", "")
