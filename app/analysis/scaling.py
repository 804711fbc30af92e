"""The scaling problem, on a few numbers and on a run's network."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, Field

from app.analysis.answer import Answer, heading
from app.views.packing import rounded
from core import masks
from core.analysis import scaling
from core.trainer import Trainer

ACTIVATIONS = (0.2, 0.9, 0.5, 0.7, 0.1)


class Running(BaseModel):
    draws: list[int] = Field(examples=[[1, 2]])
    average: list[list[float]] = Field(description="After so many draws, for each activation.")


class Scaling(BaseModel):
    activations: list[float] = Field(examples=[ACTIVATIONS])
    keep: float = Field(examples=[0.8])
    mask: list[int] = Field(description="Of the one draw; 1 is kept.", examples=[[1, 0, 1, 0, 1]])
    one_draw: list[float] = Field(examples=[[0.25, 0, 0.625, 0, 0.125]])
    average: list[float] = Field(description="Of the later draws.", examples=[[0.2, 0.901, 0.5, 0.699, 0.1]])
    running: Running


def demonstrate(activations: Sequence[float], keep: float, seed: int, draws: int) -> Scaling:
    shown = scaling.demonstrate(np.array(activations), keep, draws, np.random.default_rng(seed))
    return Scaling(
        activations=list(activations),
        keep=keep,
        mask=shown.mask.astype(int).tolist(),
        one_draw=shown.one_draw.tolist(),
        average=shown.averages[-1].tolist(),
        running=Running(draws=shown.draws.tolist(), average=rounded(shown.averages, 6)),
    )


class Received(BaseModel):
    """The mean size of the values that reach each hidden layer, and then the output layer."""

    train: list[float] = Field(examples=[[0.58, 0.25, 0.14, 0.25]])
    test: list[float] = Field(examples=[[0.58, 0.25, 0.12, 0.21]])


class LayerInputs(Answer):
    """The run's weights, on the same examples and masks, under three ways to scale."""

    layer_keeps: list[float] = Field(description="The keep of the layer that sends them.")
    inverted: Received = Field(description="Survivors are divided by keep in training.")
    weight_scaling: Received = Field(description="Weights are multiplied by keep at test time.")
    no_scaling: Received


def layer_inputs(trainer: Trainer) -> LayerInputs:
    schemes = {
        name: Received(train=train.tolist(), test=test.tolist())
        for name, (train, test) in scaling.mean_inputs(trainer).items()
    }
    keeps = masks.keeps(trainer.recipe.at(trainer.step))
    return LayerInputs(**heading(trainer), layer_keeps=list(keeps), **schemes)
