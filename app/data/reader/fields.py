"""What a column of cells is: numbers, a category, or something that a network cannot learn from."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats
from ....core.data.tables import Column
from ..limits import MAX_LEVELS
from ..sheet import Field, Kind, narrowed, numbered
from . import cells, ids
from .marks import Marks

SAMPLE = 500  # cells looked at to tell what a column is
GOLDEN = (5**0.5 - 1) / 2  # steps of this size spread a sample evenly, even where rows repeat a pattern
EXAMPLES = 4
FEW = 12  # different values, which may well be a category even if they look like numbers
REMARK_NAME = re.compile(r"(comment|note|remark)s?", re.IGNORECASE)
DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[A-Za-z]{3,9})[-/. ]\d{2,4}\b|\d\d?:\d\d"
    r"|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4}\b"
)
WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]* ?((?:[^\W\d]|°)[^\d\s]*)")
CODE = re.compile(r"[A-Za-z].*\d{3}")


class Heading(NamedTuple):
    name: str
    is_first: bool = False
    is_index: bool = False  # the header leaves it blank, as pandas and R do over their row labels
    kind: Kind | None = None  # what the user says it is


def read(heading: Heading, texts: list[str], marks: Marks) -> Field:
    sample = _sample(texts)
    plain = ~np.isnan(cells.numbers(list(sample), marks.usual or "."))
    others = {cell: count for (cell, count), easy in zip(sample.items(), plain, strict=True) if not easy}
    numbers = sample.total() - sum(count for cell, count in others.items() if not cells.is_number(cell))
    words = {cell: count for cell, count in others.items() if cells.is_word(cells.tidy(cell))}
    # 2, 3, 4 and "5 or more" make a category; a rare word among numbers is a typing mistake.
    word_is_a_value = len(sample) <= FEW and max(words.values(), default=0) > max(2, sample.total() / 20)
    mostly_numbers = numbers > sum(words.values()) and not word_is_a_value
    if mostly_numbers and not (words and heading.kind == "category"):
        return _numbers(heading, texts, sample, marks)
    category = _category(heading.name, texts, has_numbers=numbers > 0)
    unit = _unit(list(words))
    if not (numbers or unit):
        return category
    all_in_one_unit = unit and not numbers and (len(sample) > FEW or not category.usable)
    if heading.kind == "number" or (all_in_one_unit and not (heading.kind and category.usable)):
        if not unit:
            return _numbers(heading, texts, sample, marks)
        bare = [cell.rstrip().removesuffix(unit) for cell in texts]
        field = _numbers(heading, bare, _sample(bare), marks)
        note = f"It is read as numbers, all in the unit “{unit}”."
        return replace(field, examples=category.examples, notes=(note, *field.notes))
    return replace(category, other_kind="number")


def _unit(words: list[str]) -> str | None:
    """The unit, if all of these are numbers with the same one."""
    units = {found and found[1] for found in map(WITH_UNIT.fullmatch, map(str.strip, words))}
    return units.pop() if len(units) == 1 else None


def _sample(texts: list[str]) -> Counter[str]:
    """Cells from all over the column. Where many are missing, the rest are looked for."""

    def draw(among: list[str]) -> Counter[str]:
        places = np.sort(np.arange(SAMPLE) * GOLDEN % 1 * len(among)).astype(int).tolist()
        return Counter(among if len(among) <= SAMPLE else [among[place] for place in places])

    sample = draw(texts)
    gaps = {cell for cell in sample if cells.is_missing(cell.strip())}
    return draw([cell for cell in texts if cell not in gaps]) if gaps else sample


def _numbers(heading: Heading, texts: list[str], sample: Counter[str], marks: Marks) -> Field:
    notes, shown = [], list(sample)
    if not re.search("[.,]", "".join(shown)) and re.search("[.,]", "".join(texts)):  # the sample missed them
        shown += islice((cell for cell in texts if "." in cell or "," in cell), SAMPLE)
    mark, doubtful = marks.of(shown)
    if doubtful:
        notes.append(f"“{cells.tidy(doubtful)}” is read as {cells.number(doubtful, mark):.15g}.")
    values = cells.numbers(texts, mark)
    gaps = np.flatnonzero(np.isnan(values)).tolist()
    odd = {cell for cell in {texts[row] for row in gaps} if not cells.is_missing(cells.tidy(cell))}
    if slips := [row for row in gaps if texts[row] in odd]:
        example = f"“{cells.shortened(cells.tidy(texts[slips[0]]), 30)}” in row {slips[0] + 1:,}"
        more = f" The same goes for {len(slips) - 1:,} more." * (len(slips) > 1)
        notes.append(f"{example} is not a number, so it counts as missing.{more}")
    codes = sum(count for cell, count in sample.items() if CODE.match(cell)) / sample.total()
    field = of_numbers(heading, values, _examples(shown), codes)
    return replace(field, notes=tuple(notes), decimal=mark if doubtful else None) if field.usable else field


def of_numbers(
    heading: Heading, values: Floats, examples: tuple[str, ...] | None = None, codes: float = 0
) -> Field:
    """`codes` is the share of the column's cells that were like ZX 7741, and so gave no number."""
    known = values[~np.isnan(values)]
    if examples is None:
        examples = tuple(
            f"{value:.15g}" for value in islice(dict.fromkeys(known[:SAMPLE].tolist()), EXAMPLES)
        )
    field = Field(Column(heading.name, narrowed(values)), examples, len(values) - len(known))
    if not known.size or known.min() == known.max():
        return replace(field, ignored="constant", usable=False)
    is_whole = np.array_equal(known, np.rint(known))  # fractions are measurements, never categories or ids
    is_few = is_whole and 2 < len(np.unique(known)) <= min(MAX_LEVELS, 0.6 * len(known))
    if is_few and heading.kind == "category":
        return replace(field, column=numbered(field.column), other_kind="number")
    ignored = ids.reason(heading.name, known, heading.is_first, heading.is_index, codes) if is_whole else None
    return replace(field, ignored=ignored, other_kind="category" if is_few else None)


