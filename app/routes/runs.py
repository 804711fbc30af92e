"""Making, listing, controlling and deleting runs."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response

from app import schemas
from app.answers import json_answer
from app.errors import Refusal
from app.runs import recipes, wishes
from app.runs.run import Run
from app.services import CallerDep, EditableRunDep, RunDep, Services, ServicesDep
from core.presets import PRESETS
from core.settings import Spec

router = APIRouter(prefix="/api", tags=["runs"])

Present = Annotated[bool, Query(description="Whether a run that the presenter makes becomes `current`.")]
FORK_STEP = Spec("Step", "Steps to keep.", 0, recipes.MOST_STEPS, whole=True, nullable=True)


async def created(services: Services, run: Run, key: str, present: bool) -> Response:
    if present and not run.is_students:
        await services.runs.present_run(run)
    return json_answer(run.describe(editable=True) | {"key": key}, 201)


@router.post("/runs", status_code=201, response_model=schemas.CreatedRun)
async def create_run(
    services: ServicesDep, caller: CallerDep, body: schemas.NewRun | None = None, present: Present = True
) -> Response:
    """Start training a network with dropout, and its twin without."""
    run = await services.runs.draft(caller.id, wishes.new_run(body.root if body else {}))
    return await created(services, run, await services.runs.add(run), present)


@router.get("/runs", response_model=list[schemas.Run])
async def list_runs(services: ServicesDep, caller: CallerDep) -> Response:
    """The caller's own runs, newest first."""
    return json_answer([run.describe(editable=True) for run in services.runs if run.owner == caller.id][::-1])


@router.get("/runs/{run_id}", response_model=schemas.Run)
async def get_run(run: RunDep, caller: CallerDep) -> Response:
    return json_answer(run.describe(run.editable_by(caller)))


@router.patch("/runs/{run_id}", response_model=schemas.Run)
async def change_run(run: EditableRunDep, body: schemas.RunChange, services: ServicesDep) -> Response:
    """Pause, play, rename, or change a setting. Raising `steps` lets a finished run go on."""
    await services.runs.change(run, body.root)
    return json_answer(run.describe(editable=True))


@router.delete("/runs/{run_id}", status_code=204)
async def delete_run(run: EditableRunDep, services: ServicesDep) -> None:
    """If it was `current`, a fresh default run takes its place."""
    await services.runs.delete(run)


@router.post("/runs/{run_id}/step", response_model=schemas.Run)
async def step_run(run: EditableRunDep, services: ServicesDep) -> Response:
    """Pause, do one step, and answer when it is done."""
    await services.runs.step(run)
    return json_answer(run.describe(editable=True))


@router.post("/runs/{run_id}/fork", status_code=201, response_model=schemas.CreatedRun)
async def fork_run(
    run: RunDep,
    services: ServicesDep,
    caller: CallerDep,
    body: schemas.Fork | None = None,
    present: Present = True,
) -> Response:
    """A new run of the caller's own, with this one's history up to a step."""
    changes: dict[str, Any] = dict(body.root) if body else {}
    FORK_STEP.check("step", step := changes.pop("step", None))
    fork, key = await services.runs.fork(run, caller.id, step, changes)
    return await created(services, fork, key, present)


@router.post("/examples/{preset}", response_model=schemas.Run)
async def get_example(preset: Annotated[str, Path(examples=["tiny"])], services: ServicesDep) -> Response:
    """The preset's shared, read-only run. The first call trains it, and answers when it has finished."""
    if preset not in PRESETS:
        raise Refusal(404, f"preset must be one of {', '.join(PRESETS)}", "preset")
    return json_answer((await services.runs.example(preset)).describe(editable=False))
