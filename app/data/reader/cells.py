"""What one cell of a table holds: a number, a word or nothing."""

import math
import re
import unicodedata
from functools import cache

import numpy as np

from ....core.arrays import Floats

Row = list[str]

MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "?", "#n/a", "<na>", "\\n"}
# These may be real values of a category, but among numbers they are gaps.
NO_NUMBER = re.compile(r"[-–—.*]+|none|missing|unknown|[-+]?inf(inity)?|#[\w/]+[!?]", re.IGNORECASE)
LARGEST = 1e100  # squares and their sums stay finite
LONGEST_NAME = 80
CURRENCIES = "$€£¥₹₽₩"

_SIGNS = str.maketrans({"−": "-", "\uff0e": "."} | dict.fromkeys(CURRENCIES + "%"))
_NUMBER = {
    ".": re.compile(r"[-+]?(?=\.?\d)([1-9]\d{0,2}([,'’\s]\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?=,?\d)([1-9]\d{0,2}([.'’\s]\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?"),
}
_SEPARATORS = {".": re.compile(r"[,'’\s]"), ",": re.compile(r"[.'’\s]")}
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")


def tidy(cell: str) -> str:
    """Without stray spaces, control characters or quotes that the parser left."""
    text = " ".join(_CONTROLS.sub("", unicodedata.normalize("NFC", cell)).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] in "\"'" else text


def shortened(text: str, length: int = LONGEST_NAME) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def number(cell: str, mark: str) -> float:
    """The cell's value if `mark` is the decimal mark, or NaN. Takes 1,234.5, $12 and 15% as well."""
    text = cell.translate(_SIGNS).strip().strip("\"'")
    if not _NUMBER[mark].fullmatch(text):
        return math.nan
    value = float(_SEPARATORS[mark].sub("", text).replace(",", "."))
    return value if abs(value) < LARGEST else math.nan


def numbers(cells: list[str], mark: str) -> Floats:
    """`number` for a whole column, several times quicker: only what `float` cannot read goes the slow way."""
    joined = "\x01".join(cells).replace("_", "?")  # float would read 1_2 as 12
    for sign in CURRENCIES + "%":
        joined = joined.replace(sign, "")
    plain = (joined if mark == "." else joined.replace(".", "?").replace(",", ".")).split("\x01")
    quick, slow = map(float, plain if len(plain) == len(cells) else ["?"] * len(cells)), cache(number)
    found: list[float] = []
    while len(found) < len(cells):
        try:
            found.extend(quick)
        except ValueError:
            found.append(slow(cells[len(found)], mark))
    values = np.array(found, np.float64)
    return np.where(np.abs(values) < LARGEST, values, np.nan)


def is_number(cell: str) -> bool:
    return not (math.isnan(number(cell, ".")) and math.isnan(number(cell, ",")))


def is_word(text: str) -> bool:
    """Text that cannot stand in a column of numbers."""
    return not (is_missing(text) or is_number(text) or NO_NUMBER.fullmatch(text))
