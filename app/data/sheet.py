"""An uploaded table with every column typed, and the form in which it is stored."""

import io
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ...core.arrays import Floats
from ...core.data.tables import Column
from ...core.specs import SettingError

FORMAT = 1
ROW_NUMBERS = "row numbers"  # a reason to ignore a column

Kind = Literal["number", "category"]
Mark = Literal[".", ","]
ENCODINGS = {
    "ascii": "ASCII",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 with a BOM",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}


@dataclass(frozen=True)
class Options:
    """What the user has said about a file. The rest is guessed."""

    header: bool | None = None
    decimal: Mark | None = None
    encoding: str | None = None
    worksheet: str | None = None
    kinds: dict[str, Kind] = field(default_factory=dict)  # by the column's place, counted from 0


@dataclass(frozen=True)
class Source:
    """The file, kept so that it can be read another way, and what was assumed in reading it."""

    content: bytes
    header: bool = True
    decimal: Mark | None = None
    encoding: str | None = None
    worksheet: str | None = None
    worksheets: tuple[str, ...] = ()

    def described(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "content"}


@dataclass(frozen=True, eq=False)
class Field:
    column: Column  # all NaN where the field is not usable
    examples: tuple[str, ...]  # its first few different values
    missing: int
    ignored: str | None = None  # why it is no feature unless asked for
    usable: bool = True
    notes: tuple[str, ...] = ()  # what was assumed in reading it
    other_kind: Kind | None = None  # what it could also be read as
    decimal: Mark | None = None  # the mark that was assumed, if its numbers could be read either way

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def kind(self) -> Kind | Literal["unusable"]:
        return "unusable" if not self.usable else "category" if self.column.levels else "number"


@dataclass(frozen=True, eq=False)
class Sheet:
    fields: tuple[Field, ...]
    notes: tuple[str, ...] = ()
    options: Options = field(default_factory=Options)
    source: Source | None = None  # an exported sheet has none

    @cached_property
    def by_name(self) -> dict[str, Field]:
        """Each field is also found under its name in lower case, unless another has exactly that name."""
        return {each.name.casefold(): each for each in self.fields} | {
            each.name: each for each in self.fields
        }

    def pack(self) -> bytes:
        """An .npz file: a JSON description, each column's values, and the source's bytes."""
        described = [
            vars(each) | {"column": {"name": each.name, "levels": each.column.levels}} for each in self.fields
        ]
        about = {"format": FORMAT, "fields": described, "notes": self.notes, "options": vars(self.options)}
        about["source"] = self.source and self.source.described()
        texts = {"about": json.dumps(about).encode(), "source": self.source.content if self.source else b""}
        named: dict[str, Any] = {name: np.frombuffer(text, np.uint8) for name, text in texts.items()}
        file = io.BytesIO()
        np.savez(file, *(each.column.values for each in self.fields), **named)
        return file.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> "Sheet":
        with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
            about = json.loads(arrays["about"].tobytes())
            if about["format"] > FORMAT:
                raise SettingError("dataset", "was saved by a newer Dropout Lab. Upgrade to use it")
            fields = [
                Field(
                    Column(each["column"]["name"], arrays[f"arr_{i}"], tuple(each["column"]["levels"])),
                    *(tuple(each["examples"]), each["missing"], each["ignored"], each["usable"]),
                    *(tuple(each["notes"]), each.get("other_kind"), each.get("decimal")),
                )
                for i, each in enumerate(about["fields"])
            ]
            source = about.get("source") and Source(arrays["source"].tobytes(), **about["source"])
        return cls(tuple(fields), tuple(about["notes"]), Options(**about.get("options", {})), source)


def numbered(column: Column) -> Column:
    """A column of numbers as a category, with a value for each different number."""
    found, codes = np.unique(column.values, return_inverse=True)
    levels = tuple(repr(float(number)).removesuffix(".0") for number in found[~np.isnan(found)])
    return replace(
        column, values=np.where(np.isnan(column.values), np.nan, codes).astype(np.float32), levels=levels
    )


def narrowed(values: Floats) -> Floats:
    """The same numbers in the fewest bytes that hold them exactly."""
    with np.errstate(over="ignore"):
        shorter: list[Floats] = [values.astype(np.float16), values.astype(np.float32)]
    return next((each for each in shorter if np.array_equal(each, values, equal_nan=True)), values)
