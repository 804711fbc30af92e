"""Turning an exported file into a run of one's own."""

import asyncio
import time
from dataclasses import replace

from pydantic import ValidationError

from app.access import new_id
from app.data.schemas import Preview, UploadChange
from app.data.uploads import Upload, Uploads, preview_in
from app.limits import PRESENTER
from app.runs import archive, store
from app.runs.archive import Archive
from app.runs.run import Run
from app.services import Services


async def import_run(services: Services, owner: str, content: bytes) -> tuple[Run, str]:
    """The run, paused, and its key. If it is refused, its data doesn't stay either."""
    pool = services.runs.pools["presenter" if owner == PRESENTER else "students"]
    found = await pool.run(archive.unpack, content, services.limits.of(owner).import_bytes)
    if not found.upload or preview_in(services.config.folder, found.upload.id) == found.upload.preview:
        return await _add(services, owner, found)
    taken = preview_in(services.config.folder, found.upload.id) is not None
    upload = Upload(
        new_id() if taken else found.upload.id, owner, found.upload.name, time.time(), found.upload.preview
    )
    try:
        UploadChange.model_validate({"name": upload.name})
        Preview(id=upload.id, name=upload.name, created=upload.created, runs=0, **upload.preview)
    except ValidationError:
        raise archive.damaged() from None
    uploads = Uploads(services.database, services.limits)
    await uploads.add(upload, found.upload.sheet)
    try:
        return await _add(services, owner, archive.on_dataset(found, upload.id))
    finally:
        await uploads.delete_if_unused(upload.id)


async def _add(services: Services, owner: str, found: Archive) -> tuple[Run, str]:
    run = replace(await services.runs.draft(owner, found.wish), step=found.step, diverged=found.diverged)
    await asyncio.to_thread(archive.check_checkpoints, found, services.runs.training.history(run, run.step))
    key = await services.runs.add(
        run, lambda connection: store.add_history(connection, run.id, found.points, found.checkpoints)
    )
    return run, key
