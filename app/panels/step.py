"""The route of the panel “This step”."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...core.analysis import graph, walkthrough
from ...core.specs import SettingError
from ..runs.dependencies import AskDep, DoneStep
from ..web import COMMAS, json_answer

router = APIRouter()


@router.get("/runs/{run_id}/walkthrough", response_model=walkthrough.Walkthrough)
async def follow_one_step(
    ask: AskDep,
    step: DoneStep,
    example: Annotated[int, Query(ge=0, description="A place in the batch.")] = 0,
    working: Annotated[bool, Query(description="Add the arithmetic of one neuron in each layer.")] = False,
    neurons: Annotated[
        list[str] | None, COMMAS, Query(max_length=100, description="Which to work out, such as 0:1,1:3.")
    ] = None,
) -> Response:
    """Every neuron's coin, value, gradient and update in one step, for one example."""
    chosen = None
    if working or neurons:
        chosen = _parse(neurons or [], ask.runs.training.history(ask.run, step).architecture.widths)
    return json_answer(await ask.trainer(step, walkthrough.follow, example, chosen))


def _parse(names: list[str], widths: tuple[int, ...]) -> dict[int, int]:
    """The unit named in each layer."""
    known = {graph.node_id(i, unit): (i, unit) for i, units in enumerate(widths) for unit in range(units)}
    chosen = dict(known[name] for name in names if name in known)
    if len(chosen) < len(set(names)):
        allowed = ", ".join(f"{i}:0 to {i}:{units - 1}" for i, units in enumerate(widths))
        raise SettingError("neurons", f"must name at most one neuron of each layer ({allowed})")
    return chosen
