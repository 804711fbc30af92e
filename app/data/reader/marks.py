"""Which of the point and the comma marks a column's decimals. 1.687 and 1,687 can be read either way."""

import math
from dataclasses import dataclass
from statistics import median

from ..sheet import Mark
from .cells import CURRENCIES, is_number, number


def evident_mark(cells: list[str]) -> Mark | None:
    """The mark by which more of these cells are numbers. None if it is a tie."""
    marked = _marked(cells)
    votes = (math.isnan(number(cell, ",")) - math.isnan(number(cell, ".")) for cell in marked)
    # Cells that each have the same one mark cannot disagree, so the first of them that votes is enough.
    alike = sorted(map("".join(marked).count, ".,")) == [0, len(marked)]
    lead = next(filter(None, votes), 0) if alike else sum(votes)
    return "." if lead > 0 else "," if lead else None


def _marked(cells: list[str]) -> list[str]:
    return [cell for cell in cells if "," in cell or "." in cell]


@dataclass(frozen=True)
class Marks:
    """The clues for a column whose own cells don't show which mark is meant."""

    asked: Mark | None = None
    separator: str | None = None
    usual: Mark | None = None  # in the file's other columns

    def of(self, sample: list[str]) -> tuple[Mark, str | None]:
        """A column's mark and, if there is room for doubt, a cell that shows it."""
        if evident := evident_mark(sample):
            return evident, None
        if not (marked := list(filter(is_number, _marked(sample)))):
            return self.asked or self.usual or ".", None
        seen: Mark = "," if "," in marked[0] else "."
        other: Mark = "." if seen == "," else ","
        plain = [abs(number(cell, ".")) for cell in set(sample) - set(marked) if is_number(cell)]
        # Beside 502, 1.687 is likelier to be the larger number than one 300 times smaller.
        thousands = bool(plain) and median(plain) > 30 * abs(number(marked[0], seen))
        is_money = any(sign in marked[0] for sign in CURRENCIES)  # which rarely has three decimals
        by_separator: dict[str | None, Mark] = {",": ".", ";": other if thousands else seen}
        likelier = self.usual or by_separator.get(self.separator, other if thousands else ".")
        mark = self.asked or (other if thousands and is_money else likelier)
        is_plain = mark == seen == "." and not (self.separator and (thousands or self.asked))
        return mark, None if is_plain and (self.usual or self.separator != ";") else marked[0]