def _category(name: str, texts: list[str], has_numbers: bool) -> Field:
    counts = Counter(texts)
    missing = sum(
        count for cell, count in counts.items() if len(cell) < 20 and cells.is_missing(cell.strip())
    )
    examples = _examples(list(counts))

    def unusable(why: str) -> Field:
        return Field(Column(name, np.full(len(texts), np.nan, np.float16)), examples, missing, why, False)

    if not examples:
        return unusable("empty")
    if len(counts) > 4 * MAX_LEVELS:  # too many, whatever spellings were merged
        return unusable(_too_varied(name, examples, len(counts), len(texts) - missing))
    spelling, notes = _spellings(counts)
    levels = sorted(set(spelling.values()), key=_natural_order)
    if len(levels) == 1:
        return unusable("constant")
    if len(levels) > min(MAX_LEVELS, max(2, 0.6 * (len(texts) - missing))):
        return unusable(_too_varied(name, examples, len(levels), len(texts) - missing))
    if has_numbers or all(map(WITH_UNIT.fullmatch, levels)):
        word = cells.shortened(next(filter(cells.is_word, levels), levels[0]), 30)
        notes.append(f"It is read as a category, because “{word}” is not a plain number.")
    codes = {cell: levels.index(spelling[cell]) if cell in spelling else np.nan for cell in counts}
    values = np.fromiter(map(codes.get, texts), np.float64, len(texts))
    sentences = 2 * missing > len(texts) and sum(level.count(" ") for level in levels) >= 2 * len(levels)
    ignored = "free text" if sentences or REMARK_NAME.fullmatch(name) else None
    ignored = "dates or times" if all(map(DATE.match, levels)) else ignored
    names = tuple(
        level if len(level) <= cells.LONGEST_NAME else f"{cells.shortened(level)}{place}"
        for place, level in enumerate(levels, start=1)
    )
    column = Column(name, narrowed(values), names)
    return Field(column, examples, int(np.isnan(values).sum()), ignored, notes=tuple(notes))


def _spellings(counts: Counter[str]) -> tuple[dict[str, str], list[str]]:
    """The value that each cell stands for. Male, male and MALE are one; the genotypes AA and aa are two."""
    commonest: dict[str, str] = {}
    spelling, notes = {}, []
    for cell, _ in counts.most_common():
        text = cells.tidy(cell)
        if cells.is_missing(text):
            continue
        plain = text.islower() or text.isupper() or text.istitle()
        folded = unicodedata.normalize("NFKC", text).casefold().removesuffix(".")
        key = folded if plain and (len(text) > 2 or folded == "no") else text
        spelling[cell] = commonest.setdefault(key, text)
        if spelling[cell] != text:
            notes.append(f"“{cells.shortened(text, 30)}” is read as “{cells.shortened(spelling[cell], 30)}”.")
    return spelling, notes[:3]


def _too_varied(name: str, examples: tuple[str, ...], different: int, known: int) -> str:
    if all(map(DATE.match, examples)):
        return "dates or times"
    if ids.ID.search(ids.words(name)) or ids.CODE.search(ids.words(name)):
        return "ids"
    units = [found[1] for found in map(WITH_UNIT.fullmatch, examples) if found]
    if len(set(units)) < len(examples) == len(units) + sum(map(cells.is_number, examples)):
        return "numbers in different units"
    if any(example.count(" ") >= 2 for example in examples):
        return "free text"
    return "ids or names" if 2 * different > known else f"more than {MAX_LEVELS} different values"


def _examples(distinct: list[str]) -> tuple[str, ...]:
    known = (text for text in map(cells.tidy, distinct) if not cells.is_missing(text))
    return tuple(cells.shortened(text, 40) for text in islice(known, EXAMPLES))


def _natural_order(text: str) -> tuple[list[str], str]:
    """Sorts "group 2" before "group 10"."""
    return [
        part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())
    ], text
