"""The panels' routes. Those that add nothing to core's result are here; the others have a module each."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...core.analysis import coadaptation, predictions
from ..runs.dependencies import AskDep, DoneStep
from ..web import json_answer
from . import ablation, ensemble, examples, mistakes, neuron, probe, pytorch, scaling, step, uncertainty

router = APIRouter(prefix="/api", tags=["analysis"])


@router.get("/runs/{run_id}/predictions", response_model=predictions.Predictions)
async def repeat_a_prediction(
    ask: AskDep,
    step: DoneStep,
    example: Annotated[int, Query(ge=0, description="A test example.")] = 0,
    count: Annotated[int, Query(ge=1, le=200)] = 20,
) -> Response:
    """The same input `count` times, with masks on and as at test time."""
    return json_answer(await ask.trainer(step, predictions.repeat, example, count))


@router.get("/runs/{run_id}/coadaptation", response_model=coadaptation.Coadaptation)
async def measure_coadaptation(ask: AskDep, step: DoneStep) -> Response:
    """How much the cost of losing one neuron depends on another being there, and how often neurons fire."""
    return json_answer(await ask.trainer(step, coadaptation.measure, slow=True))


for panel in (step, scaling, mistakes, ensemble, uncertainty, ablation, probe, neuron, pytorch, examples):
    router.include_router(panel.router)
