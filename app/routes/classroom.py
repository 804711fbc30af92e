"""The presenter's link and stage, and what a page needs to know of its visitor."""

import io
from dataclasses import asdict

import segno
from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app import schemas
from app.answers import json_answer
from app.encoding import to_json
from app.errors import Refusal
from app.runs.manager import Stage
from app.services import CallerDep, ServicesDep

router = APIRouter(tags=["classroom"])

VIEW_BYTES = 4096


@router.get("/present/{token}", include_in_schema=False)
async def become_presenter(
    token: str, request: Request, services: ServicesDep, caller: CallerDep
) -> Response:
    """The redirect takes the token out of the address bar."""
    home = RedirectResponse(f"{services.config.prefix}/", 303)
    if request.method == "HEAD":  # a link checker must not use the link up
        return home
    try:
        home.headers["Set-Cookie"] = await services.access.admit_presenter(token)
    except Refusal:
        if not caller.is_presenter:
            raise
    return home


@router.get("/api/session")
async def get_session(services: ServicesDep, caller: CallerDep) -> schemas.Session:
    return schemas.Session(
        classroom=services.config.classroom,
        presenter=caller.is_presenter,
        join_url=services.config.join_url,
        current=services.runs.current.id,
        limits=asdict(services.limits.of(caller.id)),
    )


@router.get("/api/join.svg", response_class=Response, responses={200: {"content": {"image/svg+xml": {}}}})
async def get_join_code(services: ServicesDep) -> Response:
    """The join address as a QR code that fills any box."""
    image = io.BytesIO()
    segno.make_qr(services.config.join_url, error="m").save(image, kind="svg", omitsize=True, light="white")
    return Response(image.getvalue(), media_type="image/svg+xml")


@router.put("/api/stage", response_model=schemas.Stage)
async def set_stage(body: schemas.Stage, services: ServicesDep, caller: CallerDep) -> Response:
    """Choose what followers see. The run becomes `current`, unless it is a shared example."""
    if not caller.is_presenter:
        raise Refusal(403, "Only the presenter chooses what the class sees.")
    try:
        fits = len(to_json({"stage": {"view": body.view}})) <= VIEW_BYTES
    except TypeError:  # a number past 64 bits, broken Unicode, or nesting without end
        fits = False
    if not fits:
        raise Refusal(422, f"view must be plain JSON of at most {VIEW_BYTES:,} bytes.", "view")
    stage = Stage(services.runs.get(body.run), body.page, body.step, body.view)
    await services.runs.present(stage)
    return json_answer(stage.describe())
