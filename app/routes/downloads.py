"""Taking a run's numbers away, and bringing a whole run in."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response

from app import schemas
from app.answers import file_answer, json_answer
from app.errors import Refusal
from app.guard import read_file
from app.routes.runs import Present, created
from app.runs import archive, curves, store, tables
from app.runs.importing import import_run
from app.services import CallerDep, RunDep, ServicesDep
from core import masks

router = APIRouter(prefix="/api/runs", tags=["downloads"])

ZIP, CSV = "application/zip", "text/csv"  # an npz file is a zip file
BINARY = {"schema": {"type": "string", "format": "binary"}}


def _also(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": dict.fromkeys(media_types, BINARY)}}


@router.get("/{run_id}/metrics", response_model=schemas.Metrics, responses=_also(CSV))
async def get_metrics(
    run: RunDep, services: ServicesDep, format: Literal["json", "csv"] = "json"
) -> Response:
    """The curves. Each point is measured after its step's update."""
    columns = curves.columns(run, store.points(services.database, run))
    if format == "json":
        return json_answer(columns)
    return file_answer(
        await services.runs.pools[run.lane].run(tables.curves_csv, columns), f"curves-{run.id}.csv", CSV
    )


@router.get("/{run_id}/masks", response_model=schemas.Masks, responses=_also(CSV, ZIP))
async def get_masks(
    run: RunDep,
    services: ServicesDep,
    caller: CallerDep,
    first: int = 1,
    last: Annotated[int | None, Query(description="By default, the latest.")] = None,
    format: Literal["json", "csv", "npz"] = "json",
) -> Response:
    """The masks of steps `first` to `last`, both included."""
    first, last = run.done_step(first, least=1, field="first"), run.done_step(last, least=1, field="last")
    if first > last:
        raise Refusal(422, f"first must be at most last, which is {last}.", "first")
    coins = masks.rows(run.recipe.settings) * sum(run.architecture.widths[:-1])
    quota = services.limits.of(caller.id)
    cure = f"Ask for at most {quota.download_numbers // coins:,} steps at a time, with first and last."
    quota.check_download(coins * (last - first + 1), cure, "last")
    content = await services.runs.pools[run.lane].run(
        tables.masks_file, run.recipe, run.inputs, first, last, format
    )
    if format == "json":
        return json_answer(content)
    return file_answer(content, f"masks-{run.id}-{first}-{last}.{format}", CSV if format == "csv" else ZIP)


@router.get("/{run_id}/weights", response_class=Response, responses=_also(ZIP))
async def get_weights(
    run: RunDep,
    services: ServicesDep,
    caller: CallerDep,
    step: Annotated[int | None, Query(description="0 is before training; by default, the latest.")] = None,
) -> Response:
    """Every network's weights and biases after a step, as npz."""
    step = run.done_step(step)
    services.limits.of(caller.id).check_download(len(run.recipe.networks()) * run.architecture.size)
    content = await services.runs.inspect(run, step, tables.weights_npz)
    return file_answer(content, f"weights-{run.id}-{step}.npz", ZIP)


@router.get("/{run_id}/export", response_class=Response, responses=_also(ZIP))
async def export_run(run: RunDep, services: ServicesDep, caller: CallerDep) -> Response:
    """The run in one file, with any uploaded data that it trains on."""
    services.limits.of(caller.id).check_download(len(run.recipe.networks()) * run.architecture.size)
    history, every = services.runs.training.history(run, run.step), services.runs.training.spacing(run).every
    content = await services.runs.pools[run.lane].run(archive.pack, history, run.describe(False), every)
    return file_answer(content, f"run-{run.id}.dropout", ZIP)


@router.post(
    "/import",
    status_code=201,
    response_model=schemas.CreatedRun,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": BINARY}}},
)
async def open_export(
    request: Request, services: ServicesDep, caller: CallerDep, present: Present = True
) -> Response:
    """The body is an exported file, as it is. The run opens paused."""
    content = await read_file(request, services.limits.of(caller.id).import_bytes)
    return await created(services, *await import_run(services, caller.id, content), present)
