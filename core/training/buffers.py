"""The arrays that training writes to, laid out for speed. Nothing here changes what is computed."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Floats
from ..parameters import Architecture, Parameters
from ..settings import Settings
from .optimizers import Rule

CHUNK = 65_536  # floats that the optimiser works on at a time: its passes then stay in the CPU's cache


@dataclass(frozen=True)
class Checkpoint:
    """All that is needed, beside the recipes and data, to go on from `step`."""

    step: int
    arrays: Floats  # (arrays, networks, size): the parameters, those before the step, the optimiser's state


class Buffers:
    def __init__(self, architecture: Architecture, arrays: Floats, parts: list[slice]) -> None:
        """`parts` cut the stack into the networks that share a forward and a backward pass."""
        _keep_freed_memory()
        params, before, *self._state = map(_aligned, arrays)
        self.params = Parameters(architecture, params)
        self.before = Parameters(architecture, before)  # as the latest step found them
        self.gradients = Parameters(architecture, _aligned(params))
        self._chunks = [self._in_chunks(params, before), self._in_chunks(before, params)]
        self.parts = [(self.params.part(each), self.gradients.part(each)) for each in parts]
        self._parts_before = [(self.before.part(each), self.gradients.part(each)) for each in parts]

    def arrays(self) -> Floats:
        return np.array([self.params.flat, self.before.flat, *self._state])

    def descend(self, optimizer: Rule, settings: Settings, step: int) -> None:
        """Subtract from the parameters what `optimizer` leaves in the gradient.

        The result overwrites the parameters of two steps ago, so keeping `before` costs no copy.
        """
        for old, new, gradient, state in self._chunks[0]:
            optimizer(settings, step, gradient, state)
            np.subtract(old, gradient, out=new)
        self.params, self.before = self.before, self.params
        self.parts, self._parts_before = self._parts_before, self.parts
        self._chunks.reverse()

    def flush_denormals(self) -> None:
        """Numbers that decay towards 0 become denormal, and arithmetic on those is many times slower."""
        for numbers in (self.params.flat, *self._state):
            numbers *= np.abs(numbers) > 1e-30

    def _in_chunks(self, old: Floats, new: Floats) -> list[tuple[Floats, Floats, Floats, list[Floats]]]:
        arrays = [each.reshape(-1) for each in (old, new, self.gradients.flat, *self._state)]
        chunks = ([each[start : start + CHUNK] for each in arrays] for start in range(0, old.size, CHUNK))
        return [(old, new, gradient, state) for old, new, gradient, *state in chunks]


@cache
def _keep_freed_memory() -> None:
    """On Linux, malloc hands each pass's arrays back to the system, which slows training by a third.

    It stops doing so for arrays that are smaller than the largest it has yet freed; see mallopt(3).
    """
    np.empty(16 * 2**20, np.uint8)


def _aligned(array: Floats) -> Floats:
    """A copy that starts where a line of the CPU's cache does, which makes each pass a fifth quicker."""
    spare = np.empty(array.nbytes + 64, np.uint8)
    start = -spare.ctypes.data % 64
    copy = spare[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[:] = array
    return copy
