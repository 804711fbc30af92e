"""`train`, `load`, and the run that they give."""

import operator
import os
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ...core.analysis import ablation, coadaptation, ensemble, scaling, uncertainty
from ...core.analysis.verdict import judge, twins_best
from ...core.arrays import Floats
from ...core.presets import PRESETS, resolve
from ...core.recipe import Recipe
from ...core.training import metrics
from ...core.training.trainer import Trainer
from ..config import usual_folder
from ..data import shipped
from ..data.reading import Task
from ..experiments.figures import Json
from ..quotas import MB, Limits
from ..runs import exports
from ..runs.replay import encode
from ..runs.requests import NewRun
from ..views import files, snapshots
from ..views.predictions import grid
from . import request, rows
from .shown import Shown, as_in_the_api
from .tables import OwnTable
from .training import Training
from .work import as_on_the_server

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Network = Literal["dropout", "twin", "correct"]


def train(
    preset: str | None = None,
    *,
    data: Any = None,
    target: str | None = None,
    task: Task | None = None,
    columns: Sequence[str] | None = None,
    mnist_dir: str | Path | None = None,
    progress: bool = True,
    **settings: Any,
) -> "Run":
    """Train a network with dropout beside its twin without, and return the run.

    `settings` are the API's, such as `keep=0.8, hidden=[16, 16], seed=3`. `data` is your own table: a file's
    path, a data frame, a dict of columns, or arrays `(x, y)`. After an interrupt, the run has what was done.
    """
    with as_on_the_server():
        asked = request.read(settings | {"preset": preset}, data, target, task, columns, mnist_dir)
        return Run(*prepared(asked)).resume(progress=progress)


def load(path: str | os.PathLike[str], *, mnist_dir: str | Path | None = None) -> "Run":
    """Open a `.dropout` file, from `Run.save` or from the Lab's downloads."""
    file, limit = Path(path).expanduser(), Limits().presenter.import_bytes
    file = file if file.is_file() else _saved_as(file)
    if file.stat().st_size > limit:
        raise ValueError(f"{file.name} is larger than {limit // MB} MB, the most that a run's file may be.")
    with as_on_the_server():
        found = exports.unpack(file.read_bytes(), limit)
        training, about = prepared(request.Request(found.request, request.loader_of(found.upload, mnist_dir)))
        training.history = replace(training.history, step=found.step, diverged=found.diverged)
        exports.check_size(found, training.history)
    training.points = found.points
    training.checkpoints = {step: training.history.decode(step, state) for step, state in found.checkpoints}
    return Run(training, about)


def _saved_as(file: Path) -> Path:
    return file if file.suffix == ".dropout" else Path(f"{file}.dropout")


def prepared(asked: request.Request, kind: Callable[..., Training] = Training) -> tuple[Training, Json]:
    """The training, not yet begun, and what a file says of the run beside its numbers."""
    given = NewRun.checked(asked.fields)
    preset = given.get("preset")
    settings = resolve(request.settings_among(given), preset)
    recipe = Recipe.of(settings, given.get("changes", []))
    request.fetch_if_needed(asked.loader, settings)
    speed = given.get("speed", PRESETS[preset or "default"].speed)
    return kind(recipe, asked.loader), {"name": given.get("name"), "preset": preset, "speed": speed}


