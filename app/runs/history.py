"""Any past step of a run, from the nearest checkpoint before it and a short replay."""

from dataclasses import dataclass

import numpy as np

from app.data.library import Library
from app.database import read_elsewhere
from app.errors import Refusal
from app.limits import Quota
from app.runs import recipes
from core.optimizers import OPTIMIZERS
from core.parameters import Architecture
from core.recipe import Recipe
from core.trainer import Checkpoint, Trainer

FEWEST_CHECKPOINTS = 6
REPLAY_STEPS = 50_000
REPLAY_WORK = 150_000_000_000  # steps × networks × parameters × (batch size + 30): some ten seconds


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


@dataclass(frozen=True)
class History:
    """What another process needs to rebuild a run's trainer as it was after `step`."""

    library: Library
    run_id: str
    recipe: Recipe
    architecture: Architecture
    step: int

    @property
    def state_shape(self) -> tuple[int, int, int]:
        """A checkpoint is the parameters, those of the step before, then the optimiser's memories."""
        arrays = 2 + OPTIMIZERS[self.recipe.settings.optimizer].memories
        return arrays, len(recipes.network_names(self.recipe)), self.architecture.size

    @property
    def state_bytes(self) -> int:
        return 4 * int(np.prod(self.state_shape))

    @property
    def longest_replay(self) -> int:
        _, networks, size = self.state_shape
        return min(REPLAY_STEPS, REPLAY_WORK // (networks * size * (self.recipe.settings.batch_size + 30)))

    def spacing(self, quota: Quota) -> Spacing:
        most = max(FEWEST_CHECKPOINTS, quota.checkpoint_bytes // self.state_bytes)
        return Spacing(min(quota.checkpoint_every, self.longest_replay), most)

    def check_replay_from(self, start: int) -> None:
        if self.step - start > self.longest_replay:
            raise Refusal(
                413,
                f"Step {self.step:,} is too costly to rebuild: a network this size is replayed for at most "
                f"{self.longest_replay:,} steps, and the nearest checkpoint before it is at step {start:,}.",
                "step",
            )

    def nearest(self, at_hand: Checkpoint | None = None) -> Trainer:
        """A trainer at the last checkpoint up to `step`: a stored one, or the one `at_hand`."""
        start = at_hand if at_hand and at_hand.step <= self.step else None
        sql = (
            "SELECT step, state FROM checkpoints WHERE run = ? AND step > ? AND step <= ? ORDER BY step DESC"
        )
        bounds = [self.run_id, start.step if start else 0, self.step]
        for step, state in read_elsewhere(self.library.folder, f"{sql} LIMIT 1", bounds):
            arrays = np.frombuffer(state, "<f4").reshape(self.state_shape)
            start = Checkpoint(step, arrays[0], arrays[1], arrays[2:])
        return Trainer.of_run(self.recipe, self.library.load(self.recipe.settings), start)


def state_of(trainer: Trainer) -> bytes:
    checkpoint = trainer.checkpoint()
    parts = (checkpoint.params, checkpoint.before, checkpoint.memory)
    return b"".join(part.astype("<f4", copy=False).tobytes() for part in parts)


_last_replayed: dict[
    str, Checkpoint
] = {}  # several panels ask about one step, and scrubbing moves on from it


def replay(history: History) -> Trainer:
    trainer = history.nearest(_last_replayed.get(history.run_id))
    history.check_replay_from(trainer.step)
    if trainer.step < history.step:
        trainer.advance(history.step - trainer.step, halt_on_divergence=False)
        _last_replayed.clear()
        _last_replayed[history.run_id] = trainer.checkpoint()
    return trainer
