"""How much neurons depend on each other, and how their values are spread."""

import numpy as np
from pydantic import BaseModel, Field

from app.analysis.answer import Answer, Examples, heading
from app.views.packing import rounded
from core import graph
from core.analysis import coadaptation, sampling
from core.trainer import Trainer


class Neurons(BaseModel):
    """One network's hidden neurons."""

    cost: list[float] = Field(description="The rise in test error when each is lost alone.")
    pairs: list[list[float]] = Field(description="How much more one costs once the other has gone too.")
    dependence: float = Field(description="The mean size of `pairs`: the summary figure.", examples=[0.012])
    mean_cost: float = Field(description="The mean size of `cost`, for scale.", examples=[0.035])
    histogram: list[float] = Field(description="The share of all values in each bin, silent ones left out.")
    silent: float = Field(description=f"The share of values within {coadaptation.SILENT} of 0.")
    dead: float = Field(description="The share of neurons that are silent on every example.")


class Coadaptation(Answer):
    neurons: list[str] = Field(description="Those paired up: all, or each layer's first.", examples=[["1:0"]])
    examples: Examples
    bins: list[float] = Field(description="The histograms' edges. The outer bins also take values beyond.")
    networks: dict[str, Neurons]


def measure(trainer: Trainer) -> Coadaptation:
    data = sampling.examples_for(trainer, coadaptation.EXAMPLES)
    pairs, values = coadaptation.pairs(trainer, data), coadaptation.activations(trainer, data)
    count = len(pairs.neurons)
    networks = {
        name: Neurons(
            cost=rounded(pairs.cost[i], 5),
            pairs=rounded(pairs.dependence[i], 5),
            dependence=np.abs(pairs.dependence[i]).sum() / max(1, count * (count - 1)),
            mean_cost=np.abs(pairs.cost[i]).mean(),
            histogram=rounded(values.shares[i], 5),
            silent=values.silent[i],
            dead=values.dead[i],
        )
        for i, name in enumerate(trainer.recipe.networks())
    }
    return Coadaptation(
        **heading(trainer),
        neurons=[graph.node_id(*neuron) for neuron in pairs.neurons],
        examples=len(data.test_x),
        bins=rounded(values.edges, 5),
        networks=networks,
    )
