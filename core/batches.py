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
    gates = [_gates(members, layer, units, first, last) for layer, units in enumerate(widths)]
    forward, backward = (zip(*layers, strict=True) for layers in zip(*gates, strict=True))
    return map(Batch, np.stack(x, axis=1), np.stack(goals, axis=1), forward, backward)


def _gates(members: Sequence[Member], layer: int, units: int, first: int, last: int) -> tuple[Gates, Gates]:
    """One layer's gate at each step, forward and backward; None where no network drops anything."""
    settings = [member.recipe.at(first) for member in members]
    keeps = [masks.keeps(each)[layer] for each in settings]
    steps, shape = last - first + 1, (masks.rows(settings[0]), units)
    if min(keeps) == 1:
        return [None] * steps, [None] * steps
    seeds = {each.seed for each in settings}
    uniforms = {seed: masks.uniforms(seed, layer, shape, first, last) for seed in seeds}
    forward = np.empty((steps, len(members), *shape), np.float32)
    for i, (each, keep) in enumerate(zip(settings, keeps, strict=True)):
        forward[:, i] = RULES[each.mistake].forward_gate(dropout.flip(uniforms[each.seed], keep), keep)
    backward = forward
    if any(each.mistake for each in settings):
        gates = [RULES[each.mistake].backward_gate(forward[:, i]) for i, each in enumerate(settings)]
        backward = np.stack(gates, axis=1)
    return list(forward), list(backward)
