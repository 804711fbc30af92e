"""The lesson's page and pictures, and the presenter view."""

import gzip
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Body, Request
from fastapi.responses import FileResponse, HTMLResponse

from ..config import Config
from ..errors import Refusal
from ..lesson.class_routes import PRESENTER_ONLY, LecternDep
from ..lesson.files import ENDING, PICTURE_TYPES
from ..lesson.folder import Contents, edition
from ..lesson.markdown import PICTURES_AT
from ..lesson.routes import LessonDep
from ..web import CallerDep, ConfigDep
from .pages import dead_end, page

router = APIRouter(include_in_schema=False)

# An SVG file that is opened by itself is a page, and could run scripts.
PICTURE_POLICY = "sandbox; default-src data:; style-src 'unsafe-inline'; script-src 'none'"


@router.get("/lesson")
@router.get("/lesson/{name}")
async def lesson(
    request: Request, config: ConfigDep, lesson: LessonDep, caller: CallerDep, name: str = ENDING
) -> HTMLResponse:
    if not (contents := lesson.contents()).scenes:
        empty = Refusal(404, "The lesson’s folder has no file with a name like 01-welcome.md.")
        return dead_end(empty, config, "The lesson has no scenes", "Open the Lab", "runs/current")
    try:
        if name != ENDING:
            lesson.scene(name)
    except Refusal as refusal:
        return dead_end(refusal, config, "Scene not found", "Open the lesson", "lesson")
    return _send(request, _zipped_page("lesson", config, contents, caller.is_presenter))


@router.get(f"/{PICTURES_AT}{{path:path}}")
async def picture(path: str, lesson: LessonDep, caller: CallerDep) -> FileResponse:
    file = lesson.picture(path, with_notes=caller.is_presenter)
    headers = {"Content-Security-Policy": PICTURE_POLICY, "Cache-Control": "private, no-cache"}
    return FileResponse(file, headers=headers, media_type=PICTURE_TYPES[file.suffix.lower()])


@router.get("/presenter")
async def presenter(
    request: Request, config: ConfigDep, lesson: LessonDep, caller: CallerDep
) -> HTMLResponse:
    """The only page with notes."""
    if caller.is_presenter:
        shown = _send(request, _zipped_page("presenter", config, lesson.contents(), True))
    else:
        shown = page("pairing", config, code=request.app.state.access.pairing.code_for(caller.id))
        shown.status_code = 403
    shown.headers["Cache-Control"] = "no-store"
    return shown


@router.post("/api/presenters", status_code=204, dependencies=PRESENTER_ONLY)
async def pair(code: Annotated[str, Body(embed=True)], request: Request) -> None:
    await request.app.state.access.admit_by_code(code)


@router.delete("/api/presenters", status_code=204, dependencies=PRESENTER_ONLY)
async def unpair(request: Request, lectern: LecternDep) -> None:
    await request.app.state.access.sign_out_paired()
    lectern.hang_up()


@lru_cache(maxsize=3)  # the students' page, the presenter's, and the presenter view
def _zipped_page(name: str, config: Config, contents: Contents, presents: bool) -> bytes:
    """One page holds every scene, so it is made once for the whole class."""
    scenes = [*contents.scenes.values()]
    shown = page(name, config, scenes=scenes, ending=ENDING, edition=edition(scenes), presents=presents)
    return gzip.compress(shown.body, compresslevel=6)


def _send(request: Request, zipped: bytes) -> HTMLResponse:
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HTMLResponse(zipped, headers={"Content-Encoding": "gzip", "Vary": "Accept-Encoding"})
    return HTMLResponse(gzip.decompress(zipped))
