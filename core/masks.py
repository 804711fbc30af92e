"""The masks of any steps of a run. The trainer and every picture get them here, and nowhere else."""

import numpy as np

from core import dropout
from core.arrays import Bools, Floats
from core.mistakes import RULES
from core.randomness import Purpose, Stream
from core.recipe import Recipe
from core.settings import Settings


def keeps(settings: Settings) -> tuple[float, ...]:
    """The keep that each mask layer's coins really use. Only the mistake `swapped_keep` alters it."""
    return tuple(map(RULES[settings.mistake].keep, settings.layer_keeps))


def rows(settings: Settings) -> int:
    """Masks in one step."""
    return settings.batch_size if settings.mask_per == "example" else 1


def uniforms(seed: int, layer: int, shape: tuple[int, int], first: int, last: int) -> Floats:
    """The random numbers behind one layer's coins, (steps, rows, units). They don't depend on keep."""
    count = shape[0] * shape[1]
    words = (count + 1) // 2  # each step starts on a whole word
    stream = Stream(seed, Purpose.MASKS, layer).skip((first - 1) * words)
    return stream.uniforms(last - first + 1, 2 * words)[:, :count].reshape(-1, *shape)


def of_steps(recipe: Recipe, inputs: int, first: int, last: int) -> list[Bools]:
    """For the input and each hidden layer, the masks of steps `first` to `last`: (steps, rows, units)."""
    settings = recipe.settings
    masks = []
    for layer, units in enumerate((inputs, *settings.hidden)):
        spans = [
            dropout.flip(
                uniforms(settings.seed, layer, (rows(settings), units), start, end), keeps(now)[layer]
            )
            for start, end, now in recipe.spans(first, last)
        ]
        masks.append(np.concatenate(spans))
    return masks


def sample_gates(settings: Settings, inputs: int, shape: tuple[int, int], stream: Stream) -> list[Floats]:
    """Fresh gates for an analysis, each (*shape, units), drawn as training draws them but from `stream`."""
    rules = RULES[settings.mistake]
    return [
        rules.forward_gate(dropout.flip(stream.uniforms(*shape, units), keep), keep)
        for units, keep in zip((inputs, *settings.hidden), keeps(settings), strict=True)
    ]
