"""`experiment`, and its result."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ...core.experiments import catalog, stacks
from ..data.loader import DataLoader
from ..data.reading import Task
from ..experiments import text
from ..experiments.figures import Json, with_figure
from ..experiments.runner import JOB_SECONDS, Tally, plan
from ..experiments.schemas import ExperimentSettings
from . import request
from .shown import Shown, as_in_the_api
from .work import as_on_the_server, long_work

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

STACKS = 3  # at least, so that an interrupt finds some seeds finished


def experiment(
    name: str,
    preset: str | None = None,
    *,
    seeds: int | None = None,
    values: Sequence[float] | None = None,
    data: Any = None,
    target: str | None = None,
    task: Task | None = None,
    columns: Sequence[str] | None = None,
    mnist_dir: str | Path | None = None,
    progress: bool = True,
    **settings: Any,
) -> "Experiment":
    """Train many networks and compare them fairly, as in `experiment("keep", seeds=3, values=[0.5, 1])`.

    `data` and `settings` are as for `train`. After an interrupt, the result has the networks that finished.
    """
    if values is not None and np.ndim(values) != 1:
        raise ValueError("values must be a list of numbers, such as [0.5, 1]")
    with as_on_the_server():
        kind = catalog.find(name)
        fields, loader = request.read(settings | {"preset": preset}, data, target, task, columns, mnist_dir)
        resolved = kind.resolve(request.settings_among(ExperimentSettings.checked(fields)), preset)
        request.fetch_if_needed(loader, resolved)
        planned = plan(loader, name, resolved, request.plain(seeds), request.plain(values))
    return Experiment(Tally(planned, STACKS), loader).resume(progress=progress)


class Experiment(Shown):
    """Errors are fractions, and intervals are 95% ones."""

    def __init__(self, tally: Tally, loader: DataLoader) -> None:
        self._tally = tally
        self._loader = loader

    @property
    def finished(self) -> bool:
        return self._tally.results.complete

    @property
    def result(self) -> Json:
        """Everything, down to each seed, shaped as the API's `result`."""
        return as_in_the_api(with_figure(self._tally.results))

    @property
    def table(self) -> list[Json]:
        """A row for each condition, with its mean test error. `pandas.DataFrame(table)` takes it."""
        columns = ("label", "series", "x", "mean", "low", "high")
        rows = self.result["conditions"]
        return [{name: row[name] for name in columns} | {"seeds": len(row["points"])} for row in rows]

    @property
    def conclusion(self) -> str:
        """What the numbers say. Until all networks are trained, it says only that."""
        results = self._tally.results
        if self.finished:
            return " ".join(with_figure(results).conclusion)
        return f"Interrupted with {self._tally.share_done:.0%} done, so there is no conclusion yet."

    @property
    def figure(self) -> "Figure":
        return self.plot()

    def plot(self) -> "Figure":
        from .figures.whole import experiment_figure  # Plotly is slow to import

        return experiment_figure(with_figure(self._tally.results), self.conclusion)

    def resume(self, *, progress: bool = True) -> Self:
        """Go on after an interrupt."""
        tally, planned = self._tally, self._tally.results.plan
        with long_work(f"{len(planned.trials)} networks", tally.share_done, progress) as tell:
            for stack in tally.progress:
                done = tally.progress[stack]
                tally.take(stack, done)  # an interrupt may have come in the middle of taking it
                data = [] if done.outcomes else [self._loader.load(trial.settings) for trial in stack]
                while done.outcomes is None:
                    steps = stacks.steps_per_job(stack, planned.shape, JOB_SECONDS)
                    tally.take(stack, done := stacks.work(stack, data, done, steps))
                    tell(tally.share_done)
        return self

    def __repr__(self) -> str:
        lines = list(text.lines(with_figure(self._tally.results)))
        return "\n".join(lines if self.finished else [*lines, self.conclusion])
