"""What the server and a training worker say to each other.

A `lease` numbers one stay of a run in one worker, so reports from an earlier stay can be told apart.
"""

from dataclasses import dataclass, field

from app.runs.history import History, Spacing


@dataclass(frozen=True)
class Order:
    """Train up to step `until`, drawing `views` on the way and at the end."""

    lease: int
    history: History
    spacing: Spacing
    until: int
    speed: float | None
    views: frozenset[str]


@dataclass(frozen=True)
class Hold:
    """Stop where you are, report that, and wait for the next order."""

    lease: int


@dataclass(frozen=True)
class Release:
    lease: int


Command = Order | Hold | Release


@dataclass
class Report:
    lease: int
    step: int
    time: float = 0.0  # when it was made, in seconds since 1970
    real_speed: float = 0.0
    points: list[tuple[int, bytes]] = field(default_factory=list)  # step, float64 (networks, SERIES)
    checkpoints: list[tuple[int, bytes]] = field(default_factory=list)
    views: dict[str, bytes] = field(default_factory=dict)  # of `step`, ready to send
    held: bool = False
    diverged: bool = False
    failure: str | None = None
