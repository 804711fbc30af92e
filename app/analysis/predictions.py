"""One test example's prediction, asked for again and again."""

from pydantic import Field

from app.analysis.answer import Answer, heading
from core.analysis import predictions
from core.settings import SettingError
from core.trainer import Trainer


class Predictions(Answer):
    """Each prediction is a probability for every class, or a regression's one number."""

    example: int
    inputs: list[float]
    target: int | float
    train: list[list[float]] = Field(description="With a fresh mask each time.", examples=[[[0.9, 0.1]]])
    test: list[list[float]] = Field(description="As at test time.", examples=[[[0.8, 0.2]]])


def repeat(trainer: Trainer, example: int, count: int) -> Predictions:
    data = trainer.data
    if example >= len(data.test_x):
        raise SettingError("example", f"must be from 0 to {len(data.test_x) - 1:,}, the last test example")
    train, test = predictions.repeated(trainer, data.test_x[example], count)
    return Predictions(
        **heading(trainer),
        example=example,
        inputs=data.test_x[example].tolist(),
        target=data.test_y[example].item(),
        train=train.tolist(),
        test=test.tolist(),
    )
