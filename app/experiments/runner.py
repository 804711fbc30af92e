"""Drive an experiment's stacks through some workers, a stretch at a time."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from app.data.library import Library
from app.pool import Pool
from core.experiments import jobs
from core.experiments.jobs import Progress, Stack
from core.experiments.plan import Plan
from core.experiments.results import Results


class Workers(Protocol):
    @property
    def size(self) -> int:
        """How many stacks to train at once."""

    @property
    def stretch_seconds(self) -> float:
        """How long one job should be."""

    async def work(self, stack: Stack, progress: Progress, steps: int) -> Progress:
        """`jobs.work`, somewhere else."""


@dataclass(frozen=True)
class LocalWorkers:
    """Processes on this machine, which load the data for themselves."""

    pool: Pool
    library: Library
    size: int
    stretch_seconds = 0.4  # brief, so that progress shows and a cancel is prompt

    async def work(self, stack: Stack, progress: Progress, steps: int) -> Progress:
        return await self.pool.run(_load_and_work, self.library, stack, progress, steps)


def _load_and_work(library: Library, stack: Stack, progress: Progress, steps: int) -> Progress:
    return jobs.work(stack, [library.load(trial.settings) for trial in stack], progress, steps)


class Runner:
    """One experiment under way. Cancel `run` to stop it; `progress` is then all it takes to go on."""

    def __init__(self, plan: Plan, workers: Workers) -> None:
        self.results = Results(plan)
        self.progress = dict.fromkeys(jobs.stacks(plan, workers.size), Progress())
        self._plan = plan
        self._workers = workers

    def take(self, stack: Stack, progress: Progress) -> None:
        self.progress[stack] = progress
        self.results.take(stack, progress)

    @property
    def share_done(self) -> float:
        """Of the work, in which a large network counts for more."""
        done = whole = 0.0
        for stack, progress in self.progress.items():
            cost = len(stack) * jobs.step_seconds(stack[0].settings, self._plan.shape)
            done += cost * progress.step
            whole += cost * stack[0].settings.steps
        return done / whole

    async def run(self) -> None:
        waiting = iter(self.progress)

        async def lane() -> None:
            for stack in waiting:
                steps = jobs.stretch(stack, self._plan.shape, self._workers.stretch_seconds)
                while self.progress[stack].outcomes is None:
                    self.take(stack, await self._workers.work(stack, self.progress[stack], steps))

        try:
            async with asyncio.TaskGroup() as lanes:
                for _ in range(self._workers.size):
                    lanes.create_task(lane())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
