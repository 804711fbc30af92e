"""One step's numbers, neuron by neuron, for one example of its batch."""

import numpy as np
from pydantic import BaseModel, Field

from app.analysis.answer import Answer, heading
from core.analysis import walkthrough
from core.record import Record
from core.settings import SettingError
from core.trainer import Trainer


class LayerSteps(BaseModel):
    """The input or a hidden layer. Each list has a number for every neuron."""

    keep: float
    coin: list[float] = Field(description="A random number from 0 to 1. Under keep, the neuron stays.")
    mask: list[int]
    value: list[float] = Field(description="Before dropout.")
    sent: list[float] = Field(description="After it.")
    arriving: list[float] | None = Field(description="The batch loss's gradient at `sent`. Not for inputs.")
    gradient: list[float] | None = Field(description="Its gradient at `value`, as backpropagation found it.")
    weight_gradient: list[float] = Field(description="The largest at any of its weights, over the batch.")
    moved: list[float] = Field(description="The furthest that the update moved any of its weights.")


class Walkthrough(Answer):
    example: int = Field(description="Its place in the batch.")
    batch_size: int
    layers: list[LayerSteps]
    prediction: list[float] = Field(description="A probability for each class, or a regression's number.")
    target: int | float
    loss: float = Field(description="This example's.")
    batch_loss: float = Field(description="The mean over the batch.")
    output_gradient: list[float] = Field(description="The batch loss's gradient at this example's outputs.")
    dropped_moved_by: list[str] = Field(
        description="If the update moved a dropped neuron's weights, what in this run can do so: `momentum`, "
        "`adam`, `l2`, `max_norm`, `other_examples` (their masks differ) or `no_backward_mask`.",
        examples=[["adam"]],
    )


def follow(trainer: Trainer, example: int) -> Walkthrough:
    record, data = Record(trainer), trainer.data
    size = record.settings.batch_size
    if example >= size:
        raise SettingError("example", f"must be from 0 to {size - 1}, as a batch has {size}")
    layers = walkthrough.follow(record, example)
    outputs, goals = (each[0, example : example + 1] for each in (record.layers[-1].z, record.batch.goals))
    return Walkthrough(
        **heading(trainer),
        example=example,
        batch_size=size,
        layers=[
            LayerSteps(**{name: np.asarray(each).tolist() for name, each in layer._asdict().items()})
            for layer in layers
        ],
        prediction=data.loss.predict(outputs)[0].tolist(),
        target=data.train_y[record.examples[example]].item(),
        loss=float(data.loss.value(outputs, goals)),
        batch_loss=record.loss,
        output_gradient=record.gradients[1][-1][0, example].tolist(),
        dropped_moved_by=walkthrough.why_dropped_neurons_moved(record, layers),
    )
