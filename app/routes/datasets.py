"""Built-in data sets, their downloads, and uploads."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response

from app.access import new_id
from app.data import download, jobs
from app.data.catalog import BUILT_IN, thumbnail
from app.data.download import Download
from app.data.limits import too_large
from app.data.reading import Task
from app.data.schemas import BuiltIn, Datasets, Name, Preview, UploadChange, UploadSummary
from app.data.uploads import Upload, Uploads
from app.guard import read_file
from app.limits import MB, PRESENTER
from app.runs.admission import check_disk
from app.services import CallerDep, Refusal, ServicesDep

FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"text/csv": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.downloads = {}
    app.state.students_turn = asyncio.Lock()  # their files take one worker at most
    yield


router = APIRouter(prefix="/api/datasets", tags=["Data"], lifespan=lifespan)


async def _uploads(services: ServicesDep) -> Uploads:
    return Uploads(services.database, services.limits)


UploadsDep = Annotated[Uploads, Depends(_uploads)]


async def _own_upload(dataset_id: str, uploads: UploadsDep, caller: CallerDep) -> Upload:
    if dataset_id in BUILT_IN:
        raise Refusal(403, "A built-in data set cannot be changed or deleted.")
    upload = uploads.get(dataset_id)
    if not caller.is_presenter and caller.id != upload.owner:
        raise Refusal(403, "Only the one who uploaded this data, or the presenter, can change it.")
    return upload


OwnUploadDep = Annotated[Upload, Depends(_own_upload)]


def _check_room(owner: str, services: ServicesDep, uploads: Uploads) -> None:
    uploads.check_room(owner)
    if owner != PRESENTER:
        check_disk(services.database.bytes_used(), services.limits)


def _facts(upload: Upload) -> dict[str, Any]:
    return {"id": upload.id, "name": upload.name, "created": upload.created, **upload.preview}


def _preview(upload: Upload, uploads: Uploads) -> Preview:
    return Preview(**_facts(upload), runs=len(uploads.runs_using(upload.id)))


def _built_in(name: str, request: Request, services: ServicesDep, caller: CallerDep) -> BuiltIn:
    entry = BuiltIn(id=name, **BUILT_IN[name]._asdict(), points=thumbnail(name), available=True)
    if name in download.SOURCES:
        attempt: Download | None = request.app.state.downloads.get(name)
        running = attempt is not None and attempt.running  # asked first, as it may end at any moment
        entry.bytes = download.SOURCES[name].bytes
        entry.available = download.is_present(services.library, name)
        if attempt and not entry.available:
            entry.progress = attempt.progress if running else None
            entry.problem = attempt.problem if caller.is_presenter else None
    return entry


@router.get("")
async def list_datasets(
    request: Request, services: ServicesDep, caller: CallerDep, uploads: UploadsDep
) -> Datasets:
    """The built-in data sets, and the caller's uploads."""
    return Datasets(
        built_in=[_built_in(name, request, services, caller) for name in BUILT_IN],
        uploads=[UploadSummary(**_facts(upload)) for upload in uploads.of(caller.id)],
        upload_bytes=services.limits.of(caller.id).upload_bytes,
        may_download=caller.is_presenter,
    )


@router.post("", status_code=201, openapi_extra=FILE_BODY)
async def upload_dataset(
    request: Request,
    services: ServicesDep,
    caller: CallerDep,
    uploads: UploadsDep,
    target: Annotated[str | None, Query(description="The column to predict; by default the last.")] = None,
    task: Annotated[Task | None, Query(description="By default, what the target's values suggest.")] = None,
    name: Annotated[Name, Query()] = "Upload",
) -> Preview:
    """The body is a CSV file, as it is. The answer's `id` serves as a run's `dataset`."""
    _check_room(caller.id, services, uploads)
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refusal(415, "Send the file itself as the body, not a form: curl --data-binary @FILE.")
    limit = services.limits.of(caller.id).upload_bytes
    try:
        content = await read_file(request, limit)
    except Refusal:
        raise too_large(f"{limit / MB:g} MB") from None
    async with nullcontext() if caller.is_presenter else request.app.state.students_turn:
        preview, packed = await services.pool.run(jobs.parse, content, target, task)
    upload = Upload(new_id(), caller.id, name, time.time(), preview)
    await uploads.add(upload, packed)
    return _preview(upload, uploads)


@router.get("/{dataset_id}")
async def get_dataset(
    dataset_id: str, request: Request, services: ServicesDep, caller: CallerDep, uploads: UploadsDep
) -> Preview | BuiltIn:
    """An upload's preview, for anyone who has its id, or a built-in set with the state of its download."""
    if dataset_id in BUILT_IN:
        return _built_in(dataset_id, request, services, caller)
    return _preview(uploads.get(dataset_id), uploads)


@router.patch("/{dataset_id}", responses={201: {"model": Preview, "description": "The change made a copy."}})
async def change_dataset(
    change: UploadChange, upload: OwnUploadDep, response: Response, services: ServicesDep, uploads: UploadsDep
) -> Preview:
    """Rename an upload, or change its target, task or features.

    A run's data never changes. If runs use the upload, a new reading is therefore stored as a copy, and the
    answer is a 201 with the copy's `id`.
    """
    old = preview = upload.preview
    if change.target or change.task or change.features is not None:
        same = old if change.target in (None, old["target"]) else {}
        task = change.task or same.get("task")
        features = same.get("features") if change.features is None else change.features
        choice = change.target or old["target"], task, features
        preview = await services.pool.run(jobs.reread, services.library.folder, upload.id, *choice)
    if preview != old and not await uploads.reread_if_unused(upload.id, preview):
        _check_room(upload.owner, services, uploads)
        copy = replace(
            upload, id=new_id(), name=change.name or upload.name, created=time.time(), preview=preview
        )
        await uploads.add(copy, copy_of=upload.id)
        response.status_code, upload = 201, copy
    elif change.name:
        await uploads.rename(upload.id, change.name)
    return _preview(uploads.get(upload.id), uploads)


@router.delete("/{dataset_id}", status_code=204)
async def delete_dataset(upload: OwnUploadDep, uploads: UploadsDep) -> None:
    """Delete an upload that no run or unfinished experiment uses."""
    if not await uploads.delete_if_unused(upload.id):
        runs = len(uploads.runs_using(upload.id))
        users = "a run" if runs == 1 else f"{runs} runs" if runs else "an experiment that is still going"
        raise Refusal(409, f"This data is used by {users}. Delete {'them' if runs > 1 else 'that'} first.")


@router.post("/{dataset_id}/download", status_code=202)
async def download_dataset(
    dataset_id: Literal["mnist", "fashion"], request: Request, services: ServicesDep, caller: CallerDep
) -> BuiltIn:
    """Start fetching the set, unless it is here or on its way. `GET` on the set shows the progress."""
    if not caller.is_presenter:
        raise Refusal(403, "Only the presenter can download data.")
    entry = _built_in(dataset_id, request, services, caller)
    if not entry.available and entry.progress is None:
        request.app.state.downloads[dataset_id] = Download(services.library, dataset_id)
    return _built_in(dataset_id, request, services, caller)
