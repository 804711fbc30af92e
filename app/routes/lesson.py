"""The lesson: one page with every scene in templates/lesson/scenes, in the order of their file names."""

import inspect
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from app.errors import Refusal
from app.services import ServicesDep
from app.templating import TEMPLATES, page
from core import dropout

router = APIRouter(include_in_schema=False)


class Scene(NamedTuple):
    name: str  # in its address
    template: str


def scenes() -> list[Scene]:
    """Read on each request, so that a teacher's edits show on reloading. `03-coin.html` is /lesson/coin."""
    files = sorted((TEMPLATES / "lesson" / "scenes").glob("*.html"))
    return [Scene(file.stem.partition("-")[2] or file.stem, f"lesson/scenes/{file.name}") for file in files]


def source(function: str) -> str:
    """The lines of a function in core/dropout.py, less its docstring."""
    lines = inspect.getsourcelines(getattr(dropout, function))[0]
    return "".join(line for line in lines if not line.lstrip().startswith('"""')).rstrip()


@router.get("/lesson")
@router.get("/lesson/{name}")
def lesson(services: ServicesDep, name: str | None = None) -> HTMLResponse:
    found = scenes()
    if name is not None and name not in (names := [scene.name for scene in found]):
        raise Refusal(404, f"There is no such scene. The scenes are {', '.join(names)}.")
    return page("lesson", services.config, scenes=found, source=source)
