"""One question, asked again and again, in training mode and in test mode."""

import numpy as np

from core import network
from core.analysis import sampling
from core.arrays import Floats
from core.mistakes import RULES
from core.network import Gates
from core.trainer import Trainer


def repeated(trainer: Trainer, x: Floats, count: int) -> tuple[Floats, Floats]:
    """The predictions for the one input `x`, in training and at test time, each (count, outputs)."""

    def ask(gates: Gates) -> Floats:
        outputs = network.outputs(trainer.params.network(0), x[None], gates)
        prediction: Floats = trainer.data.loss.predict(outputs)[0, 0]
        return prediction

    def masked(part: int) -> list[Floats]:
        source = sampling.stream(trainer, sampling.Topic.PREDICTIONS, part)
        return [ask(gates) for gates in sampling.sub_networks(trainer, source, count)]

    masks_stay_on = RULES[trainer.recipe.settings.mistake].drops_at_test()
    return np.array(masked(0)), np.array(masked(1) if masks_stay_on else [ask(()) for _ in range(count)])