class Run(Shown):
    """A network with dropout, and its twin. Dicts are shaped as the API's, and `step=None` is the last."""

    def __init__(self, training: Training, about: Json) -> None:
        self._training = training
        self._about = about

    @property
    def settings(self) -> Json:
        """Those that it started with. `train(**run.settings)` repeats a run on built-in data."""
        stored = as_in_the_api(self._training.recipe.to_json())
        return dict(stored["initial_settings"]) | (
            {"changes": stored["changes"]} if stored["changes"] else {}
        )

    @property
    def step(self) -> int:
        """The steps that are done."""
        return self._training.step

    @property
    def status(self) -> Literal["finished", "paused", "diverged"]:
        """An interrupted run is paused."""
        if self._training.history.diverged:
            return "diverged"
        return "finished" if self.step >= self._training.recipe.last_step else "paused"

    @property
    def metrics(self) -> Json:
        """The curves, such as `metrics["twin"]["test_error"]`, with a value for each of `metrics["step"]`."""
        return as_in_the_api(files.curves(self._training.recipe.networks, self._training.points))

    @property
    def classes(self) -> list[Any]:
        """In the order of `probabilities`. A regression has none."""
        return list(rows.labels(self._training.data).tolist())

    def resume(self, steps: int | None = None, *, progress: bool = True) -> Self:
        """Go on after an interrupt or, with `steps`, make the run that long."""
        if steps is not None:
            self._training.lengthen(request.plain(steps))
        self._training.go_on(progress)
        return self

    def mask(self, step: int | None = None, example: int = 0) -> Json:
        """What a step used. `mask(5)["layers"][1]["mask"]` is the first hidden layer's, 1 for kept."""
        training, batch_size = self._training, self._training.recipe.settings.batch_size
        if not 0 <= example < batch_size:
            raise ValueError(f"example must be from 0 to {batch_size - 1}, a place in the batch.")
        which = self._done(step, least=1), operator.index(example)
        return as_in_the_api(snapshots.mask(training.recipe, training.history.architecture, *which))

    def numbers(self, step: int | None = None) -> Json:
        """All that is needed to redo a step by hand, and the loss and gradients to check against."""
        return self._ask(step, snapshots.step)

    def scores(self, step: int | None = None) -> Json:
        """Each network's losses and errors after a step, such as `scores()["dropout"]["test_error"]`."""
        return self._training.scores(self._done(step), self._training.recipe.networks)

    def verdict(self, step: int | None = None) -> Json:
        """Whether dropout has helped, in a `headline` and a `detail`."""
        step = self._done(step)
        best = twins_best(point for point in self._training.points if point.step <= step)
        diverged = self.status == "diverged" and step == self.step
        with self._training.at(step) as trainer:
            return as_in_the_api(judge(trainer, metrics.scores(trainer).round(5), best, diverged))

    def ensemble(self, step: int | None = None) -> Json:
        """The mean of many thinned networks, beside the full one."""
        return self._ask(step, lambda trainer: ensemble.measure(trainer, grid=grid(trainer.data))[0])

    def uncertainty(self, step: int | None = None) -> Json:
        """Loss and calibration of the full network, of Monte Carlo dropout and of the twin."""
        return self._ask(step, uncertainty.measure)

    def ablation(self, step: int | None = None) -> Json:
        """Test error against the share of hidden neurons removed."""
        return self._ask(step, ablation.measure)

    def coadaptation(self, step: int | None = None) -> Json:
        """How much the cost of losing one neuron depends on another being there."""
        return self._ask(step, coadaptation.measure)

    def scaling(self, step: int | None = None) -> Json:
        """Each layer's mean input in training and at test time, under three ways to scale."""
        return self._ask(step, scaling.layer_inputs)

    def predict(self, x: Any, *, network: Network = "dropout", step: int | None = None) -> NDArray[Any]:
        """A class or a number for each row of `x`. Both are in your own units."""
        return rows.answers(self._training.data, self._predictions(x, network, step))

    def probabilities(self, x: Any, *, network: Network = "dropout", step: int | None = None) -> Floats:
        """For each row of `x`, the probability of each of `classes`."""
        if not self.classes:
            raise ValueError("A regression has no probabilities. predict gives its numbers.")
        return self._predictions(x, network, step)

    def plot(self, steps: Sequence[int] | None = None) -> "Figure":
        """The thinned network, each network's predictions and the curves, with a slider over `steps`."""
        from .figures.whole import run_figure  # Plotly is slow to import

        shown = None if steps is None else sorted({self._done(step, least=1) for step in steps})
        return run_figure(self._training, shown, self.verdict)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write a `.dropout` file, which `load` and the Lab open. It includes your own table."""
        file, content = _saved_as(Path(path).expanduser()), self._packed()
        if not file.parent.is_dir():
            raise FileNotFoundError(f"There is no folder {file.parent} to save the run in.")
        unfinished = file.with_name(f"{file.name}.part")  # a full disk must not cost the file that is there
        try:
            unfinished.write_bytes(content)
            return unfinished.replace(file)
        finally:
            unfinished.unlink(missing_ok=True)

    def open(
        self, lab: str | None = None, *, data_dir: str | Path | None = None, browser: bool = True
    ) -> str:
        """Show the run in the Lab, which is started if need be, or in the one at the address `lab`.

        Returns the run's address there.
        """
        from .lab import show

        return show(self._packed(), lab, Path(data_dir or usual_folder()).expanduser(), browser)

    def __repr__(self) -> str:
        verdict, last = self.verdict(), self._training.recipe.last_step
        where = f"Step {self.step:,} of {last:,}, {self.status}."
        return textwrap.fill(f"{where} {verdict['headline']} {verdict['detail']}", 100)

    def _done(self, step: int | None, least: int = 0) -> int:
        step = self.step if step is None else operator.index(step)
        if not least <= step <= self.step:
            done = f"from {least} to {self.step}" if self.step else "none so far"
            raise ValueError(f"step must be one that is done ({done}), and {step} is not.")
        return step

    def _ask(self, step: int | None, question: Callable[[Trainer], object]) -> Json:
        with self._training.at(self._done(step, least=1)) as trainer:
            return as_in_the_api(question(trainer))

    def _predictions(self, x: Any, network: Network, step: int | None) -> Floats:
        training = self._training
        data, settings, loader = training.data, training.recipe.settings, training.history.loader
        if network not in (names := list(training.recipe.networks)):
            raise ValueError(f"network must be one of {', '.join(names)}")
        if isinstance(loader, OwnTable):
            columns = [field.name for field in loader.sheet.fields if field.name != data.target]
            inputs = rows.of_table(x, loader.table, loader.table.split(settings)[0], columns)
        elif settings.dataset == "penguins":
            inputs = rows.of_table(x, shipped.penguins(), shipped.penguins().split(settings)[0], [])
        elif data.plane and not data.plane.inputs.noise:  # engineered inputs follow from the point
            inputs = data.plane.inputs.at(rows.of_numbers(x, data.plane.axes, None))
        else:
            inputs = rows.of_numbers(x, data.features, data.image)
        if not len(inputs):
            return np.empty((0, data.outputs), np.float32)
        with training.at(self._done(step)) as trainer:
            return data.loss.predict(metrics.test_time_outputs(trainer, inputs)[names.index(network)])

    def _packed(self) -> bytes:
        training, loader = self._training, self._training.history.loader
        every = exports.grid(training.history, training.spacing.every)
        older = [
            each for step, each in training.checkpoints.items() if step % every == 0 and step < self.step
        ]
        with training.at(self.step) as trainer:
            checkpoints = list(map(encode, [trainer.checkpoint(), *older]))
        upload = loader.upload if isinstance(loader, OwnTable) else None
        return exports.write(training.history, self._about, training.points, checkpoints, upload)
