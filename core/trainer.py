"""The training loop, over a stack of networks.

Networks in one stack share their shape, optimiser, learning rate, batch size and mask mode. Each has its own
seed, data, keeps, L2, max-norm and mistake.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core import batches, network, regularizers
from core.arrays import Floats
from core.batches import Batch, Member
from core.datasets import Dataset
from core.optimizers import OPTIMIZERS, learning_rate_at
from core.parameters import Architecture, Parameters
from core.recipe import Recipe
from core.settings import Settings

CHUNK = 65_536  # floats that the optimiser works on at a time: its passes then stay in the CPU's cache
LARGEST_SQUARED_LENGTH = 1e10  # of all parameters together; within it, a forward pass stays finite


class Diverged(ArithmeticError):
    """The next step made the weights explode. The trainer is spoiled; its `step` is the last good one."""


@dataclass(frozen=True)
class Checkpoint:
    """All that is needed, beside the recipes and data, to go on from `step`."""

    step: int
    params: Floats  # (networks, size), after the step
    before: Floats  # the same, before it
    memory: Floats  # the optimiser's, (memories, networks, size)


def architecture(settings: Settings, data: Dataset) -> Architecture:
    return Architecture((data.inputs, *settings.hidden, data.outputs), settings.activation)


class Trainer:
    def __init__(self, members: Sequence[Member], start: Checkpoint | None = None) -> None:
        settings = [member.recipe.settings for member in members]
        shape = architecture(settings[0], members[0].data)
        self._optimizer = OPTIMIZERS[settings[0].optimizer]
        if start is None:
            first = Parameters.initial(shape, [each.seed for each in settings]).flat
            start = Checkpoint(
                0, first, first, np.zeros((self._optimizer.memories, *first.shape), np.float32)
            )
        self.members = list(members)
        self.step = start.step
        self.params = Parameters(shape, _aligned(start.params))
        self.before = Parameters(shape, _aligned(start.before))  # as the latest step found them
        self._memory = [_aligned(each) for each in start.memory]
        self._gradients = Parameters(shape, _aligned(start.params))
        self._l2 = _column([each.l2 for each in settings], unless=0)
        self._max_norm = _column([each.norm_limit for each in settings], unless=np.inf)
        self._batches: Iterator[Batch] = iter(())
        self._settings = settings[0]
        self._latest: tuple[Floats, Floats] | None = None
        self._turns = [self._pieces(self.params, self.before), self._pieces(self.before, self.params)]

    @classmethod
    def of_run(cls, recipe: Recipe, data: Dataset, start: Checkpoint | None = None) -> "Trainer":
        """A run's stack: the dropout network, its twin and, beside a mistake, the correct network."""
        return cls([Member(each, data) for each in recipe.networks().values()], start)

    @property
    def recipe(self) -> Recipe:
        """The first network's recipe, which in a run is the run's own."""
        return self.members[0].recipe

    @property
    def data(self) -> Dataset:
        return self.members[0].data

    def follow(self, recipe: Recipe) -> None:
        """Take up a run's recipe after a change to steps that are still to come."""
        self.members = [Member(each, self.data) for each in recipe.networks().values()]
        self._batches = iter(())

    def checkpoint(self) -> Checkpoint:
        flat = self.params.flat
        memory = np.array(self._memory, flat.dtype).reshape(-1, *flat.shape)
        return Checkpoint(self.step, flat.copy(), self.before.flat.copy(), memory)

    def advance(self, steps: int, *, halt_on_divergence: bool = True) -> None:
        """Do `steps` steps. How a run is cut into calls has no effect on its numbers."""
        with np.errstate(all="ignore"):
            for _ in range(steps):
                self._learn(self._next_batch())
                flat = self.params.flat.ravel()
                if halt_on_divergence and not float(flat.dot(flat)) < LARGEST_SQUARED_LENGTH:
                    raise Diverged
                self.step += 1

    def batch_loss(self) -> Floats:
        """Each network's loss in the step that this trainer has just done, masks on."""
        assert self._latest is not None
        return self.data.loss.value(*self._latest)

    def _next_batch(self) -> Batch:
        batch = next(self._batches, None)
        if batch is None:
            self._settings = self.recipe.at(self.step + 1)
            self._batches = batches.block(self.members, self.step + 1, self.step + batches.BLOCK_STEPS)
            batch = next(self._batches)
        return batch

    def _learn(self, batch: Batch) -> None:
        gates = [g if g is None else network.for_each_example(g, batch.x.shape[-2]) for g in batch.gates]
        layers = network.forward(self.params, batch.x, gates)
        self._latest = layers[-1].z, batch.goals
        gradient = self.data.loss.gradient(*self._latest)
        if batch.backward_gates is not batch.gates:
            gates = list(batch.backward_gates)
        network.backward(self.params, layers, gradient, gates, into=self._gradients)
        if self._l2 is not None:
            regularizers.add_l2(self._gradients, self.params, self._l2)
        self._update(self.step + 1)
        if self._max_norm is not None:
            regularizers.limit_norms(self.params, self._max_norm)

    def _update(self, step: int) -> None:
        """Write the new weights over the ones from two steps ago, so `before` costs no copy."""
        learning_rate = learning_rate_at(self._settings, step)
        for old, new, gradient, memory in self._turns[0]:
            self._optimizer.rule(gradient, memory, learning_rate, self._settings.momentum, step)
            np.subtract(old, gradient, out=new)
            if step % 100 == 0:
                for numbers in (new, *memory):  # what fades towards 0 turns denormal, and many times slower
                    numbers *= np.abs(numbers) > 1e-30
        self.params, self.before = self.before, self.params
        self._turns.reverse()

    def _pieces(self, old: Parameters, new: Parameters) -> list[tuple[Floats, Floats, Floats, list[Floats]]]:
        """What an update works on, cut into matching chunks."""
        arrays = old.flat, new.flat, self._gradients.flat, *self._memory
        return [(a, b, c, memory) for a, b, c, *memory in zip(*map(_chunks, arrays), strict=True)]


def _column(values: list[float], unless: float) -> Floats | None:
    return None if all(value == unless for value in values) else np.array(values, np.float32)[:, None]


def _aligned(array: Floats) -> Floats:
    """A copy that starts where a line of the CPU's cache does, which makes each pass a fifth quicker."""
    spare = np.empty(array.nbytes + 64, np.uint8)
    start = -spare.ctypes.data % 64
    copy = spare[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy


def _chunks(array: Floats) -> list[Floats]:
    flat = array.reshape(-1)
    return [flat[start : start + CHUNK] for start in range(0, flat.size, CHUNK)]
