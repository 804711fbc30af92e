"""The web application: services, middleware, and the router of every module in app/routes."""

import importlib
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware

from app import routes
from app.answers import PROBLEMS, answer_errors
from app.config import Config
from app.database import Database
from app.guard import Guard
from app.services import open_services

DESCRIPTION = """Train small networks with dropout, and read the mask, graph and numbers of any step.
`keep` is the probability that a neuron stays. `current` stands for the id of the presenter's run."""
FIRST_TAGS = ("runs", "steps", "live", "downloads", "analysis")  # the order in /docs; the others follow


def create_app(config: Config) -> FastAPI:
    """Takes the data folder, or raises FolderError, and gives it back when the app's lifespan ends."""
    database = Database(config.folder)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with closing(database):
            async with open_services(config, database) as app.state.services:
                yield

    app = FastAPI(
        title="Dropout Lab",
        version=version("dropout-lab"),
        description=DESCRIPTION,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        responses=PROBLEMS,
        openapi_tags=[{"name": name} for name in FIRST_TAGS],
    )
    answer_errors(app)
    app.add_middleware(GZipMiddleware, minimum_size=2000, compresslevel=1)
    app.add_middleware(Guard, config=config)
    for module in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        app.include_router(importlib.import_module(module.name).router)
    return app
