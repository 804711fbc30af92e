"""The routes of the panel “Scaling”."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from ...core.analysis.scaling import ACTIVATIONS, LayerInputs, Scaling, demonstrate, layer_inputs
from ..compute import Ticket
from ..runs.dependencies import AskDep, DoneStep
from ..web import COMMAS, AnswersDep, CallerDep, json_answer

router = APIRouter()

Activation = Annotated[float, Field(ge=-1000, le=1000)]


@router.get("/runs/{run_id}/scaling", response_model=LayerInputs)
async def measure_layer_inputs(ask: AskDep, step: DoneStep) -> Response:
    """Each layer's mean input in training and at test time, under three ways to scale."""
    return json_answer(await ask.trainer(step, layer_inputs, slow=True))


@router.get("/scaling", response_model=Scaling)
async def demonstrate_scaling(
    answers: AnswersDep,
    caller: CallerDep,
    keep: Annotated[float, Query(ge=0.01, le=1)] = 0.8,
    seed: Annotated[int, Query(ge=0, lt=2**32, description="For NumPy's `default_rng`.")] = 1,
    draws: Annotated[int, Query(ge=1, le=1_000_000)] = 200_000,
    activations: Annotated[
        list[Activation] | None, COMMAS, Query(max_length=10, description="Numbers, with commas between.")
    ] = None,
) -> Response:
    """Dropout applied to a few activations once, and then averaged over many draws."""
    ticket = Ticket(caller.queue, "quick")
    return json_answer(await answers.get(ticket, demonstrate, activations or ACTIVATIONS, keep, seed, draws))
