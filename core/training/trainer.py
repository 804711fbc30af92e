"""The training loop, over a stack of networks.

Networks in one stack share each NumPy call, so they must agree on the settings declared `shared`. Each has
its own data and its own value of every other setting. DropConnect's passes are of another form, so its
networks share them only with each other.
"""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from .. import network
from ..arrays import Floats
from ..data.dataset import Dataset
from ..network import Batch, Layer
from ..parameters import Architecture, Parameters
from ..recipe import Recipe
from ..settings import SHARED, Settings
from ..specs import SettingError
from . import batches, masks, regularizers
from .batches import Block, Member
from .buffers import Buffers, Checkpoint
from .optimizers import OPTIMIZERS

LARGEST_SQUARED_LENGTH = 1e10  # of all parameters together; within it, a forward pass stays finite


class Diverged(ArithmeticError):
    """The next step made the weights explode. The trainer is spoiled; its `step` is the last good one."""


def architecture(settings: Settings, inputs: int, outputs: int) -> Architecture:
    return Architecture((inputs, *settings.hidden, outputs), settings.activation)


def has_exploded(flat: Floats) -> bool:
    flat = flat.ravel()
    return not float(flat.dot(flat)) < LARGEST_SQUARED_LENGTH  # NaN has exploded too


class Trainer:
    def __init__(self, members: Sequence[Member], start: Checkpoint | None = None) -> None:
        _check_shared(members)
        self.members = list(members)
        self.recipe, self.data = members[0]  # in a run, the run's own
        stack = [member.recipe.settings for member in members]
        shape = architecture(stack[0], self.data.inputs, self.data.outputs)
        for settings in stack:
            masks.check_size(settings, shape)
        self._optimizer = OPTIMIZERS[stack[0].optimizer]
        if start is None:
            first = Parameters.initial(shape, [each.seed for each in stack]).flat
            state = [np.zeros_like(first)] * self._optimizer.state_arrays
            start = Checkpoint(0, np.array([first, first, *state]))
        self.step = start.step
        self._parts = batches.parts(members)
        self._buffers = Buffers(shape, start.arrays, self._parts)
        self._loss = self.data.loss
        self._l2 = _column([each.l2 for each in stack], unless=0)
        self._l1 = _column([each.l1 for each in stack], unless=0)
        self._max_norm = _column([each.max_norm or np.inf for each in stack], unless=np.inf)
        self.until = self.recipe.last_step  # batches are prepared ahead up to here
        self._settings = stack[0]
        self._batches: Iterator[tuple[Batch, ...]] = iter(())  # for each step, each part's
        self._latest: list[tuple[Floats, Floats]] = []  # each part's outputs and targets in the last step

    @classmethod
    def of_run(cls, recipe: Recipe, data: Dataset, start: Checkpoint | None = None) -> Self:
        """A run's stack: the dropout network, its twin and, beside a mistake, the correct network."""
        return cls([Member(each, data) for each in recipe.networks.values()], start)

    @property
    def params(self) -> Parameters:
        return self._buffers.params

    @property
    def before(self) -> Parameters:
        """The parameters as the latest step found them."""
        return self._buffers.before

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.step, self._buffers.arrays())

    def advance(self, steps: int, *, halt_on_divergence: bool = True) -> None:
        """Do `steps` steps. How a run is cut into calls has no effect on its numbers."""
        with np.errstate(all="ignore"):
            for _ in range(steps):
                self._forward_and_backward(next(self._batches, ()) or self._prepare_batches())
                self._update(halt_on_divergence)

    def blocks(self, steps: int) -> list[Block]:
        """The batches of the next steps, for each part of the stack. No setting may change among them."""
        self._settings, self._batches = self.recipe.at(self.step + 1), iter(())
        return [batches.block(self.members[part], self.step + 1, steps) for part in self._parts]

    def finish_step(self, gradients: Floats, outputs: Floats, targets: Floats) -> None:
        """Do the next step of `blocks`, whose two passes have been made elsewhere (see together.py)."""
        self._buffers.gradients.flat[:], self._latest = gradients, [(outputs, targets)]
        self._update(halt_on_divergence=True)

    def batch_loss(self) -> Floats:
        """Each network's loss in the step that this trainer has just done, masks on."""
        return np.concatenate([self._loss.value(*each) for each in self._latest])

    def outputs(self, x: Floats) -> Floats:
        """Each network's outputs with no masks."""
        return network.outputs(self.params, x)

    def _forward_and_backward(self, by_part: tuple[Batch, ...]) -> None:
        self._latest = []
        for part, batch in enumerate(by_part):
            params, gradients = self._buffers.parts[part]
            self._latest.append((self._gradients(params, batch, gradients)[-1].z, batch.targets))

    def _gradients(self, params: Parameters, batch: Batch, into: Parameters) -> list[Layer]:
        return network.gradients(params, batch, self._loss, into)[0]

    def _update(self, halt_on_divergence: bool) -> None:
        buffers, step = self._buffers, self.step + 1
        if self._l2 is not None:
            regularizers.add_l2(buffers.gradients, buffers.params, self._l2)
        if self._l1 is not None:
            regularizers.add_l1(buffers.gradients, buffers.params, self._l1)
        buffers.descend(self._optimizer.rule, self._settings, step)
        if step % 100 == 0:
            buffers.flush_denormals()
        if self._max_norm is not None:
            regularizers.limit_norms(buffers.params, self._max_norm)
        if halt_on_divergence and has_exploded(buffers.params.flat):
            raise Diverged
        self.step = step

    def _prepare_batches(self) -> tuple[Batch, ...]:
        """Prepares a block of steps, and returns the first step's batches."""
        most = self.until - self.step if self.step < self.until else batches.BLOCK_STEPS
        blocks = self.blocks(batches.block_steps(self.members, self.step + 1, most))
        self._batches = zip(*map(Block.batches, blocks), strict=True)
        return next(self._batches)


def _check_shared(members: Sequence[Member]) -> None:
    if len({(data.inputs, data.outputs) for _, data in members}) > 1:
        raise SettingError("dataset", "must have the same shape for networks that train side by side")
    changes = (change for recipe, _ in members for change in recipe.changes)
    for step in {1, *(change.step for change in changes if not change.values.keys().isdisjoint(SHARED))}:
        stack = [recipe.at(step) for recipe, _ in members]
        for name in SHARED:
            if len({getattr(settings, name) for settings in stack}) > 1:
                raise SettingError(name, "must be the same for networks that train side by side")


def _column(values: list[float], unless: float) -> Floats | None:
    return None if all(value == unless for value in values) else np.array(values, np.float32)[:, None]
