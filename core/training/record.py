"""The latest step, done again in the open: its batch, masks, values and gradients."""

import numpy as np

from .. import network
from ..arrays import Floats
from ..relatives import ON_WEIGHTS
from . import batches, masks
from .trainer import Trainer


class Record:
    """Step `trainer.step` of one network. Arrays from the passes keep their leading axis, of length 1."""

    def __init__(self, trainer: Trainer, index: int = 0) -> None:
        recipe, self.data = member = trainer.members[index]
        self.step = step = trainer.step
        self.settings = settings = recipe.at(step)
        self.before, self.after = trainer.before.network(index), trainer.params.network(index)
        # Where the batch's examples are in the training data:
        self.examples = batches.indices(
            settings.seed, len(self.data.train_x), settings.batch_size, step, step
        )[0]
        self.masks = [  # for the input and each hidden layer, (examples, units)
            np.broadcast_to(mask[0], (settings.batch_size, mask.shape[-1]))
            for mask in masks.of_steps(recipe, self.data.inputs, step, step)
        ]
        self.batch = next(batches.block([member], step, steps=1).batches())
        self.gradients = self.before.copy()
        self.layers, self.at_sums = network.gradients(self.before, self.batch, self.data.loss, self.gradients)
        self.loss = float(self.data.loss.value(self.layers[-1].z, self.batch.targets)[0])

    def gates(self, layer: int, example: int, backward: bool = False) -> Floats:
        """What one example's neurons were multiplied by: (units,)."""
        gate = self._gate(layer, example, backward, on_weights=False)
        return np.ones_like(self.layers[layer].h[0, 0]) if gate is None else gate

    def weight_gates(self, layer: int, example: int, backward: bool = False) -> Floats:
        """The same for the weights that leave them, (inputs, outputs). All are 1, except in DropConnect."""
        gate = self._gate(layer, example, backward, on_weights=True)
        return np.broadcast_to(np.float32(1), self.before.weights[layer].shape[1:]) if gate is None else gate

    def _gate(self, layer: int, example: int, backward: bool, on_weights: bool) -> Floats | None:
        gate = ((backward and self.batch.backward_gates) or self.batch.gates)[layer]
        if gate is None or (gate.ndim == ON_WEIGHTS) != on_weights:
            return None
        own: Floats = gate[0, example % gate.shape[1]]
        return own
