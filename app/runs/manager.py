"""All the runs: making, finding, changing and removing them."""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...core.presets import PRESETS, resolve
from ...core.recipe import Recipe
from ...core.settings import SPECS
from ...core.training import masks
from ...core.training.metrics import Point
from ...core.training.trainer import architecture
from ..answers import Answers
from ..caller import EXAMPLES, PRESENTER, digest, is_student, new_id, new_secret
from ..compute import Compute
from ..data.loader import DataLoader
from ..errors import Refusal
from ..quotas import MAKE_ROOM, Limits
from ..store import Store
from . import storage
from .run import Run
from .training import Training

CONTROLS = ("name", "speed", "paused")  # what a request can set beside settings; none alters a run's numbers
STUDENTS = "students"
STALE_SECONDS = 24 * 3600  # after which a student's spare run may make way for a classmate's
FINISHED = "This run has finished. Raise steps to go on."
DIVERGED = "This run has diverged: its weights grew too large to go on. Fork it at an earlier step."

Transaction = Callable[[sqlite3.Connection], None]


class Runs:
    current: Run

    def __init__(
        self, store: Store, compute: Compute, answers: Answers, loader: DataLoader, limits: Limits
    ) -> None:
        self.training = Training(store, compute, loader, limits)
        self.on_new_current: Callable[[], Awaitable[None]] = _nothing
        self.on_delete: Callable[[Run], Awaitable[None]] = _nothing
        self._limits = limits
        self._store = store
        self._loader = loader
        self.answers = answers
        self._runs = {stored["id"]: Run(**stored) for stored in storage.runs(store)}
        self._adding = {maker: asyncio.Lock() for maker in (PRESENTER, EXAMPLES, STUDENTS)}

    def __iter__(self) -> Iterator[Run]:
        """Oldest first."""
        return iter(list(self._runs.values()))

    async def open(self) -> None:
        """After a crash, go on with the presenter's run; after a clean stop, start a fresh one."""
        if interrupted := self._runs.get(self._store.note("current") or ""):
            self.current = interrupted
        else:
            try:
                await self._start_default()
            except Refusal:  # with a full disk, old runs can still be seen and deleted
                if not (own := [run for run in self if run.owner == PRESENTER]):
                    raise
                self.current = own[-1]
        for run in self:
            if run is self.current or not run.is_students:
                self.training.wake(run)
        first = self.current
        await first.until(lambda: first.step > 0 or first.status != "running")

    async def close(self) -> None:
        await self.training.close()
        await self._store.try_note("current", "")

    def get(self, run_id: str) -> Run:
        """Asking for a run keeps it awake."""
        run = self.current if run_id == "current" else self._runs.get(run_id)
        if run is None:
            raise Refusal(404, "There is no such run. It may have been deleted.")
        run.touched = time.monotonic()
        self.training.wake(run)
        return run

    def points(self, run: Run) -> list[Point]:
        return storage.points(self._store, run.id, run.step)

    def draft(self, owner: str, given: Mapping[str, Any]) -> Run:
        """A run that is not yet stored, from the fields of a request."""
        preset = given.get("preset")
        settings = resolve({name: given[name] for name in given.keys() & SPECS}, preset)
        inputs, outputs, *_ = self._loader.facts(settings)
        controls: dict[str, Any] = {"speed": PRESETS[preset or "default"].speed} | _controls(given)
        recipe = Recipe.of(settings, given.get("changes", []))
        for each in recipe.networks.values():
            masks.check_size(each.settings, architecture(settings, inputs, outputs))
        return Run(
            id=new_id(), owner=owner, preset=preset, inputs=inputs, outputs=outputs, recipe=recipe, **controls
        )

    async def add(self, run: Run, also: Transaction | None = None) -> str:
        """Store and start a draft, and return its key. `also` joins the same transaction."""
        async with self._adding[STUDENTS if run.is_students else PRESENTER]:
            self._check_room(run, starts=True)
            self._limits.check_storage(run.owner, self._store.bytes_used())
            evicted = self._to_evict(run.owner, named=bool(run.name))
            key = await self._insert(run, also)
            await self.remove(evicted)
            return key

    def check_room(self, owner: str) -> None:
        """Refuses early, if `add` would whatever the run."""
        self._limits.check_storage(owner, self._store.bytes_used())
        self._to_evict(owner, named=True)

    async def fork(self, source: Run, owner: str, given: dict[str, Any]) -> tuple[Run, str]:
        step = source.done_step(given.pop("step", None))
        nearest = storage.nearest_checkpoint(self._store, source.id, step)
        self.training.history(source, step).check_replay_from(nearest)
        fork = Run(
            id=new_id(),
            owner=owner,
            preset=source.preset,
            inputs=source.inputs,
            outputs=source.outputs,
            recipe=source.recipe.forked_at(step),
            speed=PRESETS[source.preset or "default"].speed if source.owner == EXAMPLES else source.speed,
            step=step,
        )
        fork = _changed(fork, given)
        return fork, await self._add_with_history(fork, source)

    async def copy(self, source: Run) -> Run:
        """The presenter's own copy of a run, as it is now."""
        same = {name: getattr(source, name) for name in storage.COLUMNS}
        copy = replace(Run(**same), id=new_id(), owner=PRESENTER, created=time.time())
        await self._add_with_history(copy, source)
        return copy

    async def _add_with_history(self, run: Run, source: Run) -> str:
        grid = self.training.spacing(run).grid(run.step)
        return await self.add(run, lambda db: storage.copy_history(db, source.id, run.id, run.step, grid))

    async def example(self, preset: str) -> Run:
        """The preset's shared run, once it has finished."""
        draft = self.draft(EXAMPLES, {"preset": preset, "speed": None})
        self._check_room(draft, starts=False)
        run = await asyncio.shield(self._example_like(draft))  # whoever asked may leave half-way
        if run.failure:
            run.failure = None
            self.training.sync(run)
        await run.until(lambda: run.status != "running")
        return run

    async def _example_like(self, draft: Run) -> Run:
        async with self._adding[EXAMPLES]:
            made = (run for run in self if run.owner == EXAMPLES and run.preset == draft.preset)
            run = next((run for run in made if run.recipe == draft.recipe), draft)
            if run is draft:
                await self._insert(draft)
            return run

    async def change(self, run: Run, given: Mapping[str, Any]) -> None:
        async with run.controls:
            await self._change(run, given)

    async def step(self, run: Run) -> None:
        """Pause the run, and do one step."""
        async with run.controls:
            if run.status in ("running", "failed"):
                await self._change(run, {"paused": True})
            if run.status != "paused":
                raise Refusal(409, FINISHED if run.status == "finished" else DIVERGED)
            await self.training.step_once(run)

    async def remove(self, runs: Sequence[Run]) -> None:
        """All at once, even on a full disk. A fresh default run takes the place of `current`."""
        if not runs:
            return
        fresh = self.draft(PRESENTER, {}) if self.current in runs else None

        def remove(connection: sqlite3.Connection) -> None:
            for run in runs:
                storage.delete(connection, run.id)
            if fresh:
                storage.save(connection, fresh, new=True)

        await self._store.remove(remove)
        for run in runs:
            self._runs.pop(run.id, None)
        if fresh:
            await self.make_current(self._take_in(fresh))
        elif self.current in runs:  # it was put on stage meanwhile
            await self._start_default()
        for run in runs:
            await self.on_delete(run)
            run.deleted = True
            if run in self.training.awake:
                self.training.sync(run)
            run.notify()

    def is_spare(self, run: Run) -> bool:
        """Only a student's run ever is: one with no name, that nobody has used of late."""
        in_use = run is self.current or not run.idle_for(self._limits.idle_seconds)
        return run.is_students and not (run.name or in_use)

    async def make_current(self, run: Run, *, announce: bool = True) -> None:
        await self._store.try_note("current", run.id)
        if run.id not in self._runs:
            raise Refusal(404, "The run has been deleted.")
        self.current = run
        if announce:
            await self.on_new_current()

    async def _start_default(self) -> None:
        run = self.draft(PRESENTER, {})
        await self._insert(run)
        await self.make_current(run)

    async def _insert(self, run: Run, also: Transaction | None = None) -> str:
        key = new_secret()
        run.key_digest = digest(key)

        def insert(connection: sqlite3.Connection) -> None:
            storage.save(connection, run, new=True)
            if also:
                also(connection)

        await self._store.write(insert)
        self._take_in(run)
        return key

    def _take_in(self, stored: Run) -> Run:
        self._runs[stored.id] = stored
        self.training.wake(stored)
        return stored

    async def _change(self, run: Run, given: Mapping[str, Any]) -> None:
        async with run.still:
            new = _changed(run, given)
            if run.diverged and new.recipe != run.recipe:
                raise Refusal(409, DIVERGED)
            if "paused" in given:
                new.failure = None  # play or pause tries a failed run again
            self._check_room(new, starts=run.status != "running")
            await self._store.write(lambda connection: storage.save(connection, new))
            redraw = (new.recipe.last_step, new.failure) != (run.recipe.last_step, run.failure)
            for name in (*CONTROLS, "recipe", "failure"):
                setattr(run, name, getattr(new, name))
            if run.status != "running":
                run.real_speed = 0.0
            self.training.sync(run, redraw=redraw)
            run.notify()

    def _check_room(self, run: Run, starts: bool) -> None:
        size, batch_size = run.architecture.size, run.recipe.settings.batch_size
        self._limits.check_run_size(run.owner, run.inputs, size, batch_size, run.recipe.last_step)
        if starts and run.status == "running" and (run.is_large or run.is_students):
            alike = (
                each
                for each in self.training.awake
                if each.is_students == run.is_students and not each.deleted
            )
            training = sum(each.status == "running" and each.is_large == run.is_large for each in alike)
            self._limits.check_training(run.is_large, training)

    def _to_evict(self, owner: str, named: bool) -> list[Run]:
        """The spare run that makes way for one more of `owner`, if one must. A 429 if none can."""
        own, most = [each for each in self if each.owner == owner], self._limits.of(owner).runs
        if not is_student(owner):
            if not named and sum(not each.name for each in own) >= most:
                raise Refusal(429, f"You have {most:,} unnamed runs, the most allowed. Delete or name one.")
            return []
        of_class, stale = [each for each in self if each.is_students], []
        if len(own) >= most:
            problem = f"You have {most:,} runs, the most allowed. Delete one, or try again shortly."
        elif len(of_class) >= self._limits.class_runs_for(len(own)):
            stale = [each for each in of_class if each.created < time.time() - STALE_SECONDS]
            problem = f"The class has {len(of_class):,} runs, and room for no more of yours. {MAKE_ROOM}"
        else:
            return []
        if not (spare := list(filter(self.is_spare, own)) or list(filter(self.is_spare, stale))):
            raise Refusal(429, problem)
        return [min(spare, key=lambda each: each.touched)]


async def _nothing(*_: object) -> None:
    pass


def _controls(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in CONTROLS if name in given}


def _changed(run: Run, given: Mapping[str, Any]) -> Run:
    """A copy of the run with the changes of a request, in force from its next step."""
    settings = {name: value for name, value in given.items() if name not in CONTROLS}
    return replace(run, recipe=run.recipe.changed_after(run.step, settings), **_controls(given))
