"""`train_with`: your own dropout trains a network, beside a correct one and a twin without."""

import textwrap
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ...core.analysis.verdict import compare
from ...core.recipe import Recipe
from ...core.results import listed, percent
from ...core.training.buffers import Checkpoint
from ...core.training.trainer import Trainer
from ..data.loader import DataLoader
from ..data.reading import Task
from ..experiments.figures import Json
from ..views import files
from . import request
from .check.diagnosis import check
from .check.probe import Backward, Forward
from .check.report import Report
from .own_dropout import NETWORKS, OwnTrainer
from .run import prepared
from .shown import Shown, as_in_the_api
from .training import Training
from .work import as_on_the_server

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

CLEARLY_MORE = 2  # times the correct network's loss
FIXED = {"mistake": None, "rival": None, "method": "bernoulli"}


def train_with(
    forward: Forward,
    backward: Backward,
    preset: str | None = None,
    *,
    data: Any = None,
    target: str | None = None,
    task: Task | None = None,
    columns: Sequence[str] | None = None,
    mnist_dir: str | Path | None = None,
    progress: bool = True,
    **settings: Any,
) -> "Race":
    """Train a network with your own two functions (see `check`), to see what a mistake in them costs.

    A correct network and a twin without dropout train beside it, on the same data, first weights and batches.
    Other arguments are as for `train`, but by default the preset is `sensors`, with a mask for each example.
    """
    report = check(forward, backward)
    if {"exception", "wrong_shape"} & set(report.mistakes):
        raise ValueError(f"These functions can't train a network.\n{report}")
    for name in settings.keys() & FIXED.keys():
        raise ValueError(f"{name} can't be set here: your functions are compared with ordinary dropout")
    if preset is None and data is None and "dataset" not in settings:
        preset = "sensors"  # on the default's flipped labels, leaving out the scaling happens to help
    with as_on_the_server():
        given = {"mask_per": "example", **settings, **FIXED, "preset": preset}
        asked = request.read(given, data, target, task, columns, mnist_dir)
        training, _ = prepared(asked, partial(_OwnTraining, forward, backward))
    return Race(training, report).resume(progress=progress)


class _OwnTraining(Training):
    def __init__(self, forward: Forward, backward: Backward, recipe: Recipe, loader: DataLoader) -> None:
        super().__init__(recipe, loader)
        self._own = forward, backward

    def new_trainer(self, start: Checkpoint | None) -> Trainer:
        return OwnTrainer(self.recipe, self.data, start, *self._own)


class Race(Shown):
    """Three networks: `yours`, `correct` and `twin`. `report` is what `check` says of your functions."""

    def __init__(self, training: Training, report: Report) -> None:
        self._training = training
        self.report = report

    @property
    def metrics(self) -> Json:
        """As a run's, such as `metrics["yours"]["test_loss"]`."""
        return as_in_the_api(files.curves(NETWORKS, self._training.points))

    def scores(self) -> Json:
        """Each network's losses and errors at the end, such as `scores()["yours"]["test_error"]`."""
        return self._training.scores(self._training.step, NETWORKS)

    def resume(self, *, progress: bool = True) -> Self:
        """Go on after an interrupt."""
        self._training.go_on(progress)
        return self

    def plot(self) -> "Figure":
        from .figures.style import CROSS, DROPOUT, INK, TWIN, Network
        from .figures.whole import race_figure  # Plotly is slow to import

        networks = [
            Network("yours", "With your dropout", DROPOUT if self.report else CROSS),
            Network("no dropout", "Without dropout", TWIN),
            Network("correct", "With correct dropout", INK),
        ]
        return race_figure(self._training, networks, *self._sentences())

    def __repr__(self) -> str:
        return textwrap.fill(" ".join(self._sentences()), 100)

    def _sentences(self) -> tuple[str, str]:
        """The networks draw different masks, so a gap is blamed on a mistake only if `check` found one."""
        training, scores = self._training, self.scores()
        faults = listed([finding.title[0].lower() + finding.title[1:] for finding in self.report.findings])
        found = f"The check found that {faults}." if faults else "The check found no mistake."
        if training.history.diverged:
            return f"Training broke down after step {training.step:,}.", found
        errors, losses = ([scores[name][each] for name in NETWORKS] for each in ("test_error", "test_loss"))
        figures = (
            f"After {training.step:,} steps, test error is {percent(errors[0])} with yours, "
            f"{percent(errors[2])} with correct dropout and {percent(errors[1])} with none; "
            f"in the same order, test loss is {losses[0]:.3g}, {losses[2]:.3g} and {losses[1]:.3g}."
        )
        if self.report:
            luck = "Your network and the correct one draw different masks, so any gap between them is chance."
            return "Your dropout is right.", f"{figures} {luck}"
        hidden = "Test error does not show the mistake here."
        if losses[0] > CLEARLY_MORE * losses[2]:
            hidden = "Test error hides the mistake, but test loss shows it."
        headline = {
            "higher": "Your network does worse than the correct one.",
            "unclear": hidden,
            "lower": "Your network happens to do better here, despite the mistake.",
        }[compare(errors[0], errors[2], training.data)]
        return headline, f"{figures} {found} Masks are random, so try other seeds too."
