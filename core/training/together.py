"""Several runs in one stack, although each is at a step of its own.

A small network's step is mostly the overhead of NumPy calls, and most of those are in the forward and the
backward pass. So runs of one shape share the two passes. Each then makes its own update, with its own
optimiser and settings, and ends with the very numbers that it would have had alone.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, pairwise, starmap

import numpy as np

from .. import network
from ..arrays import Floats
from ..parameters import Architecture, Parameters
from ..recipe import Recipe
from . import batches, masks
from .batches import Block
from .trainer import Trainer

STACK_FLOATS = 160_000  # parameters and neuron values in one stack: more would not fit the CPU's cache


class Together:
    def __init__(self, trainers: Sequence[Trainer]) -> None:
        """Their runs must have one `shape`."""
        self._steps = _steps(trainers)

    def advance(self, steps: int) -> None:
        """Do so many steps of each run, but none past its trainer's `until`. Raises Diverged if one does."""
        with np.errstate(all="ignore"):
            for _ in range(steps):
                next(self._steps)


def _steps(trainers: Sequence[Trainer]) -> Iterator[None]:
    """Yields after each step. A run that has arrived rides along, unchanged, to the end of the block."""
    while trainers := [each for each in trainers if each.step < each.until]:
        first = trainers[0]
        params = Parameters(
            first.params.architecture, np.concatenate([each.params.flat for each in trainers])
        )
        gradients, loss = params.copy(), first.data.loss
        ends = accumulate((len(each.members) for each in trainers), initial=0)
        places = list(starmap(slice, pairwise(ends)))  # of each run's networks in the stack
        for batch in _next_block(trainers).batches():
            np.concatenate([each.params.flat for each in trainers], out=params.flat)
            outputs = network.gradients(params, batch, loss, gradients)[0][-1].z
            for trainer, own in zip(trainers, places, strict=True):
                if trainer.step < trainer.until:
                    trainer.finish_step(gradients.flat[own], outputs[own], batch.targets[own])
            yield


def shape(recipe: Recipe, architecture: Architecture) -> Hashable:
    """What runs must have in common to share their passes. None for DropConnect, whose passes differ."""
    if any(masks.on_weights(each.settings) for each in recipe.networks.values()):
        return None
    return architecture, recipe.settings.batch_size, recipe.settings.mask_per


def arrange(runs: Sequence[tuple[Recipe, Architecture]]) -> list[list[int]]:
    """The places of these runs in the list, grouped into stacks that fit the CPU's cache."""
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for i, run in enumerate(runs):
        alike[shape(*run) or i].append(i)
    stacks = []
    for places in alike.values():
        recipe, architecture = runs[places[0]]
        most = max(
            1, STACK_FLOATS // (len(recipe.networks) * floats(architecture, recipe.settings.batch_size))
        )
        stacks += [places[start : start + most] for start in range(0, len(places), most)]
    return stacks


def floats(architecture: Architecture, batch_size: int) -> int:
    """The parameters and neuron values of one network's step."""
    return architecture.size + batch_size * sum(architecture.widths)


def _next_block(trainers: Sequence[Trainer]) -> Block:
    """Each run's own next batches, joined along the axis of networks."""
    steps = max(each.until - each.step for each in trainers)
    for each in trainers:
        steps = batches.block_steps(each.members, each.step + 1, steps, batches.BLOCK_FLOATS // len(trainers))
    blocks = [block for each in trainers for block in each.blocks(steps)]

    def joined(*layer: Floats | None) -> Floats | None:
        """A run that drops nothing in this layer gets gates of 1."""
        if not (drawn := [each for each in layer if each is not None]):
            return None
        whole = [
            np.ones(block.x.shape[:2] + drawn[0].shape[2:], np.float32) if gates is None else gates
            for gates, block in zip(layer, blocks, strict=True)
        ]
        return np.concatenate(whole, axis=1)

    x, targets, gates, backward = zip(*blocks, strict=True)
    backward_gates = (each.backward_gates or each.gates for each in blocks)
    return Block(
        np.concatenate(x, axis=1),
        np.concatenate(targets, axis=1),
        list(map(joined, *gates)),
        list(map(joined, *backward_gates)) if any(backward) else None,
    )
