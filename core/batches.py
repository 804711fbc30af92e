"""Which examples each step trains on, and with which gates.

The examples come in epochs, each a fresh shuffle, laid end to end and cut into batches. A step of a small
network takes microseconds, so its inputs are prepared for many steps at once.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from core import dropout, masks
from core.arrays import Floats, Ints
from core.datasets import Dataset
from core.mistakes import RULES
from core.network import Gates
from core.randomness import Purpose, Stream
from core.recipe import Recipe
from core.settings import Settings

BLOCK_STEPS = 200
BLOCK_FLOATS = 500_000


class Member(NamedTuple):
    """One network of a stack."""

    recipe: Recipe
    data: Dataset


class Batch(NamedTuple):
    """One step's work, for every network of a stack."""

    x: Floats  # (networks, examples, inputs)
    goals: Floats  # (networks, examples, outputs)
    gates: Gates
    backward_gates: Gates  # the same, but for the mistake no_backward_mask


@lru_cache(maxsize=8)  # a large data set spends many blocks inside one epoch
def _epochs(seed: int, examples: int, first: int, last: int) -> Ints:
    words = Stream(seed, Purpose.BATCHES).skip(first * examples).words((last - first + 1) * examples)
    return np.argsort(words.reshape(-1, examples)).ravel()


def indices(seed: int, examples: int, batch_size: int, first: int, last: int) -> Ints:
    """The training examples of steps `first` to `last`: (steps, batch_size)."""
    start, stop = (first - 1) * batch_size, last * batch_size
    order = _epochs(seed, examples, start // examples, (stop - 1) // examples)
    return order[start % examples :][: stop - start].reshape(-1, batch_size)


def block(members: Sequence[Member], first: int, last: int) -> Iterator[Batch]:
    """Batches from step `first` on: at least one, none past `last`, and none across a change of settings."""
    settings, data = members[0].recipe.settings, members[0].data
    floats = settings.batch_size * (data.inputs + data.outputs)
    floats += masks.rows(settings) * (data.inputs + sum(settings.hidden))
    last = min(last, first + min(BLOCK_STEPS - 1, BLOCK_FLOATS // (floats * len(members))))
    last = min(next(member.recipe.spans(first, last))[1] for member in members)

    @cache  # members with one seed and one data set share their examples
    def examples(seed: int, data: Dataset) -> tuple[Floats, Floats]:
        chosen = indices(seed, len(data.train_x), settings.batch_size, first, last)
        return data.train_x.take(chosen, axis=0), data.loss.goals(data.train_y.take(chosen))

    x, goals = zip(*(examples(member.recipe.settings.seed, member.data) for member in members), strict=True)
    widths = (data.inputs, *settings.hidden)
    now = [member.recipe.at(first) for member in members]
    gates = [_gates(now, layer, units, first, last) for layer, units in enumerate(widths)]
    forward = backward = _by_step(gates, last - first + 1)
    if any(each.mistake for each in now):
        backward = _by_step([_backward_gates(now, layer) for layer in gates], last - first + 1)
    return map(Batch, np.stack(x, axis=1), np.stack(goals, axis=1), forward, backward)


def _gates(settings: Sequence[Settings], layer: int, units: int, first: int, last: int) -> Floats | None:
    """One layer's gates, (steps, networks, rows, units); None where no network drops anything."""
    keeps = [masks.keeps(each)[layer] for each in settings]
    if min(keeps) == 1:
        return None
    shape = masks.rows(settings[0]), units
    seeds = {each.seed for each in settings}
    uniforms = {seed: masks.uniforms(seed, layer, shape, first, last) for seed in seeds}
    gates = np.empty((last - first + 1, len(settings), *shape), np.float32)
    for i, (each, keep) in enumerate(zip(settings, keeps, strict=True)):
        if keep < 1:
            gates[:, i] = RULES[each.mistake].forward_gate(dropout.flip(uniforms[each.seed], keep), keep)
        else:
            gates[:, i] = 1
    return gates


def _backward_gates(settings: Sequence[Settings], forward: Floats | None) -> Floats | None:
    if forward is None:
        return None
    return np.stack([RULES[each.mistake].backward_gate(forward[:, i]) for i, each in enumerate(settings)], 1)


def _by_step(layers: Sequence[Floats | None], steps: int) -> list[Gates]:
    return list(zip(*([None] * steps if gates is None else gates for gates in layers), strict=True))
