"""Any step that is done, as it ran."""

import asyncio
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Query, Response

from app import schemas
from app.answers import json_answer
from app.errors import Refusal
from app.runs import snapshots
from app.services import CallerDep, RunDep, ServicesDep
from core import masks

router = APIRouter(prefix="/api/runs/{run_id}", tags=["steps"])

COINS_AT_ONCE = 100_000  # a step with more masks than this is drawn off the event loop

StepQuery = Annotated[int | None, Query(description="Counts from 1; by default, the latest.")]


async def _example(
    run: RunDep, example: Annotated[int, Query(description="Its place in the batch, from 0.")] = 0
) -> int:
    batch_size = run.settings.batch_size
    if not 0 <= example < batch_size:
        raise Refusal(422, f"example must be from 0 to {batch_size - 1}, a place in the batch.", "example")
    return example


Example = Annotated[int, Depends(_example)]


@router.get("/mask", response_model=schemas.Mask)
async def get_mask(run: RunDep, example: Example, step: StepQuery = None) -> Response:
    """The mask that a step used."""
    which = (run.recipe, run.inputs, run.done_step(step, least=1), example)
    if masks.rows(run.recipe.settings) * sum(run.architecture.widths) > COINS_AT_ONCE:
        return json_answer(await asyncio.to_thread(snapshots.mask_json, *which))
    return json_answer(snapshots.mask_json(*which))


@router.get("/graph", response_model=schemas.Graph)
async def get_graph(run: RunDep, example: Example, services: ServicesDep, step: StepQuery = None) -> Response:
    """The thinned network that a step trained."""
    step = run.done_step(step, least=1)
    return json_answer(await services.runs.inspect(run, step, snapshots.graph_json, example))


@router.get("/steps/{step}", response_model=schemas.Step)
async def get_step(
    run: RunDep, step: Annotated[int, Path(examples=[1])], services: ServicesDep, caller: CallerDep
) -> Response:
    """All that is needed to redo a step by hand, and the loss and gradients to check against."""
    step, shape = run.done_step(step, least=1), run.architecture
    numbers = 2 * shape.size + run.recipe.settings.batch_size * (run.inputs + sum(shape.widths))
    services.limits.of(caller.id).check_download(numbers)
    return json_answer(await services.runs.inspect(run, step, snapshots.step_json))


@router.get("/view", response_model=dict[Literal["picture", "portrait"], dict[str, Any]])
async def get_view(
    run: RunDep,
    example: Example,
    services: ServicesDep,
    step: StepQuery = None,
    include: Literal["picture", "portrait"] | None = None,
) -> Response:
    """What the page draws of a step, or of the untrained network at step 0. Its shape may change."""
    example = 0 if include == "portrait" else example
    return json_answer(await services.runs.inspect(run, step, snapshots.view_json, example, include))


@router.get("/data", response_model=dict[str, Any])
async def get_data(run: RunDep, services: ServicesDep) -> Response:
    """What the page draws of the run's data. Its shape may change."""
    return json_answer(await services.runs.inspect(run, 0, snapshots.data_json))
