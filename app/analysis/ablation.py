"""Test error with hidden neurons removed: a share of them at random, or those that a user chose."""

import numpy as np
from pydantic import BaseModel, Field

from app.analysis.answer import Answer, Examples, Sketch, heading
from app.views import probe, sketch
from core import graph, network
from core.analysis import ablation, sampling
from core.settings import SettingError
from core.trainer import Trainer


class Outcome(BaseModel):
    error: float = Field(description="Test error without the neurons.")
    intact_error: float = Field(description="With them.")
    sketch: Sketch


class Removed(BaseModel):
    neurons: list[str] = Field(examples=[["1:3", "2:0"]])
    networks: dict[str, Outcome]


class Ablation(Answer):
    """Every network loses the same neurons, and each layer's survivors are scaled up to make up for them."""

    fraction: list[float] = Field(description="Share of each layer removed.", examples=[ablation.FRACTIONS])
    dropout: list[float] = Field(
        description="Mean test error at each fraction.", examples=[[0.05, 0.05, 0.06, 0.1, 0.26]]
    )
    twin: list[float] = Field(examples=[[0.22, 0.31, 0.37, 0.46, 0.48]])
    correct: list[float] | None = Field(description="Only in a run with a mistake.", examples=[None])
    low: dict[str, list[float]] = Field(description="For each network, the 10th percentile of the draws.")
    high: dict[str, list[float]] = Field(description="The 90th.")
    draws: int = Field(description="Random choices of neurons at each fraction.")
    examples: Examples
    removed: Removed | None = Field(description="The answer to `remove`.")


def measure(trainer: Trainer) -> Ablation:
    data = sampling.examples_for(trainer)
    table = ablation.by_fraction(trainer, data)
    mean, low, high = (
        dict(zip(trainer.recipe.networks(), figures.T.round(10).tolist(), strict=True))
        for figures in (table.mean(axis=1), *np.quantile(table, (0.1, 0.9), axis=1))
    )
    return Ablation(
        **heading(trainer),
        fraction=list(ablation.FRACTIONS),
        dropout=mean["dropout"],
        twin=mean["twin"],
        correct=mean.get("correct"),
        low=low,
        high=high,
        draws=table.shape[1],
        examples=len(data.test_x),
        removed=None,
    )


def parse(names: list[str], hidden: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    """(layer, unit) of each neuron named, once and in order."""
    known = {graph.node_id(i, unit): (i, unit) for i, units in enumerate(hidden, 1) for unit in range(units)}
    if not known.keys() >= set(names):
        allowed = ", ".join(f"{i}:0 to {i}:{units - 1}" for i, units in enumerate(hidden, 1))
        raise SettingError("remove", f"must name hidden neurons as layer:unit ({allowed})")
    return tuple(sorted({known[name] for name in names}))


def remove(trainer: Trainer, neurons: tuple[tuple[int, int], ...]) -> Removed:
    data = sampling.examples_for(trainer)
    gates = ablation.rescaled(ablation.without(trainer.recipe.settings.hidden, neurons))
    errors, intact = ablation.errors(trainer, data, gates), ablation.errors(trainer, data, ())
    predictions = data.loss.predict(network.outputs(trainer.params, probe(data), gates))
    networks = {
        name: Outcome(error=errors[i], intact_error=intact[i], sketch=sketch(data, predictions[i]))
        for i, name in enumerate(trainer.recipe.networks())
    }
    return Removed(neurons=[graph.node_id(*neuron) for neuron in neurons], networks=networks)
