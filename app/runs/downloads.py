"""Taking a run's numbers away, and bringing a whole run in."""

import time
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import ValidationError

from ..caller import new_id
from ..compute import Ticket
from ..data.routes import UploadsDep
from ..data.schemas import Preview, UploadChange
from ..data.uploads import Upload, Uploads, same_data
from ..errors import Refusal
from ..quotas import Quota
from ..views import files
from ..web import BINARY, CallerDep, ComputeDep, QuotaDep, file_answer, json_answer, read_file
from . import exports, schemas, storage
from .dependencies import AskDep, RunDep, RunsDep
from .manager import Runs
from .requests import NewRun
from .routes import Present, created
from .run import Run

router = APIRouter(prefix="/api/runs", tags=["downloads"])

ZIP, CSV = "application/zip", "text/csv"  # an npz file is a zip file
QUICK_COINS = 1_000_000


def _also(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": dict.fromkeys(media_types, BINARY)}}


@router.get("/{run_id}/metrics", response_model=files.Metrics, responses=_also(CSV))
async def get_metrics(
    run: RunDep,
    runs: RunsDep,
    compute: ComputeDep,
    caller: CallerDep,
    format: Literal["json", "csv"] = "json",
) -> Response:
    """The curves. Each point is measured after its step's update."""
    curves = files.curves(run.recipe.networks, runs.points(run))
    if format == "json":
        return json_answer(curves)
    content = await compute.run(Ticket(caller.queue, "quick"), files.curves_csv, curves)
    return file_answer(content, f"curves-{run.id}.csv", CSV)


@router.get("/{run_id}/masks", response_model=files.Masks, responses=_also(CSV, ZIP))
async def get_masks(
    run: RunDep,
    compute: ComputeDep,
    caller: CallerDep,
    quota: QuotaDep,
    first: int = 1,
    last: Annotated[int | None, Query(description="By default, the latest.")] = None,
    format: Literal["json", "csv", "npz"] = "json",
) -> Response:
    """The masks of steps `first` to `last`, both included."""
    first, last = run.done_step(first, least=1, field="first"), run.done_step(last, least=1, field="last")
    if first > last:
        raise Refusal(422, f"first must be at most last, which is {last}.", "first")
    per_step = files.mask_numbers(run.recipe.settings, run.architecture)
    coins = per_step * (last - first + 1)
    cure = f"Ask for at most {quota.download_numbers // per_step:,} steps at a time, with first and last."
    quota.check_download(coins, cure, "last")
    ticket = Ticket(caller.queue, "quick" if coins <= QUICK_COINS else "slow")
    content = await compute.run(ticket, files.masks_file, run.recipe, run.architecture, first, last, format)
    if format == "json":
        return json_answer(content)
    return file_answer(content, f"masks-{run.id}-{first}-{last}.{format}", CSV if format == "csv" else ZIP)


@router.get("/{run_id}/weights", response_class=Response, responses=_also(ZIP))
async def get_weights(
    ask: AskDep, quota: QuotaDep, step: Annotated[int | None, Query(description="0 is the start.")] = None
) -> Response:
    """Every network's weights and biases after a step, as npz."""
    run, step = ask.run, ask.run.done_step(step)
    quota.check_download(len(run.recipe.networks) * run.architecture.size)
    content = await ask.trainer(step, files.weights_npz)
    return file_answer(content, f"weights-{run.id}-{step}.npz", ZIP)


@router.get("/{run_id}/export", response_class=Response, responses=_also(ZIP))
async def export_run(
    run: RunDep, runs: RunsDep, compute: ComputeDep, caller: CallerDep, quota: QuotaDep
) -> Response:
    """The run in one file, with any uploaded data that it trains on."""
    quota.check_download(len(run.recipe.networks) * run.architecture.size)
    history, every = runs.training.history(run, run.step), runs.training.spacing(run).every
    about = {"name": run.name, "preset": run.preset, "speed": run.speed}
    content = await compute.run(Ticket(caller.queue, "slow"), exports.pack, history, about, every)
    return file_answer(content, f"run-{run.id}.dropout", ZIP)


@router.post(
    "/import",
    status_code=201,
    response_model=schemas.CreatedRun,
    openapi_extra={"requestBody": {"required": True, "content": {"application/octet-stream": BINARY}}},
)
async def open_export(
    request: Request,
    runs: RunsDep,
    uploads: UploadsDep,
    compute: ComputeDep,
    caller: CallerDep,
    quota: QuotaDep,
    present: Present = True,
) -> Response:
    """The body is an exported file, as it is. The run opens paused. If it is refused, its data goes too."""
    runs.check_room(caller.id)
    limit = quota.import_bytes
    found = await compute.run(
        Ticket(caller.queue, "slow"), exports.unpack, await read_file(request, limit), limit
    )
    added = await _add_upload(found, uploads, caller.id, quota)
    try:
        return await created(runs, *await _add_run(found, added, runs, caller.id), present)
    finally:
        if added:
            await uploads.delete_if_unused(added)


async def _add_upload(found: exports.Export, uploads: Uploads, owner: str, quota: Quota) -> str | None:
    """The id that the file's data has been given, unless it has none or it is here already."""
    if not found.upload:
        return None
    if (stored := uploads.preview(found.upload.id)) and same_data(stored, found.upload.preview):
        return None
    quota.check_imported_data(len(found.upload.sheet))
    upload = Upload(
        new_id() if stored else found.upload.id, owner, found.upload.name, time.time(), found.upload.preview
    )
    try:
        UploadChange.model_validate({"name": upload.name})
        Preview(**upload.facts(), runs=0)
    except ValidationError:
        raise exports.damaged() from None
    await uploads.add(upload, found.upload.sheet)
    return upload.id


async def _add_run(found: exports.Export, dataset: str | None, runs: Runs, owner: str) -> tuple[Run, str]:
    given = NewRun.checked(found.request | ({"dataset": dataset} if dataset else {}))
    run = replace(runs.draft(owner, given), step=found.step, diverged=found.diverged)
    exports.check_size(found, runs.training.history(run, run.step))
    spacing = runs.training.spacing(run)
    kept, grid = spacing.thinned(found.checkpoints, run.step), spacing.grid(run.step)
    return run, await runs.add(run, lambda db: storage.add_history(db, run.id, found.points, kept, grid))
