"""A scene as plain values: what its file says, already rendered. Nothing here knows how it is served."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

from ..caller import digest


class Fault(Exception):
    """A mistake in a scene's file. Lines count from 1."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause

    def message(self, file: str) -> str:
        return f"{file}, line {self.line}: {self.cause}"


@dataclass(frozen=True)
class Words:
    html: str = ""
    text: str = ""  # without markup; a fact is still {{name}}


@dataclass(frozen=True)
class Option:
    words: Words
    right_if: str | bool  # a condition on facts, or fixed


@dataclass(frozen=True)
class Panel:
    name: str
    options: dict[str, str]


Figure = tuple[Panel | Words, ...]


@dataclass(frozen=True)
class Needs:
    """What a text refers to, each with the line that first does."""

    facts: dict[str, int] = field(default_factory=dict)
    conditions: dict[str, int] = field(default_factory=dict)  # of the text that is not always shown
    pictures: dict[str, int] = field(default_factory=dict)  # paths inside the folder


@dataclass(frozen=True)
class Notes:
    """For the presenter alone."""

    html: str = ""
    pictures: dict[str, int] = field(default_factory=dict)
    fault: str | None = None  # it may quote the notes, and leaves the scene itself as it is


@dataclass(frozen=True)
class Scene:
    name: str  # in its address
    file: str
    title: Words = Words()
    fault: str | None = None  # file, line and cause, shown in place of the scene
    chapter: str = ""
    optional: bool = False
    minutes: float = 0

    idea: Words = Words()
    question: Words = Words()
    options: tuple[Option, ...] = ()
    answer: Words = Words()
    try_it: Words = Words()
    figure: Figure = ()
    revealed_figure: Figure = ()
    notes: Notes = field(default_factory=Notes, repr=False)

    preset: str = "default"
    view: dict[str, Any] = field(default_factory=dict)
    revealed_view: dict[str, Any] = field(default_factory=dict)
    facts_step: int | None = None  # the step that its facts are about; None is the last
    facts_step_line: int = 1
    measured: tuple[str, ...] = ()  # the panels whose facts it may use
    experiments: tuple[str, ...] = ()
    needs: Needs = field(default_factory=Needs)

    def spoiled(self, fault: Fault) -> "Scene":
        """A scene that shows only the fault. It keeps the chapter and the minutes, which others count on."""
        return Scene(
            self.name,
            self.file,
            Words(escape(self.file), self.file),
            fault.message(self.file),
            self.chapter,
            self.optional,
            self.minutes,
        )

    @property
    def reveals(self) -> bool:
        """Whether anything waits for the presenter's key."""
        return bool(self.options or self.answer.html or self.revealed_figure or self.revealed_view)

    @property
    def wording(self) -> tuple[str, list[str]]:
        """The question and its options, as plain text."""
        return self.question.text or self.title.text, [option.words.text for option in self.options]

    @property
    def version(self) -> str:
        return version_of(*self.wording)

    @property
    def is_scored(self) -> bool:
        """A question may also just ask for opinions."""
        return any(option.right_if for option in self.options)


def version_of(question: str, options: list[str]) -> str:
    """Options go by number, which means something else once they are reworded or reordered.

    So whatever carries such a number carries this digest too: a page, a vote, a tally, a right answer.
    """
    return digest(repr((question, options)))[:16]
