"""Questions about a run's networks at any step. None of them affects training."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.responses import PlainTextResponse
from pydantic import BeforeValidator, Field

from app.analysis import (
    ablation,
    coadaptation,
    ensemble,
    mistakes,
    predictions,
    pytorch,
    scaling,
    walkthrough,
)
from app.services import RunDep, ServicesDep
from core.settings import SPECS

router = APIRouter(prefix="/api", tags=["analysis"])


async def _step(
    run: RunDep,
    step: Annotated[int | None, Query(description="Counts from 1; by default, the latest.")] = None,
) -> int:
    return run.done_step(step, least=1)


Step = Annotated[int, Depends(_step)]
Commas = BeforeValidator(lambda given: [item for each in given for item in str(each).split(",") if item])
Activation = Annotated[float, Field(ge=-1000, le=1000)]


@router.get("/runs/{run_id}/walkthrough")
async def follow_one_step(
    run: RunDep,
    services: ServicesDep,
    step: Step,
    example: Annotated[int, Query(ge=0, description="A place in the step's batch.")] = 0,
) -> walkthrough.Walkthrough:
    """Every neuron's coin, value, gradient and update in one step, for one example."""
    return await services.runs.inspect(run, step, walkthrough.follow, example)


@router.get("/runs/{run_id}/predictions")
async def repeat_a_prediction(
    run: RunDep,
    services: ServicesDep,
    step: Step,
    example: Annotated[int, Query(ge=0, description="A test example.")] = 0,
    count: Annotated[int, Query(ge=1, le=200)] = 20,
) -> predictions.Predictions:
    """The same input `count` times, with masks on and as at test time."""
    return await services.runs.inspect(run, step, predictions.repeat, example, count)


@router.get("/runs/{run_id}/scaling")
async def measure_layer_inputs(run: RunDep, services: ServicesDep, step: Step) -> scaling.LayerInputs:
    """Each layer's mean input in training and at test time, under three ways to scale."""
    return await services.runs.inspect(run, step, scaling.layer_inputs)


@router.get("/runs/{run_id}/ensemble")
async def average_thinned_networks(
    run: RunDep,
    services: ServicesDep,
    step: Step,
    count: Annotated[
        int | None,
        Query(ge=1, le=ensemble.MAX_COUNT, description="If left out, 200; all of a tiny network's."),
    ] = None,
    gallery: Annotated[int, Query(ge=0, le=24, description="Visited networks to sketch.")] = 8,
) -> ensemble.Ensemble:
    """The mean of many thinned networks beside the full one. A large network gets fewer by default."""
    return await services.runs.inspect(run, step, ensemble.measure, count, gallery)


@router.get("/runs/{run_id}/ablation")
async def remove_neurons(
    run: RunDep,
    services: ServicesDep,
    step: Step,
    remove: Annotated[
        list[str] | None,
        Commas,
        Query(
            max_length=1000, description="Hidden neurons to knock out, as layer:unit, with commas between."
        ),
    ] = None,
) -> ablation.Ablation:
    """Test error against the share of hidden neurons removed, and without any chosen ones."""
    removed = None
    if remove is not None:
        neurons = ablation.parse(remove, run.recipe.settings.hidden)
        removed = await services.runs.inspect(run, step, ablation.remove, neurons)
    answer = await services.runs.inspect(run, step, ablation.measure)
    return answer.model_copy(update={"removed": removed})


@router.get("/runs/{run_id}/coadaptation")
async def measure_coadaptation(run: RunDep, services: ServicesDep, step: Step) -> coadaptation.Coadaptation:
    """How much the cost of losing one neuron depends on another being there, and how often neurons fire."""
    return await services.runs.inspect(run, step, coadaptation.measure)


@router.get("/runs/{run_id}/pytorch", response_class=PlainTextResponse)
async def write_as_pytorch(
    run: RunDep,
    step: Annotated[int | None, Query(description="By default, the settings now in force.")] = None,
) -> str:
    """The network and its update rule as Python source, with each keep turned into PyTorch's drop."""
    settings = run.recipe.at(run.step + 1 if step is None else run.done_step(step))
    return pytorch.source(settings, run.architecture)


@router.get("/scaling")
async def demonstrate_scaling(
    services: ServicesDep,
    keep: Annotated[float, Query(ge=SPECS["keep"].low, le=SPECS["keep"].high)] = 0.8,
    seed: Annotated[int, Query(ge=0, lt=2**32, description="For NumPy's `default_rng`.")] = 1,
    draws: Annotated[int, Query(ge=1, le=1_000_000)] = 200_000,
    activations: Annotated[
        list[Activation] | None, Commas, Query(max_length=10, description="Numbers, with commas between.")
    ] = None,
) -> scaling.Scaling:
    """Dropout applied to a few activations once, and then averaged over many draws."""
    return await services.pool.run(scaling.demonstrate, activations or scaling.ACTIVATIONS, keep, seed, draws)


@router.get("/mistakes")
def list_mistakes() -> list[mistakes.Mistake]:
    """The values of the setting `mistake`, each with its wrong line of source and the right one."""
    return mistakes.describe_all()
