"""Thinned networks, their average, and the full network that stands in for it."""

import numpy as np
from pydantic import BaseModel, Field

from app.analysis.answer import Answer, Examples, Sketch, heading
from app.views import kind, probe, sketch
from app.views.packing import bits, rounded
from core import network
from core.analysis import ensemble, sampling
from core.arrays import Floats
from core.network import Gates
from core.settings import SettingError
from core.trainer import Trainer

COUNT = 200
MAX_COUNT = 2**ensemble.MAX_ENUMERATED
OVERDRAFT = 4  # a count that is asked for may cost this many times a usual analysis


class Curve(BaseModel):
    """Test error against the number averaged. The sampled networks are cut into groups of each size."""

    count: list[int] = Field(examples=[[1, 2, 5]])
    mean: list[float]
    low: list[float] = Field(description="The 10th percentile of the groups.")
    high: list[float] = Field(description="The 90th.")


class Visited(BaseModel):
    steps: int = Field(description="Steps counted, from the first. Fewer than `step` in a long run.")
    masks: int = Field(description="Masks drawn in those steps.")
    distinct: int
    neurons: int = Field(description="There are 2 to this power thinned networks.")


class SubNetwork(BaseModel):
    """The mask of one step's first example, on the weights of the step analysed."""

    step: int
    masks: list[str] = Field(description="The input's, then each hidden layer's.", examples=[["11", "01101"]])
    error: float
    sketch: Sketch


class Ensemble(Answer):
    count: int = Field(description="Thinned networks averaged.", examples=[200])
    exact: bool = Field(description="They are all that exist, each weighted by its probability.")
    droppable: int = Field(description="Neurons whose keep is under 1.", examples=[60])
    examples: Examples
    full_error: float = Field(description="Of the network with no masks.", examples=[0.051])
    ensemble_error: float = Field(description="Of the arithmetic mean of the predictions.", examples=[0.053])
    agreement: float = Field(
        description="Share of examples that those two put in one class or, in a regression, "
        "within a tenth of the targets' standard deviation.",
        examples=[0.99],
    )
    arithmetic_gap: float = Field(description="The largest difference between their predictions.")
    geometric_error: float | None = Field(description="Of the normalised geometric mean. Classes only.")
    geometric_gap: float | None = Field(description="Its largest difference from the full network.")
    curve: Curve
    visited: Visited
    gallery: list[SubNetwork] = Field(description="The latest steps' thinned networks.")
    sketches: dict[str, Sketch] = Field(description="Of `full`, `arithmetic` and, for classes, `geometric`.")
    disagreement: list[float] = Field(
        description="At each input that was sketched: the share of networks outvoted or, in a regression, "
        "the standard deviation of their answers."
    )


def measure(trainer: Trainer, count: int | None, gallery: int) -> Ensemble:
    data, params = sampling.examples_for(trainer), trainer.params.network(0)
    settings = trainer.recipe.at(trainer.step)
    x = np.concatenate([data.test_x, probe(data)]) if kind(data) in ("map", "curve") else data.test_x
    tested, sketched = slice(len(data.test_x)), slice(-len(probe(data)), None)

    def predict(gates: Gates) -> Floats:
        return data.loss.predict(network.outputs(params, x, gates)[0])

    def error(predictions: Floats) -> float:
        return float(data.loss.error(predictions[tested], data.test_y))

    affordable = sampling.affordable_passes(trainer, len(x))
    if count and count > OVERDRAFT * affordable:
        raise SettingError("count", f"must be at most {OVERDRAFT * affordable:,} for a network this large")
    droppable = sum(ensemble.droppable(settings, data.inputs))
    exact = count is None and droppable <= ensemble.MAX_ENUMERATED and 2**droppable <= affordable
    count = count or min(COUNT, affordable)

    average, groups = ensemble.Average(params, data.loss, x), ensemble.Groups(data, count)
    for gates in sampling.sub_networks(trainer, sampling.stream(trainer, sampling.Topic.ENSEMBLE), count):
        groups.add(average.add(gates)[tested])
    if exact:
        average = ensemble.Average(params, data.loss, x)
        for gates, probability in ensemble.every_sub_network(settings, data.inputs):
            average.add(gates, probability)

    def sub_network(step: int) -> SubNetwork:
        gates = ensemble.visited_gates(trainer.recipe, data.inputs, step)
        predictions, masks = predict(gates), [bits(gate[0, 0] > 0) for gate in gates]
        drawn = sketch(data, predictions[sketched])
        return SubNetwork(step=step, masks=masks, error=error(predictions), sketch=drawn)

    full = predict(())
    means = {"arithmetic": average.arithmetic()} | (
        {"geometric": average.geometric()} if data.classes else {}
    )
    gaps = {name: float(np.abs(mean - full)[tested].max()) for name, mean in means.items()}
    return Ensemble(
        **heading(trainer),
        count=2**droppable if exact else count,
        exact=exact,
        droppable=droppable,
        examples=len(data.test_x),
        full_error=error(full),
        ensemble_error=error(means["arithmetic"]),
        agreement=ensemble.agreement(data, means["arithmetic"][tested], full[tested]),
        arithmetic_gap=gaps["arithmetic"],
        geometric_error=error(means["geometric"]) if data.classes else None,
        geometric_gap=gaps.get("geometric"),
        curve=_curve(groups),
        visited=Visited(**ensemble.visited(trainer.recipe, data.inputs, trainer.step)._asdict()),
        gallery=[sub_network(step + 1) for step in range(max(0, trainer.step - gallery), trainer.step)],
        sketches={name: sketch(data, each[sketched]) for name, each in ({"full": full} | means).items()},
        disagreement=rounded((average.outvoted() if data.classes else average.spread())[sketched]),
    )


def _curve(groups: ensemble.Groups) -> Curve:
    low, high = np.array([np.quantile(errors, (0.1, 0.9)) for errors in groups.errors.values()]).T.tolist()
    means = [float(np.mean(errors)) for errors in groups.errors.values()]
    return Curve(count=list(groups.errors), mean=means, low=low, high=high)
