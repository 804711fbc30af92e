"""Students' runs train in one queue, several to a job, where those of one shape share their passes."""

import asyncio
import itertools
from collections.abc import Hashable
from dataclasses import dataclass

from ...core.training import together
from ..compute import Compute, Ticket
from . import slices
from .slices import Progress, Slice

RUNS_IN_A_JOB = 16
WATCHED_TURNS = 4  # of every five jobs, so that a script's many runs cannot slow those on screens
TICKET = Ticket("class", "training")

Outcome = Progress | Exception


@dataclass(eq=False)
class Waiting:
    task: Slice
    shape: Hashable  # see together.shape
    done: asyncio.Future[Outcome]


class ClassQueue:
    def __init__(self, compute: Compute) -> None:
        self._compute = compute
        self._watched: list[Waiting] = []
        self._unwatched: list[Waiting] = []
        self._turns = itertools.cycle([self._watched] * WATCHED_TURNS + [self._unwatched])
        self._senders: set[asyncio.Task[None]] = set()

    async def work(self, task: Slice, watched: bool) -> Progress:
        done: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        shape = together.shape(task.history.recipe, task.history.architecture)
        (self._watched if watched else self._unwatched).append(Waiting(task, shape, done))
        self._senders = {sender for sender in self._senders if not sender.done()}
        if len(self._senders) < self._compute.cores:
            self._senders.add(asyncio.create_task(self._send()))
        if isinstance(outcome := await done, Exception):
            raise outcome
        return outcome

    async def _send(self) -> None:
        while waiting := next(self._turns) or self._watched or self._unwatched:
            taken = _take(waiting, min(RUNS_IN_A_JOB, 1 + len(waiting) // self._compute.cores))
            try:
                outcomes = await self._compute.run(TICKET, _work_through, [each.task for each in taken])
            except Exception as error:
                outcomes = [error] * len(taken)
            for each, outcome in zip(taken, outcomes, strict=True):
                if not each.done.cancelled():
                    each.done.set_result(outcome)


def _take(waiting: list[Waiting], most: int) -> list[Waiting]:
    """The run that has waited longest, and the others of its shape. If they are few, the next shape too."""
    taken: list[Waiting] = []
    while waiting and len(taken) <= most // 2:
        alike = [each for each in waiting if each.shape == waiting[0].shape][: most - len(taken)]
        waiting[:] = [each for each in waiting if each not in alike]
        taken += alike
    return taken


def _work_through(tasks: list[Slice]) -> list[Outcome]:
    stacks = together.arrange([(task.history.recipe, task.history.architecture) for task in tasks])
    outcomes: dict[int, Outcome] = {}
    for stack in stacks:
        outcomes |= zip(stack, _outcomes([tasks[i] for i in stack]), strict=True)
    return [outcomes[i] for i in range(len(tasks))]


def _outcomes(tasks: list[Slice]) -> list[Outcome]:
    """One run's trouble does not stop the others: then each is done again, alone."""
    try:
        return [*slices.work_together(tasks)]
    except Exception as error:
        return [error] if len(tasks) == 1 else [each for task in tasks for each in _outcomes([task])]
