"""The latest step, opened up: its batch, masks, values and gradients, from the weights that it found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import batches, masks, network
from core.arrays import Bools, Floats, Ints
from core.batches import Batch
from core.network import Layer
from core.parameters import Parameters
from core.settings import Settings
from core.trainer import Trainer


@dataclass(frozen=True)
class Record:
    """Step `trainer.step` of one network. Arrays from the passes keep their leading axis, of length 1.

    Parts are worked out when first asked for, so read it before the trainer moves on.
    """

    trainer: Trainer
    index: int = 0

    @cached_property
    def settings(self) -> Settings:
        return self.trainer.members[self.index].recipe.at(self.trainer.step)

    @cached_property
    def before(self) -> Parameters:
        return self.trainer.before.network(self.index)

    @cached_property
    def examples(self) -> Ints:
        """Where the batch's examples are in the training data."""
        step, count = self.trainer.step, len(self.trainer.members[self.index].data.train_x)
        chosen: Ints = batches.indices(self.settings.seed, count, self.settings.batch_size, step, step)[0]
        return chosen

    @cached_property
    def masks(self) -> list[Bools]:
        """For the input and each hidden layer, (examples, units)."""
        recipe, data = self.trainer.members[self.index]
        layers = masks.of_steps(recipe, data.inputs, self.trainer.step, self.trainer.step)
        return [np.broadcast_to(mask[0], (self.settings.batch_size, mask.shape[-1])) for mask in layers]

    @cached_property
    def batch(self) -> Batch:
        return next(batches.block([self.trainer.members[self.index]], self.trainer.step, self.trainer.step))

    @cached_property
    def layers(self) -> list[Layer]:
        return network.forward(self.before, self.batch.x, self.batch.gates)

    @cached_property
    def loss(self) -> float:
        return float(self.trainer.data.loss.value(self.layers[-1].z, self.batch.goals)[0])

    @cached_property
    def gradients(self) -> tuple[Parameters, list[Floats]]:
        """The loss's gradient at the parameters, and at each hidden layer's h and then the outputs."""
        at_outputs = self.trainer.data.loss.gradient(self.layers[-1].z, self.batch.goals)
        into = self.before.copy()
        at_hidden = network.backward(self.before, self.layers, at_outputs, self.batch.backward_gates, into)
        return into, [*at_hidden, at_outputs]
