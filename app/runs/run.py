"""One run, as the server process knows it."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from app.access import Caller
from app.errors import Refusal
from app.limits import EXAMPLES, PRESENTER
from app.runs import recipes
from app.runs.messages import Report
from core.parameters import Architecture
from core.recipe import Recipe
from core.settings import Settings

Status = Literal["running", "paused", "finished", "diverged", "failed"]
Lane = Literal["presenter", "students", "large"]

# Past any of these, a step or a score takes long enough to make other runs in the same worker stutter.
SMALL_INPUTS, SMALL_PARAMETERS, SMALL_PRODUCTS = 256, 100_000, 4_000_000


@dataclass(eq=False)
class Run:
    id: str
    owner: str
    key_digest: str
    created: float
    preset: str | None
    inputs: int
    outputs: int
    name: str | None
    recipe: Recipe
    speed: float | None
    paused: bool
    step: int = 0
    diverged: bool = False
    # The rest is not stored.
    failure: str | None = None
    deleted: bool = False
    real_speed: float = 0.0
    views: frozenset[str] = frozenset()  # what its viewers want drawn
    watched: bool = False
    touched: float = field(default_factory=time.monotonic)
    controls: asyncio.Lock = field(default_factory=asyncio.Lock)
    listeners: set[Callable[[Report | None], None]] = field(default_factory=set)

    @property
    def status(self) -> Status:
        if self.failure:
            return "failed"
        if self.diverged:
            return "diverged"
        if self.step >= recipes.last_step(self.recipe):
            return "finished"
        return "paused" if self.paused else "running"

    @property
    def settings(self) -> Settings:
        """Those in force for the next step."""
        return self.recipe.at(self.step + 1)

    @property
    def architecture(self) -> Architecture:
        settings = self.recipe.settings
        return Architecture((self.inputs, *settings.hidden, self.outputs), settings.activation)

    @property
    def is_students(self) -> bool:
        return self.owner not in (PRESENTER, EXAMPLES)

    @property
    def lane(self) -> Lane:
        size = self.architecture.size
        products = size * self.recipe.settings.batch_size
        if self.inputs > SMALL_INPUTS or size > SMALL_PARAMETERS or products > SMALL_PRODUCTS:
            return "large"
        return "students" if self.is_students else "presenter"

    def idle_for(self, seconds: float) -> bool:
        return not self.watched and not self.controls.locked() and time.monotonic() - self.touched >= seconds

    def editable_by(self, caller: Caller) -> bool:
        holds_key = caller.key_digest == self.key_digest
        return self.owner != EXAMPLES and (caller.is_presenter or caller.id == self.owner or holds_key)

    def done_step(self, step: int | None, *, least: int = 0, field: str = "step") -> int:
        """`step`, or for None the latest. A 409 unless it is done."""
        step = self.step if step is None else step
        if not least <= step <= self.step:
            done = f"steps 1 to {self.step} are" if self.step else "none is yet"
            raise Refusal(409, f"{field} must be a step that is done, and {step} is not: {done}.", field)
        return step

    def notify(self, report: Report | None = None) -> None:
        """Tell the listeners of a worker's report or, without one, of any other change."""
        for listener in list(self.listeners):
            listener(report)

    async def until(self, condition: Callable[[], bool]) -> None:
        """Wait for a condition on this run. Raises a 404 if the run is deleted first."""
        changed = asyncio.Event()

        def listener(report: Report | None) -> None:
            changed.set()

        self.listeners.add(listener)
        try:
            while not self.deleted and not condition():
                changed.clear()
                await changed.wait()
        finally:
            self.listeners.remove(listener)
        if self.deleted:
            raise Refusal(404, "The run has been deleted.")

    def describe(self, editable: bool) -> dict[str, Any]:
        exploded = f"The weights exploded in step {self.step + 1:,}. Try a lower learning rate."
        return {
            "id": self.id,
            "name": self.name,
            "created": self.created,
            "status": self.status,
            "message": self.failure or (exploded if self.diverged else None),
            "step": self.step,
            "real_speed": self.real_speed,
            "preset": self.preset,
            "mistake": self.recipe.settings.mistake,
            "networks": recipes.network_names(self.recipe),
            "settings": vars(self.settings) | {"speed": self.speed, "paused": self.paused},
            **recipes.to_dict(self.recipe),
            "editable": editable,
        }
