"""The route of the panel “Remove neurons”."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...core import network
from ...core.analysis import ablation, graph, sampling
from ...core.results import Result, about
from ...core.specs import SettingError
from ...core.training.trainer import Trainer
from ..encoding import encoded, from_json
from ..runs.dependencies import AskDep, DoneStep
from ..views.predictions import Packed, inputs_to_plot, pack
from ..web import COMMAS, json_answer

router = APIRouter()


class Removal(Result):
    error: float = about("Test error without the neurons.")
    intact_error: float = about("With them.")
    sketch: Packed


class Removed(Result):
    neurons: list[str] = about("As layer:unit.", ["1:3", "2:0"])
    networks: dict[str, Removal]


class Ablation(ablation.Ablation):
    removed: Removed | None = about("The answer to `remove`.")


@router.get("/runs/{run_id}/ablation", response_model=Ablation)
async def remove_neurons(
    ask: AskDep,
    step: DoneStep,
    remove: Annotated[
        list[str] | None, COMMAS, Query(max_length=1000, description="Hidden neurons, such as 1:3,2:0.")
    ] = None,
) -> Response:
    """Test error against the share of hidden neurons removed, and without any chosen ones."""
    removed = None
    if remove is not None:
        removed = encoded(await ask.trainer(step, without, _parse(remove, ask.run.settings.hidden)))
    return json_answer(from_json(await ask.trainer(step, ablation.measure, slow=True)) | {"removed": removed})


def _parse(names: list[str], hidden: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    """(layer, unit) of each neuron named, once and in order."""
    known = {graph.node_id(i, unit): (i, unit) for i, units in enumerate(hidden, 1) for unit in range(units)}
    if not known.keys() >= set(names):
        allowed = ", ".join(f"{i}:0 to {i}:{units - 1}" for i, units in enumerate(hidden, 1))
        raise SettingError("remove", f"must name hidden neurons as layer:unit ({allowed})")
    return tuple(sorted({known[name] for name in names}))


def without(trainer: Trainer, neurons: tuple[tuple[int, int], ...]) -> Removed:
    data = sampling.examples_for(trainer)
    gates = ablation.rescaled(ablation.without(trainer.recipe.settings.hidden, neurons))
    errors, intact = ablation.errors(trainer, data, [gates, ()]).tolist()
    predictions = data.loss.predict(network.outputs(trainer.params, inputs_to_plot(data), gates))
    networks = {
        name: Removal(error=errors[i], intact_error=intact[i], sketch=pack(data, predictions[i]))
        for i, name in enumerate(trainer.recipe.networks)
    }
    return Removed(neurons=[graph.node_id(*neuron) for neuron in neurons], networks=networks)
