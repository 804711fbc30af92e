"""The route of the panel “Ensemble”, which adds pictures of the networks to core's figures."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...core.analysis import ensemble, sampling
from ...core.results import Result, about
from ...core.training.trainer import Trainer
from ..runs.dependencies import AskDep, DoneStep
from ..views.packing import bits, rounded
from ..views.predictions import Packed, grid, pack
from ..web import json_answer

router = APIRouter()


class SubNetwork(Result):
    """The mask of one step's first example, on the weights of the step analysed."""

    step: int
    masks: list[str] = about(
        "The neurons that stayed: the input's, then each hidden layer's.", ["11", "01101"]
    )
    error: float
    sketch: Packed


class Ensemble(ensemble.Ensemble):
    gallery: list[SubNetwork] = about("The latest steps' thinned networks.")
    sketches: dict[str, Packed] = about("Of `full`, `arithmetic` and `geometric`. Their form may change.")
    disagreement: list[float] = about(
        "At each input that was plotted: the share of networks outvoted or, in a regression, "
        "the standard deviation of their answers."
    )


@router.get("/runs/{run_id}/ensemble", response_model=Ensemble)
async def average_thinned_networks(
    ask: AskDep,
    step: DoneStep,
    count: Annotated[
        int | None,
        Query(ge=1, le=2**ensemble.MAX_ENUMERATED, description="If left out, 200; all of a tiny network's."),
    ] = None,
    gallery: Annotated[int, Query(ge=0, le=24, description="Visited networks to plot.")] = 8,
) -> Response:
    """The mean of many thinned networks beside the full one. A large network gets fewer by default."""
    return json_answer(await ask.trainer(step, measure, count, gallery, slow=True))


def measure(trainer: Trainer, count: int | None, gallery: int) -> Ensemble:
    data = sampling.examples_for(trainer)
    figures, plotted = ensemble.measure(trainer, count, gallery, grid(data))
    return Ensemble(
        **vars(figures),
        gallery=[
            SubNetwork(step=step, masks=list(map(bits, masks)), error=error, sketch=pack(data, predictions))
            for step, masks, error, predictions in plotted.gallery
        ],
        sketches={name: pack(data, predictions) for name, predictions in plotted.predictions.items()},
        disagreement=rounded(plotted.disagreement),
    )
