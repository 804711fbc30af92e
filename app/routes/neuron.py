"""The map behind a neuron's tooltip."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.services import RunDep, ServicesDep
from app.views.neuron import response

router = APIRouter(prefix="/api/runs/{run_id}", tags=["page"])
Index = Annotated[int, Query(ge=0)]


class NeuronMap(BaseModel):
    step: int
    layer: int
    unit: int
    scale: float = Field(description="A level times this is the neuron's value.")
    levels: list[int] = Field(
        description="A square grid over the data's extent, row by row from the bottom left."
    )


@router.get("/neuron")
async def neuron(
    run: RunDep, services: ServicesDep, layer: Index, unit: Index, step: int | None = None
) -> NeuronMap:
    """What one neuron responds to, on 2-D data."""
    return NeuronMap(**await services.runs.inspect(run, step, response, layer, unit))
