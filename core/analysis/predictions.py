"""One input, asked about again and again, in training mode and in test mode."""

from collections.abc import Iterable

from .. import network
from ..network import Gates
from ..results import about
from ..training.trainer import Trainer
from . import sampling
from .evidence import Checked, Evidence


class Predictions(Checked):
    """Each prediction is a probability for every class, or a regression's one number."""

    example: int
    inputs: list[float]
    target: int | float
    train: list[list[float]] = about("With a fresh mask each time.", [[0.9, 0.1]])
    test: list[list[float]] = about("As at test time.", [[0.8, 0.2]])


def repeat(trainer: Trainer, example: int, count: int) -> Predictions:
    data, settings, params = trainer.data, trainer.recipe.settings, trainer.params.network(0)
    sampling.check_example(data, example)
    x = data.test_x[example]

    def ask(networks: Iterable[Gates]) -> list[list[float]]:
        return [
            data.loss.predict(network.outputs(params, x[None], gates))[0, 0].tolist() for gates in networks
        ]

    def thinned(part: int) -> Iterable[Gates]:
        return sampling.sub_networks(
            trainer, count, sampling.stream(trainer, sampling.Topic.PREDICTIONS, part)
        )

    return Predictions(
        **Evidence(trainer, sampling.examples_for(trainer), "dropout").checked(),
        example=example,
        inputs=x.tolist(),
        target=data.test_y[example].item(),
        train=ask(thinned(0)),
        test=ask(thinned(1) if settings.dropouts[0].drops_at_test() else [()] * count),
    )
