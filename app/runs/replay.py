"""Any past step of a run, from the nearest checkpoint before it and a short replay."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ...core.analysis.verdict import TwinsBest, twins_best
from ...core.parameters import Architecture
from ...core.recipe import Recipe
from ...core.training import masks
from ...core.training.buffers import Checkpoint
from ...core.training.optimizers import OPTIMIZERS
from ...core.training.trainer import Trainer
from ..data.loader import DataLoader
from ..errors import Refusal
from ..quotas import Quota
from . import storage
from .waypoints import Waypoints

T = TypeVar("T")

FEWEST_CHECKPOINTS = 6
REPLAY_STEPS = 50_000
REPLAY_WORK = 150_000_000_000  # steps × History.products: some ten seconds
UPDATE_WORK, COIN_WORK = 30, 130  # the products that updating a weight is worth, and drawing a coin

# The trainer that this process used last. Several panels ask about one step, and training goes on from it.
_latest: dict[str, Trainer] = {}
_waypoints = Waypoints()


@dataclass(frozen=True)
class Spacing:
    """A checkpoint is taken `every` so many steps. The newest is kept, and at most `most` older ones."""

    every: int
    most: int

    def grid(self, step: int) -> int:
        """With the run at `step`, the older checkpoints kept are those at multiples of this."""
        grid = self.every
        while step // grid > self.most:
            grid *= 2
        return grid

    def thinned(self, checkpoints: Iterable[tuple[int, T]], step: int) -> list[tuple[int, T]]:
        """Of these checkpoints, each with its step, the ones that a run keeps when it is at `step`."""
        grid = self.grid(step)
        return [(at, each) for at, each in checkpoints if at == step or at % grid == 0]


@dataclass(frozen=True)
class History:
    """What any process needs to rebuild a run as it was after `step`."""

    loader: DataLoader
    run_id: str
    recipe: Recipe
    architecture: Architecture
    step: int
    diverged: bool = False  # the next step made the weights explode

    @property
    def checkpoint_shape(self) -> tuple[int, int, int]:
        arrays = 2 + OPTIMIZERS[self.recipe.settings.optimizer].state_arrays
        return arrays, len(self.recipe.networks), self.architecture.size

    @property
    def checkpoint_bytes(self) -> int:
        return 4 * math.prod(self.checkpoint_shape)

    @property
    def longest_replay(self) -> int:
        return min(REPLAY_STEPS, REPLAY_WORK // self.products)

    @property
    def products(self) -> int:
        """What a step costs, in multiplications. DropConnect's coins can cost far more than all else."""
        _, networks, size = self.checkpoint_shape
        stack = [each.settings for each in self.recipe.networks.values()]
        coins = sum(masks.coins(each, self.architecture) for each in stack if masks.on_weights(each))
        return networks * size * (self.recipe.settings.batch_size + UPDATE_WORK) + coins * COIN_WORK

    def spacing(self, quota: Quota) -> Spacing:
        """A large network's checkpoints are as far apart as a replay can bridge.

        Checkpoints off the grid are deleted, so `every` must always divide what it was for stored runs.
        """
        most = max(FEWEST_CHECKPOINTS, quota.checkpoint_bytes // self.checkpoint_bytes)
        every, longest = quota.checkpoint_every, self.longest_replay
        return Spacing(longest if longest < 2 * every else every, most)

    def check_replay_from(self, start: int) -> None:
        if self.step - start > self.longest_replay:
            raise Refusal(
                413,
                f"Step {self.step:,} is too costly to rebuild: a network this size is replayed for at most "
                f"{self.longest_replay:,} steps, and the nearest checkpoint before it is at step {start:,}.",
                "step",
            )

    def twins_best(self) -> TwinsBest | None:
        return twins_best(storage.points(self.loader.reader, self.run_id, self.step))

    def decode(self, step: int, stored: bytes) -> Checkpoint:
        return Checkpoint(step, np.frombuffer(stored, "<f4").reshape(self.checkpoint_shape))

    @contextmanager
    def trainer(self, start: Checkpoint | None = None) -> Iterator[Trainer]:
        """At `step`. The process keeps it for the next job, unless the block raises."""
        trainer = _latest.pop(self.run_id, None)
        _latest.clear()
        if trainer and not self._passes_through(trainer):
            trainer = None
        reached = trainer.step if trainer else 0
        if reached == self.step:
            start = None
        elif start is None:
            for stored in storage.checkpoints(self.loader.reader, self.run_id, reached, self.step, most=1):
                start = self.decode(*stored)
            after = start.step if start else reached
            start = _waypoints.latest(self.run_id, after, self.step, self.checkpoint_bytes) or start
        if start or trainer is None or trainer.recipe != self.recipe:
            start = start or (trainer.checkpoint() if trainer else None)
            trainer = Trainer.of_run(self.recipe, self.loader.load(self.recipe.settings), start)
        self.check_replay_from(trainer.step)
        trainer.until = self.step
        for stop in _waypoints.stops(trainer.step, self.step, self.checkpoint_bytes):
            trainer.advance(stop - trainer.step, halt_on_divergence=False)
            _waypoints.keep(self.run_id, trainer.checkpoint())
        trainer.advance(self.step - trainer.step, halt_on_divergence=False)
        yield trainer
        _latest[self.run_id] = trainer

    def ask(self, question: Callable[..., object], *args: Any) -> object:
        with self.trainer() as trainer:
            return question(trainer, *args)

    def _passes_through(self, trainer: Trainer) -> bool:
        """It may hold a slice that was thrown away, because a setting changed while that was under way."""
        step = trainer.step
        return step <= self.step and trainer.recipe.up_to(step) == self.recipe.up_to(step)


def encode(checkpoint: Checkpoint) -> tuple[int, bytes]:
    return checkpoint.step, checkpoint.arrays.astype("<f4", copy=False).tobytes()
