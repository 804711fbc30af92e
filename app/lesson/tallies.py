"""A poll as its viewer may see it, and all polls as a table."""

import csv
import io
import re
from collections.abc import Iterable
from typing import NotRequired

from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from ..caller import Caller
from .answers import SceneAnswer
from .votes import Poll


@with_config(ConfigDict(use_attribute_docstrings=True))
class Tally(TypedDict):
    scene: str
    version: str
    """Changes when the question or its options are edited."""
    round: int
    """Counting from 1."""
    open: bool
    answered: int
    present: int
    """The students who have answered, and the others who are following."""
    option: int | None
    """The caller's own vote."""
    counts: NotRequired[list[int]]
    """The votes for each option. Students get them only after the reveal."""
    earlier: NotRequired[list[list[int]]]
    """The counts of the rounds before."""


def tally(poll: Poll, caller: Caller, followers: set[str]) -> Tally:
    found = Tally(
        scene=poll.scene,
        version=poll.version,
        round=poll.round,
        open=not poll.revealed,
        answered=len(poll.votes),
        present=len(poll.votes.keys() | map(poll.voter, followers) if poll.votes else followers),
        option=poll.votes.get(poll.voter(caller.id)),
    )
    if caller.is_presenter or poll.revealed:
        found["counts"], found["earlier"] = poll.counts, poll.earlier
    return found


def table(polls: Iterable[tuple[Poll, SceneAnswer | None]]) -> bytes:
    """CSV, with a row for each option of each round. Its byte order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["scene", "question", "round", "option", "answer", "right", "votes"])
    for poll, answer in polls:
        facts, right = (answer.facts, answer.right) if answer else ({}, None)
        scene, question = _cell(poll.scene, {}), _cell(poll.question, facts)
        for number, counts in enumerate(filter(any, [*poll.earlier, poll.counts]), 1):
            for option, (words, count) in enumerate(zip(poll.options, counts, strict=True)):
                is_right = "" if right is None else "yes" if option == right else "no"
                writer.writerow([scene, question, number, option, _cell(words, facts), is_right, count])
    return text.getvalue().encode("utf-8-sig")


def _cell(words: str, facts: dict[str, str]) -> str:
    """With its facts filled in, and so that no spreadsheet takes it for a formula."""
    filled = re.sub(r"\{\{(\w+)\}\}", lambda found: facts.get(found[1], found[0]), words)
    return f"'{filled}" if filled.startswith(("=", "+", "-", "@")) else filled
