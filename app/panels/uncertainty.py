"""The routes of the panel “Uncertainty”, and of the note on a surprising test loss."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from ...core.analysis import drawing, ensemble, far, rotation, surprise, uncertainty
from ...core.results import about
from ...core.training.trainer import Trainer
from ..runs.dependencies import AskDep, DoneStep
from ..views.predictions import GRID, Packed, pack
from ..web import json_answer

router = APIRouter(prefix="/runs/{run_id}")

POINT = "[0-9]{1,3}_[0-9]{1,3}"
StrokeText = Annotated[str, Field(pattern=f"^{POINT}(-{POINT})*$", max_length=8 * drawing.MOST_POINTS)]


class FarMaps(far.Far):
    sketches: dict[str, Packed] = about("Of `full`, `monte_carlo` and `twin`. Their form may change.")


@router.get("/uncertainty", response_model=uncertainty.Uncertainty)
async def measure_uncertainty(
    ask: AskDep,
    step: DoneStep,
    count: Annotated[
        int | None, Query(ge=1, le=2**ensemble.MAX_ENUMERATED, description="If left out, 200.")
    ] = None,
) -> Response:
    """Loss and calibration of the full network, of Monte Carlo dropout and of the twin."""
    return json_answer(await ask.trainer(step, uncertainty.measure, count, slow=True))


@router.get("/uncertainty/maps", response_model=FarMaps)
async def look_beyond_the_data(ask: AskDep, step: DoneStep) -> Response:
    """The same three networks on a map four times as wide as the data."""
    return json_answer(await ask.trainer(step, far_maps, slow=True))


def far_maps(trainer: Trainer) -> FarMaps:
    figures, predicted = far.measure(trainer, GRID)
    return FarMaps(
        **vars(figures), sketches={name: pack(trainer.data, each) for name, each in predicted.items()}
    )


@router.get("/uncertainty/image", response_model=rotation.Rotation)
async def rotate_an_image(
    ask: AskDep,
    step: DoneStep,
    example: Annotated[int, Query(ge=0, description="A test example.")] = 0,
    strokes: Annotated[
        list[StrokeText] | None,
        Query(
            max_length=drawing.MOST_POINTS,
            description="A drawing in its place. A stroke is points as across_down, such as 0_0-50_0-20_90.",
        ),
    ] = None,
) -> Response:
    """The votes of thinned networks on one image, at every 15 degrees."""
    points = [[tuple(map(int, point.split("_"))) for point in stroke.split("-")] for stroke in strokes or ()]
    return json_answer(await ask.trainer(step, rotation.measure, example, points, slow=True))


@router.get("/surprise", response_model=surprise.Surprise)
async def explain_a_high_loss(ask: AskDep, step: DoneStep) -> Response:
    """Says so if the full network's test loss is far above the twin's, and averaging would lower it."""
    return json_answer(await ask.trainer(step, surprise.explain, slow=True))
