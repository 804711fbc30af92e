"""What routes about a run are handed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Path, Query

from ..answers import fingerprint
from ..caller import Caller
from ..compute import Ticket
from ..errors import Refusal
from ..web import CallerDep, provided
from .manager import Runs
from .replay import History
from .run import Run

RunsDep = Annotated[Runs, provided("runs")]
RunId = Annotated[
    str, Path(description="A run's id, or `current` for the presenter's.", examples=["current"])
]
StepQuery = Annotated[int | None, Query(description="Counts from 1; by default, the latest.")]


async def _run(run_id: RunId, runs: RunsDep) -> Run:
    return runs.get(run_id)


RunDep = Annotated[Run, Depends(_run)]


@dataclass(frozen=True)
class Ask:
    """One caller's questions about one run. They are answered off the event loop: as JSON, or as bytes."""

    runs: Runs
    run: Run
    caller: Caller

    async def history(
        self,
        step: int,
        question: Callable[..., object],
        *args: Any,
        slow: bool = False,
        topic: str | None = None,
    ) -> bytes:
        """`question(history, *args)`. A slow one makes many passes over the test examples."""
        training = self.runs.training
        history = training.history(self.run, step)
        ending = history.diverged, step >= history.recipe.last_step
        ticket = Ticket(
            self.caller.queue,
            "slow" if slow else training.cost_of_replay(self.run, step),
            key=(self.run.id, step, ending, fingerprint(question, args)),
            topic=topic,
        )
        return await self.runs.answers.get(ticket, question, history, *args)

    async def trainer(
        self, step: int, question: Callable[..., object], *args: Any, slow: bool = False
    ) -> bytes:
        """`question(trainer, *args)`, with the trainer as it was after `step`."""
        return await self.history(step, History.ask, question, *args, slow=slow)


async def _ask(runs: RunsDep, run: RunDep, caller: CallerDep) -> Ask:
    return Ask(runs, run, caller)


async def _editable_run(run: RunDep, caller: CallerDep) -> Run:
    if not run.editable_by(caller):
        raise Refusal(
            403, "This run is not yours to change. Fork it to get a copy of your own, or send its key."
        )
    return run


async def _done_step(run: RunDep, step: StepQuery = None) -> int:
    return run.done_step(step, least=1)


AskDep = Annotated[Ask, Depends(_ask)]
EditableRunDep = Annotated[Run, Depends(_editable_run)]
DoneStep = Annotated[int, Depends(_done_step)]
