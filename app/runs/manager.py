"""All the runs: making, finding, changing and removing them."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from app.access import digest, new_id, new_secret
from app.config import Config
from app.data.library import Library
from app.database import Database
from app.errors import Refusal
from app.limits import EXAMPLES, PRESENTER
from app.pool import Pool
from app.runs import admission, recipes, store, wishes
from app.runs.inspector import Inspector
from app.runs.run import Lane, Run
from app.runs.training import Training
from app.runs.wishes import Wish
from core.presets import PRESETS

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Stage:
    """What the presenter shows, and followers see."""

    run: Run
    page: str = "lab"
    step: int | None = None
    view: dict[str, Any] = field(default_factory=dict)

    def describe(self) -> dict[str, Any]:
        return {"run": self.run.id, "page": self.page, "step": self.step, "view": self.view}


class Runs:
    current: Run
    stage: Stage

    def __init__(self, config: Config, database: Database, library: Library, pools: dict[Lane, Pool]) -> None:
        self.training = Training(database, library, config.limits)
        self.pools = pools
        self.stage_listeners: set[Callable[[], None]] = set()
        self._limits = config.limits
        self._database = database
        self._library = library
        self._inspector = Inspector()
        self._runs = {run.id: run for run in store.load(database)}
        self._adding = asyncio.Lock()

    def __iter__(self) -> Iterator[Run]:
        """Oldest first."""
        return iter(list(self._runs.values()))

    async def open(self) -> None:
        """After a crash, go on with the presenter's run; after a clean stop, start a fresh one."""
        if interrupted := self._runs.get(self._database.note("current") or ""):
            self.current, self.stage = interrupted, Stage(interrupted)
        else:
            try:
                await self._present_default()
            except Refusal:  # with a full disk, old runs can still be seen and deleted
                if not (own := [run for run in self if run.owner == PRESENTER]):
                    raise
                self.current, self.stage = own[-1], Stage(own[-1])
        for run in self:
            if run is self.current or not run.is_students:
                self.training.wake(run)
        first = self.current
        await first.until(lambda: first.step > 0 or first.status != "running")

    async def close(self) -> None:
        await self.training.close()
        with suppress(Refusal):
            await self._database.set_note("current", "")

    def get(self, run_id: str) -> Run:
        """Asking for a run keeps it awake."""
        run = self.current if run_id == "current" else self._runs.get(run_id)
        if run is None:
            raise Refusal(404, "There is no such run. It may have been deleted.")
        run.touched = time.monotonic()
        self.training.wake(run)
        return run

    async def inspect(self, run: Run, step: int | None, question: Callable[..., T], *arguments: Any) -> T:
        """`question(trainer, *arguments)` in a worker process, with the trainer as it was after `step`."""
        history = self.training.history(run, run.done_step(step))
        return await self._inspector.ask(self.pools[run.lane], history, question, *arguments)

    async def draft(self, owner: str, wish: Wish) -> Run:
        """A run that is not yet stored."""
        shape = await asyncio.to_thread(self._library.shape, wish.recipe.settings)
        return Run(new_id(), owner, "", time.time(), wish.preset, *shape, recipe=wish.recipe, **wish.controls)

    async def add(self, run: Run, also: Callable[[sqlite3.Connection], None] | None = None) -> str:
        """Store and start a draft, and return its key. `also` joins the same transaction."""
        admission.check_size(run, self._limits)
        async with self._adding:
            admission.check_workers(run, self.training.awake, self._limits)
            if run.is_students:
                admission.check_disk(self._database.bytes_used(), self._limits)
            for evicted in admission.to_evict(run, list(self), self.current, self._limits):
                await self.delete(evicted)
            return await self._insert(run, also)

    async def _insert(self, run: Run, also: Callable[[sqlite3.Connection], None] | None = None) -> str:
        key = new_secret()
        run.key_digest = digest(key)

        def insert(connection: sqlite3.Connection) -> None:
            store.insert(connection, run)
            if also:
                also(connection)

        await self._database.write(insert)
        self._runs[run.id] = run
        self.training.wake(run)
        return key

    async def fork(self, source: Run, owner: str, step: int | None, body: dict[str, Any]) -> tuple[Run, str]:
        step = source.done_step(step)
        self.training.history(source, step).check_replay_from(
            store.nearest_checkpoint(self._database, source.id, step)
        )
        speed = PRESETS[source.preset or "default"].speed if source.owner == EXAMPLES else source.speed
        about = (new_id(), owner, "", time.time(), source.preset, source.inputs, source.outputs)
        fork = wishes.patched(Run(*about, None, recipes.up_to(source.recipe, step), speed, False, step), body)
        grid = self.training.spacing(fork).grid(step)

        def copy(connection: sqlite3.Connection) -> None:
            store.copy_history(connection, source.id, fork, grid)

        return fork, await self.add(fork, copy)

    async def example(self, preset: str) -> Run:
        """The preset's shared run, once it has finished."""
        draft = await self.draft(EXAMPLES, wishes.new_run({"preset": preset, "speed": None}))
        admission.check_size(draft, self._limits)
        async with self._adding:
            made = (run for run in self if run.owner == EXAMPLES and run.preset == preset)
            run = next((run for run in made if run.recipe == draft.recipe), draft)
            if run is draft:
                await self._insert(draft)
        run.failure = None
        self.training.wake(run)
        await run.until(lambda: run.status != "running")
        return run

    async def change(self, run: Run, body: dict[str, Any]) -> None:
        async with run.controls:
            await self._change(run, body)

    async def _change(self, run: Run, body: dict[str, Any]) -> None:
        async with self.training.holding(run):
            new = wishes.patched(run, body)
            if run.diverged and new.recipe != run.recipe:
                raise Refusal(
                    409, "This run has diverged. Fork it at an earlier step to change its settings."
                )
            if "paused" in body:
                new.failure = None  # play or pause tries a failed run again
            admission.check_size(new, self._limits)
            if run.status != "running":
                admission.check_workers(new, self.training.awake, self._limits)
            await self._database.write(lambda connection: store.update(connection, new))
            for name in (*wishes.CONTROLS, "recipe", "failure"):
                setattr(run, name, getattr(new, name))
            if run.status != "running":
                run.real_speed = 0.0
            run.notify()

    async def step(self, run: Run) -> None:
        """Pause the run, and do one step."""
        async with run.controls:
            if run.status in ("running", "failed"):
                await self._change(run, {"paused": True})
            if run.status != "paused":
                cure = "Raise steps to go on." if run.status == "finished" else "Fork it at an earlier step."
                raise Refusal(409, f"This run has {run.status}. {cure}")
            await self.training.step_once(run)

    async def delete(self, run: Run) -> None:
        if run is self.current:
            await self._present_default()
        await self._database.write(lambda connection: store.delete(connection, run.id))
        self._runs.pop(run.id, None)
        run.deleted = True
        self.training.release(run)
        run.notify()

    async def present(self, stage: Stage) -> None:
        """Show followers the stage. Its run becomes `current`, unless it is a shared example."""
        if stage.run.owner != EXAMPLES:
            if self._database.note("current") != stage.run.id:
                await self._database.set_note("current", stage.run.id)
            if stage.run.deleted:
                raise Refusal(404, "The run has been deleted.")
            self.current = stage.run
        self.stage = stage
        for listener in list(self.stage_listeners):
            listener()

    async def present_run(self, run: Run) -> None:
        """A new run takes the stage; the page and panel stay as they are."""
        await self.present(replace(self.stage, run=run, step=None))

    async def _present_default(self) -> None:
        run = await self.draft(PRESENTER, wishes.new_run({}))
        await self._insert(run)
        await self.present(Stage(run))

    async def rest_idle_runs(self) -> None:
        """For ever, take out of the workers what nobody looks at. Only the presenter's train unwatched."""
        while True:
            await asyncio.sleep(self._limits.idle_seconds / 5)
            for run in self.training.awake:
                trains_on = run.status == "running" and (run is self.current or not run.is_students)
                if not trains_on and run.idle_for(self._limits.idle_seconds):
                    async with run.controls:
                        await self.training.put_to_sleep(run)
