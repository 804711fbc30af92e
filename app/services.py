"""What routes work with, handed to them as FastAPI dependencies."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path
from starlette.requests import HTTPConnection

from app.access import Access, Caller
from app.config import Config
from app.data.library import Library
from app.database import Database
from app.errors import Refusal
from app.limits import Limits
from app.live.hub import Hub
from app.pool import Pool
from app.processes import CORES
from app.runs.manager import Runs
from app.runs.run import Run

__all__ = ["CallerDep", "EditableRunDep", "Refusal", "RunDep", "Services", "ServicesDep", "open_services"]

WARM_MODULES = ("app.runs.tables", "app.analysis.ensemble", "app.analysis.walkthrough")


@dataclass(frozen=True)
class Services:
    config: Config
    database: Database
    access: Access
    library: Library
    pool: Pool  # for short jobs that someone is waiting for
    background: Pool  # at low priority, for long ones
    runs: Runs
    hub: Hub

    @property
    def limits(self) -> Limits:
        return self.config.limits


@asynccontextmanager
async def open_services(config: Config, database: Database) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        library = Library(config.folder, config.mnist_dir)
        pool = stack.enter_context(closing(Pool(min(max(CORES, 2), 4))))
        background = stack.enter_context(closing(Pool(min(CORES, 16), low_priority=True)))
        students = stack.enter_context(closing(Pool(min(CORES, 4), low_priority=True)))
        large = stack.enter_context(closing(Pool(1)))
        runs = Runs(config, database, library, {"presenter": pool, "students": students, "large": large})
        stack.push_async_callback(runs.close)
        await runs.open()
        chores = [runs.rest_idle_runs(), pool.warm_up(WARM_MODULES)]
        if config.classroom:
            runs.training.prepare("students")
            chores.append(students.warm_up(WARM_MODULES))
        for chore in chores:
            stack.callback(asyncio.create_task(chore).cancel)
        access, hub = Access(config, database), Hub(runs, database, config)
        yield Services(config, database, access, library, pool, background, runs, hub)


async def _services(connection: HTTPConnection) -> Services:
    services: Services = connection.app.state.services
    return services


async def _caller(connection: HTTPConnection) -> Caller:
    caller: Caller = connection.state.caller
    return caller


ServicesDep = Annotated[Services, Depends(_services)]
CallerDep = Annotated[Caller, Depends(_caller)]
RunId = Annotated[
    str, Path(description="A run's id, or `current` for the presenter's.", examples=["current"])
]


async def _run(run_id: RunId, services: ServicesDep) -> Run:
    return services.runs.get(run_id)


RunDep = Annotated[Run, Depends(_run)]


async def _editable_run(run: RunDep, caller: CallerDep) -> Run:
    if not run.editable_by(caller):
        raise Refusal(403, "Changing this run needs its key. Fork it to get a run of your own.")
    return run


EditableRunDep = Annotated[Run, Depends(_editable_run)]
