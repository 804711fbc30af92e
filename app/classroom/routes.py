"""The presenter's stage, and what a page needs to know of its visitor."""

import io
from collections.abc import AsyncIterator
from contextlib import nullcontext
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from ...core.results import Result, about
from ..encoding import to_json
from ..errors import Refusal
from ..runs.dependencies import RunsDep
from ..web import CallerDep, ConfigDep, provided
from .stage import Shown, Stage
from .usage import ClassUsage, Name, Usage

router = APIRouter(prefix="/api", tags=["classroom"])

VIEW_BYTES = 4096

StageDep = Annotated[Stage, provided("stage")]
UsageDep = Annotated[ClassUsage, provided("usage")]


def limit_newcomers(*names: Name) -> Any:
    """A dependency that holds callers without a cookie to their share of these limits.

    It applies to the routes that create something, which are those that answer 201.
    """

    async def admit(request: Request, caller: CallerDep, usage: UsageDep) -> AsyncIterator[None]:
        adds = caller.is_new and request.scope["route"].status_code == 201
        with usage.newcomer_adds(*names) if adds else nullcontext():
            yield

    return Depends(admit)


def presenter_only(action: str) -> Any:
    """A dependency that tells anyone else "Only the presenter can `action`"."""

    async def check(caller: CallerDep) -> None:
        if not caller.is_presenter:
            raise Refusal(403, f"Only the presenter can {action}.")

    return Depends(check)


class StageChange(Shown):
    window: str | None = Field(
        default=None, pattern=r"^[\w.-]{1,64}$", description="Names the sender. One window leads at a time."
    )
    take_over: bool = Field(default=False, description="Make this window the one that leads the class.")


class Staged(Shown):
    window: str | None = Field(description="The presenter's window that leads the class, if any does.")


class Session(Result):
    classroom: bool
    presenter: bool = about("Whether the caller is the presenter.")
    join_url: str
    current: str = about("The id of the presenter's run.")
    limits: dict[str, int] = about("The limits that apply to the caller.")


@router.get("/session")
async def get_session(config: ConfigDep, runs: RunsDep, caller: CallerDep) -> Session:
    return Session(
        classroom=config.classroom,
        presenter=caller.is_presenter,
        join_url=config.join_url,
        current=runs.current.id,
        limits=asdict(config.limits.of(caller.id)),
    )


@router.get("/join.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
async def get_join_code(config: ConfigDep) -> Response:
    """The join address as a QR code that fills any box."""
    import segno  # which the static site lacks

    image = io.BytesIO()
    segno.make_qr(config.join_url, error="m").save(image, kind="svg", omitsize=True, light="white")
    return Response(image.getvalue(), media_type="image/svg+xml")


@router.get("/stage")
async def get_stage(stage: StageDep) -> Staged:
    """What followers see. In a classroom it outlasts a restart."""
    return Staged(**stage.shown.model_dump(), window=stage.window)


@router.put("/stage", dependencies=[presenter_only("choose what the class sees")])
async def set_stage(body: StageChange, stage: StageDep) -> Shown:
    """Choose what followers see. The run becomes `current`, unless it is a shared example.

    A student's run is copied, and the answer's `run` is the presenter's copy.
    """
    try:
        fits = len(to_json({"stage": {"view": body.view}})) <= VIEW_BYTES
    except TypeError:  # a number past 64 bits, broken Unicode, or nesting without end
        fits = False
    if not fits:
        raise Refusal(422, f"view must be plain JSON of at most {VIEW_BYTES:,} bytes.", "view")
    shown = Shown(run=body.run, page=body.page, step=body.step, view=body.view)
    return await stage.show(shown, body.window, body.take_over)


@router.get("/usage", dependencies=[presenter_only("see what the class has stored")])
async def get_usage(usage: UsageDep) -> Usage:
    """How much of each class limit the students use together."""
    return usage.describe()


@router.delete("/usage", dependencies=[presenter_only("delete what the class has stored")])
async def clear_usage(
    usage: UsageDep,
    what: Annotated[
        Literal["unnamed", "everything"],
        Query(description="Students' unnamed runs that are not in use, or all that they have stored."),
    ] = "unnamed",
) -> Usage:
    """Delete students' work. The presenter's own is kept."""
    await usage.clear(everything=what == "everything")
    return usage.describe()
