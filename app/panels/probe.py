"""A place on the map, sent through the network picture."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Response

from ...core.data.dataset import Dataset
from ...core.data.plane import Plane
from ...core.results import Result, about
from ...core.training.trainer import Trainer
from ..errors import Refusal
from ..runs.dependencies import AskDep
from ..views.picture import Picture, picture
from ..web import json_answer

router = APIRouter()

Coordinate = Annotated[
    float, Query(ge=-10_000, le=10_000, description="In the terms of the data's `extent`.")
]


class Probe(Result):
    picture: Picture = about("The step's own, but for the values, which are this place's.")
    title: str
    note: str


@router.get("/runs/{run_id}/probe", response_model=Probe)
async def probe_a_place(
    ask: AskDep,
    x: Coordinate = 0,
    y: Coordinate = 0,
    step: int | None = None,
    example: Annotated[int, Query(ge=0, description="Whose mask to use, of the step's batch.")] = 0,
) -> Response:
    """A place on the map, through the weights and the mask of a step. The step did not train on it."""
    if example >= (size := ask.run.settings.batch_size):
        raise Refusal(422, f"example must be from 0 to {size - 1}", "example")
    return json_answer(await ask.trainer(ask.run.done_step(step), probe, x, y, example))


def plane_of(data: Dataset) -> Plane:
    if not data.plane:
        raise Refusal(409, "This needs points in a plane, such as Moons. This run's data has no map.")
    return data.plane


def probe(trainer: Trainer, x: float, y: float, example: int) -> Probe:
    inputs = plane_of(trainer.data).inputs
    when = f"at step {trainer.step:,}" if trainer.step else "before the first step"
    as_read = " The sensors read it without noise." * bool(inputs.noise)
    return Probe(
        picture=picture(trainer, example, inputs.at(np.array([[x, y]], np.float32))[0]),
        title=f"Your point, {when}",
        note=f"This point is not trained on.{as_read}",
    )
