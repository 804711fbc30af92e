"""Which examples each step trains on.

The examples come in epochs, each a fresh shuffle, laid end to end and cut into batches. A step of a small
network takes microseconds, so its examples and gates are prepared for a block of many steps at once.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby, pairwise, repeat, starmap
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..data.dataset import Dataset
from ..network import Batch, Gates
from ..parameters import Architecture
from ..randomness import Purpose, Stream
from ..recipe import Recipe
from ..settings import Settings
from . import masks

BLOCK_STEPS, BLOCK_FLOATS = 200, 2_000_000  # the most in one block


class Member(NamedTuple):
    """One network of a stack."""

    recipe: Recipe
    data: Dataset

    @property
    def architecture(self) -> Architecture:
        settings = self.recipe.settings
        return Architecture((self.data.inputs, *settings.hidden, self.data.outputs), settings.activation)


class Block(NamedTuple):
    """The batches of several steps in a row. Each array is a Batch's, with the steps as a new first axis."""

    x: Floats
    targets: Floats
    gates: Gates
    backward_gates: Gates | None

    def batches(self) -> Iterator[Batch]:
        def by_step(layers: Gates) -> Iterator[Gates]:
            return zip(*([None] * len(self.x) if each is None else each for each in layers), strict=True)

        backward = by_step(self.backward_gates) if self.backward_gates else repeat(None)
        return map(Batch, self.x, self.targets, by_step(self.gates), backward)


@lru_cache(maxsize=8)  # a large data set spends many blocks inside one epoch
def _epochs(seed: int, examples: int, first: int, last: int) -> Ints:
    words = Stream(seed, Purpose.BATCHES).skip(first * examples).words((last - first + 1) * examples)
    return np.argsort(words.reshape(-1, examples)).ravel()


def indices(seed: int, examples: int, batch_size: int, first: int, last: int) -> Ints:
    """The training examples of steps `first` to `last`: (steps, batch_size)."""
    start, stop = (first - 1) * batch_size, last * batch_size
    order = _epochs(seed, examples, start // examples, (stop - 1) // examples)
    return order[start % examples :][: stop - start].reshape(-1, batch_size)


def parts(members: Sequence[Member]) -> list[slice]:
    """The stack, cut into neighbours that can share a pass: they drop the same layers' weights, or none."""

    def thinned_weights(member: Member) -> object:
        if not masks.on_weights(member.recipe.settings):
            return None
        spans = member.recipe.spans(1, sys.maxsize)
        found = [(first, [keep < 1 for keep in masks.keeps(settings)]) for first, _, settings in spans]
        return found if any(any(each) for _, each in found) else None

    ends = accumulate((len(list(alike)) for _, alike in groupby(members, thinned_weights)), initial=0)
    return list(starmap(slice, pairwise(ends)))


def block_steps(members: Sequence[Member], first: int, most: int, most_floats: int = BLOCK_FLOATS) -> int:
    """The steps to prepare from `first` on: from 1 to `most`, and none across a change of settings."""
    data, shape = members[0].data, members[0].architecture
    floats = sum(
        recipe.settings.batch_size * (data.inputs + data.outputs) + masks.coins(recipe.settings, shape)
        for recipe, _ in members
    )
    last = first + min(most - 1, BLOCK_STEPS - 1, most_floats // floats)
    return min(next(member.recipe.spans(first, last))[1] for member in members) - first + 1


def block(members: Sequence[Member], first: int, steps: int) -> Block:
    """The batches of one of a stack's `parts`, for so many steps from `first` on."""
    stack, shape = [member.recipe.at(first) for member in members], members[0].architecture
    settings, last = stack[0], first + steps - 1

    @cache  # members with one seed and one data set share their examples
    def examples(seed: int, data: Dataset) -> tuple[Floats, Floats]:
        chosen = indices(seed, len(data.train_x), settings.batch_size, first, last)
        return data.train_x.take(chosen, axis=0), data.loss.targets(data.train_y.take(chosen))

    x, targets = zip(*(examples(recipe.settings.seed, data) for recipe, data in members), strict=True)
    gates, backward = masks.gates_of_stack(stack, shape, first, last), None
    if any(each.mistake for each in stack):
        backward = [_backward_gates(stack, *each) for each in enumerate(gates)]
    return Block(np.stack(x, axis=1), np.stack(targets, axis=1), gates, backward)


def _backward_gates(stack: Sequence[Settings], layer: int, gates: Floats | None) -> Floats | None:
    if gates is None:
        return None
    return np.stack([each.dropouts[layer].backward_gate(gates[:, i]) for i, each in enumerate(stack)], axis=1)
