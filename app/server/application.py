"""The web application: the API on an SQLite file and worker processes, with pages and a guard around it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from ..api import create_api, open_services
from ..config import Config
from ..runs import slices
from ..workers.scheduler import Scheduler
from . import assets, lesson_pages, pages
from .access import Access
from .database import Database
from .guard import Guard
from .traffic import Traffic


def create_app(config: Config) -> FastAPI:
    """Takes the data folder, or raises FolderError, and gives it back when the app's lifespan ends."""
    database, scheduler = Database(config.folder), Scheduler(preload=(slices.__name__,))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with closing(database), closing(scheduler):
            scheduler.start()
            async with open_services(config, database, scheduler) as app.state.services:
                yield

    app = create_api(lifespan)
    app.state.access = Access(config, database)
    app.include_router(pages.router)
    app.include_router(lesson_pages.router)
    app.include_router(assets.router)
    app.add_middleware(GZipMiddleware, minimum_size=2000, compresslevel=1)
    app.add_middleware(Traffic)
    app.add_middleware(Guard, config=config, access=app.state.access)
    return app
