"""The facts about a run's data that never change while it trains."""

import numpy as np

from ...core.data import edits
from ...core.data.dataset import Dataset, Unit
from ...core.results import Result, about
from ...core.settings import Settings
from ...core.training.trainer import Trainer
from .packing import rounded
from .predictions import Kind, extent, grid, kind

MAX_POINTS = 600


class Points(Result):
    """The first training examples of a map or a curve. Other kinds have none."""

    x: list[list[float]] = about("By axis.")
    y: list[float]
    flipped: list[bool]
    ids: list[int] = about("On a map, how `edits` names each. Those that it added count down from -1.")


class Data(Result):
    kind: Kind
    features: list[str]
    units: list[Unit] = about(
        "What each input of a table stands for. Other data is not rescaled, and has none."
    )
    classes: list[str] = about("Empty for a regression.")
    target: str
    target_mean: float
    target_scale: float
    image: list[int] | None = about("Height and width.")
    train_examples: int
    test_examples: int
    flipped: int
    axes: list[str] = about("Those of a map. Engineered inputs and sensors' readings are functions of them.")
    extent: list[list[float]] = about("The range of each axis of a map, or of a curve's input.")
    note: str | None = about("What a map shows, where that is not plain.")
    points: Points
    test_points: Points | None = about("Of drawn data, whose test points were drawn too.")


def describe(trainer: Trainer) -> Data:
    data = trainer.data
    shown = 0 if grid(data) is None else min(MAX_POINTS, len(data.train_x))
    is_drawn = trainer.recipe.settings.dataset == "drawn"
    return Data(
        kind=kind(data),
        features=list(data.features),
        units=list(data.units),
        classes=list(data.classes),
        target=data.target,
        target_mean=data.target_mean,
        target_scale=data.target_scale,
        image=list(data.image) if data.image else None,
        train_examples=len(data.train_x),
        test_examples=len(data.test_x),
        flipped=len(data.flipped),
        axes=list(data.plane.axes) if data.plane else [],
        extent=extent(data) if shown else [],
        note=_note(data, trainer.recipe.settings),
        points=Points(
            x=rounded((data.plane.places if data.plane else data.train_x)[:shown].T) if shown else [],
            y=rounded(data.train_y[:shown]),
            flipped=np.isin(np.arange(shown), data.flipped).tolist(),
            ids=data.plane.ids[:shown].tolist() if data.plane else [],
        ),
        test_points=_test_points(trainer.recipe.settings) if is_drawn else None,
    )


def _test_points(settings: Settings) -> Points:
    places, labels = edits.arrays([point for point in edits.read(settings.edits).added if point.is_test])
    return Points(x=rounded(places.T), y=labels.tolist(), flipped=[False] * len(labels), ids=[])


def _note(data: Dataset, settings: Settings) -> str | None:
    if data.plane and data.plane.inputs.noise:
        return (
            f"The networks never see a point’s position, only {data.inputs} noisy readings of it. "
            "The map shows their answers to noise-free readings; test error is on noisy ones."
        )
    if settings.dataset == "drawn":
        count = len(data.test_x)
        tested = f"the {count} hollow points" if count > 1 else "the one hollow point"
        return f"Test error is on {tested}: drawn with the rest, but never trained on."
    if settings.edits:
        return f"Edited: {edits.in_words(settings.edits)}. The test points are untouched."
    return None
