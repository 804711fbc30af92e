"""What one cell of a table holds: a number, a word or nothing."""

import math
import re
import unicodedata

MISSING = {"", "na", "n/a", "n.a.", "nan", "null", "?", "#n/a", "<na>", "\\n"}
# These may be real values of a category, but among numbers they are gaps.
NO_NUMBER = re.compile(r"[-–—.*]+|none|missing|unknown|[-+]?inf(inity)?|#[\w/]+[!?]", re.IGNORECASE)
LARGEST = 1e100  # squares and their sums stay finite
LONGEST_NAME = 80

_SIGNS = str.maketrans({"−": "-"} | dict.fromkeys("$€£¥%"))
_GROUPED = {
    ".": re.compile(r"[-+]?([1-9]\d{0,2}([,'’\s]\d{3})+|\d*)(\.\d*)?([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?([1-9]\d{0,2}([.'’\s]\d{3})+|\d*)(,\d*)?([eE][-+]?\d+)?"),
}
_SEPARATORS = {".": re.compile(r"[,'’\s]"), ",": re.compile(r"[.'’\s]")}
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")


def tidy(cell: str) -> str:
    """Without stray spaces, control characters or quotes that a space hid from the parser."""
    text = " ".join(_CONTROLS.sub("", unicodedata.normalize("NFC", cell)).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text


def shortened(text: str, length: int = LONGEST_NAME) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def number(cell: str, mark: str) -> float:
    """The cell's value if `mark` is the decimal mark, or NaN. Takes 1,234.5, $12 and 15% as well."""
    if "_" in cell:  # Python would read 1_2 as 12
        return math.nan
    try:
        value = float(cell if mark == "." else cell.replace(".", "?").replace(",", "."))
    except ValueError:
        text = cell.translate(_SIGNS).strip('" \xa0\x00')
        if not _GROUPED[mark].fullmatch(text):
            return math.nan
        try:
            value = float(_SEPARATORS[mark].sub("", text).replace(",", "."))
        except ValueError:  # the pattern allows a sign or a mark with no digits
            return math.nan
    return value if abs(value) < LARGEST else math.nan


def is_number(cell: str) -> bool:
    return any(not math.isnan(number(cell, mark)) for mark in ".,")


def is_word(text: str) -> bool:
    """Text that cannot stand in a column of numbers."""
    return not (is_missing(text) or is_number(text) or NO_NUMBER.fullmatch(text))


def decimal_mark(cells: list[str]) -> str | None:
    """The mark by which more of these cells are numbers. None if they do not tell, as with 1,234."""
    marked = [cell for cell in cells if "," in cell or "." in cell]
    point, comma = (sum(not math.isnan(number(cell, mark)) for cell in marked) for mark in ".,")
    return None if point == comma else "." if point > comma else ","
