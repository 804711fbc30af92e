"""One image, turned through a full circle, and how the thinned networks vote on it at each angle."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..results import Finding, Result, about, percent
from ..training.trainer import Trainer
from . import drawing, monte_carlo, sampling
from .average import Average
from .baseline import quoted
from .drawing import Stroke
from .evidence import Checked
from .monte_carlo import Tested

ANGLES = range(-180, 181, 15)
AGREED, MOSTLY = 0.95, 0.75  # of the votes


class ImageAnswer(Result):
    choice: int = about("The most probable class.")
    confidence: float = about("Its probability.")


class Turn(Result):
    degrees: int = about("Clockwise.")
    pixels: list[float] = about("Row by row, from the top left.")
    votes: list[int] = about("The thinned networks that choose each class.")
    answers: dict[str, ImageAnswer] = about("Of `full`, `monte_carlo` and `twin`.")
    finding: Finding


class Rotation(Checked):
    count: int = about("Thinned networks asked.", 200)
    label: int | None = about("The test image's true class. Null for a drawing.")
    turns: list[Turn]


def measure(trainer: Trainer, example: int = 0, strokes: Sequence[Stroke] = ()) -> Rotation:
    """Of a drawing if there are `strokes`, and otherwise of a test example."""
    data, mistake = trainer.data, trainer.recipe.settings.mistake
    if not data.image:
        reason = "Only images, such as the digits, can be drawn or rotated."
        return Rotation(step=trainer.step, mistake=mistake, breakdown=reason, count=0, label=None, turns=[])
    sampling.check_example(data, example)
    if strokes:
        image = drawing.ink(strokes, data.train_x.reshape(-1, *data.image))
    else:
        image = data.test_x[example].reshape(data.image)
    x = np.array([drawing.turned(image, degrees).ravel() for degrees in ANGLES])
    count = sampling.networks_to_average(trainer, len(x))
    average, tested = Average.of_draws(trainer, x, count), Tested(trainer)
    predicted, objection = monte_carlo.predictions(trainer, x, average), tested.objection()
    label = None if strokes else int(data.test_y[example])

    def turn(i: int) -> Turn:
        answers = {name: _answer(each[i]) for name, each in predicted.items()}
        votes = np.rint(count * average.votes()[i]).astype(int).tolist()
        return Turn(
            degrees=ANGLES[i],
            pixels=x[i].astype(float).round(2).tolist(),
            votes=votes,
            answers=answers,
            finding=objection or _finding(trainer, votes, answers, label),
        )

    return Rotation(
        **tested.evidence.checked(), count=count, label=label, turns=[turn(i) for i in range(len(ANGLES))]
    )


def _answer(probabilities: Floats) -> ImageAnswer:
    return ImageAnswer(choice=int(probabilities.argmax()), confidence=float(probabilities.max()))


def _finding(
    trainer: Trainer, votes: list[int], answers: dict[str, ImageAnswer], label: int | None
) -> Finding:
    classes, most, count = trainer.data.classes, max(votes), sum(votes)

    def sure_of(name: str) -> str:
        return f"{percent(answers[name].confidence, 0)} sure of {quoted(classes[answers[name].choice])}"

    how = "agree" if most >= AGREED * count else "mostly agree" if most >= MOSTLY * count else "disagree"
    winner = quoted(classes[votes.index(most)])
    agree_wrongly = how == "agree" and label not in (None, votes.index(most))
    mistaken = " Agreeing does not make them right." * agree_wrongly
    return Finding(
        headline=f"The {sampling.called(trainer)} {how}: {most:,} of {count:,} say {winner}.",
        detail=f"Monte Carlo is {sure_of('monte_carlo')}, the full network is {sure_of('full')}, "
        f"and {monte_carlo.the_twin(trainer)} is {sure_of('twin')}.{mistaken}",
    )
