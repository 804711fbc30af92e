"""The scaling problem: a layer must get as much input at test time as it got in training."""

from typing import NamedTuple

import numpy as np

from core import dropout, masks, network
from core.analysis import sampling
from core.arrays import Bools, Floats, Ints
from core.network import Gates
from core.trainer import Trainer

POINTS = 120  # on the running average's curve
DRAWS = 200
EXAMPLES = 200


class Demonstration(NamedTuple):
    mask: Bools
    one_draw: Floats
    draws: Ints  # how many each row of `averages` is over
    averages: Floats  # (points, neurons)


def demonstrate(h: Floats, keep: float, draws: int, rng: np.random.Generator) -> Demonstration:
    """Dropout applied to the values `h` once, and then averaged over `draws` more times."""

    def dropped(count: int) -> tuple[Bools, Floats]:
        mask = dropout.flip(rng.random((count, len(h))), keep)
        return mask, dropout.forward(h, dropout.gate(mask, keep))

    mask, sent = dropped(1)
    counts = np.unique(np.geomspace(1, draws, POINTS).round().astype(int))
    sums = [dropped(more)[1].sum(axis=0) for more in np.diff(counts, prepend=0)]
    return Demonstration(mask[0], sent[0], counts, np.cumsum(sums, axis=0) / counts[:, None])


def mean_inputs(trainer: Trainer) -> dict[str, tuple[Floats, Floats]]:
    """For three ways to scale, the mean size of what each layer receives: (in training, at test time).

    All three run the same weights, examples and masks. The layers are each hidden one, then the output.
    """
    params, x = trainer.params.network(0), sampling.examples_for(trainer, EXAMPLES).test_x
    keeps = masks.keeps(trainer.recipe.at(trainer.step))
    draws = min(DRAWS, max(1, sampling.affordable_passes(trainer, len(x)) // 4))
    source = sampling.stream(trainer, sampling.Topic.SCALING)

    def received(gates: Gates) -> Floats:
        return np.array([np.abs(layer.sent).mean() for layer in network.forward(params, x, gates)], float)

    scaled, unscaled = np.zeros((2, len(keeps)))
    for _ in range(draws):
        widths = zip(params.architecture.widths, keeps, strict=False)
        coins = [dropout.flip(source.uniforms(len(x), units), keep) for units, keep in widths]
        scaled += received([dropout.gate(*each, np.float32) for each in zip(coins, keeps, strict=True)])
        unscaled += received([mask.astype(np.float32) for mask in coins])
    # Multiplying the weights out of a layer by keep is the same as multiplying what the layer sends.
    shrunk = received([np.full((1, 1), keep, np.float32) for keep in keeps])
    return {
        "inverted": (scaled / draws, received(())),
        "weight_scaling": (unscaled / draws, shrunk),
        "no_scaling": (unscaled / draws, received(())),
    }
