"""An experiment's progress and results as plain text."""

import textwrap
from collections.abc import Iterator

from ...core.experiments.summary import Summary
from ...core.results import percent

BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} to go"  # tqdm's format


def lines(summary: Summary) -> Iterator[str]:
    yield from (summary.question, summary.setup, "")
    width = max(len(each.label) for each in summary.conditions)
    has_intervals = any(each.low is not None for each in summary.conditions)
    yield f"Each condition's {summary.metric}{', with its 95% interval' * has_intervals}:"
    for each in summary.conditions:
        mean = "diverged" if each.mean is None else f"{percent(each.mean, 2):>8}"
        interval = ""
        if each.low is not None and each.high is not None:
            interval = f"   ({percent(each.low, 2)} to {percent(each.high, 2)})"
        yield f"  {each.label:{width}}  {mean}{interval}"
    if summary.conclusion:
        yield from ("", _wrapped(" ".join(summary.conclusion)))
    if summary.notes:
        yield from ("", "Method:", *(_wrapped(note, "  - ") for note in summary.notes))


def _wrapped(words: str, bullet: str = "") -> str:
    indent = " " * len(bullet)
    return textwrap.fill(words, 100, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False)
