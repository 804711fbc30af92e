"""How large an uploaded table may be. The limit in bytes depends on who uploads it: see app/quotas.py."""

from ..errors import Refusal

MAX_ROWS = 200_000
MAX_COLUMNS = 1000
MAX_CELLS = 12_000_000
MAX_LEVELS = 50  # values of a category, and so classes too
MAX_INPUTS = 2048
MAX_INPUT_CELLS = 100_000_000  # rows × inputs, each a float32 in the worker that trains
MAX_UNPACKED_BYTES = 200_000_000  # of a workbook
MIN_ROWS = 8


def too_large(what: str) -> Refusal:
    return Refusal(413, f"The file has more than {what}. Use a part of it.")
