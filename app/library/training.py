"""A run's training and its past, held in memory."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from ...core.recipe import Recipe
from ...core.training import metrics
from ...core.training.buffers import Checkpoint
from ...core.training.metrics import Point
from ...core.training.trainer import Diverged, Trainer, architecture
from ..caller import PRESENTER
from ..data.loader import DataLoader
from ..quotas import Limits
from ..runs.replay import History
from .work import as_on_the_server, long_work

PRODUCTS_AT_ONCE = 100_000_000  # parameters × examples between two moves of the progress bar


class Training:
    def __init__(self, recipe: Recipe, loader: DataLoader) -> None:
        settings = recipe.settings
        inputs, outputs, *_ = loader.facts(settings)
        shape = architecture(settings, inputs, outputs)
        Limits().check_run_size(PRESENTER, inputs, shape.size, settings.batch_size, recipe.last_step)
        self.data = loader.load(settings)
        self.history = History(loader, "", recipe, shape, step=0)
        self.spacing = self.history.spacing(Limits().presenter)
        self.points: list[Point] = []
        self.checkpoints: dict[int, Checkpoint] = {}
        self._latest: Trainer | None = None

    @property
    def recipe(self) -> Recipe:
        return self.history.recipe

    @property
    def step(self) -> int:
        return self.history.step

    def new_trainer(self, start: Checkpoint | None) -> Trainer:
        return Trainer.of_run(self.recipe, self.data, start)

    @contextmanager
    def at(self, step: int) -> Iterator[Trainer]:
        """The trainer after `step`. It is kept for the next question, unless the block raises."""
        trainer, self._latest = self._latest, None
        nearest = max((each for each in self.checkpoints if each <= step), default=0)
        with as_on_the_server():
            if not (trainer and nearest <= trainer.step <= step):
                trainer = self.new_trainer(self.checkpoints.get(nearest))
            trainer.advance(step - trainer.step, halt_on_divergence=False)
            yield trainer
        self._latest = trainer

    def scores(self, step: int, networks: Iterable[str]) -> dict[str, dict[str, float]]:
        with self.at(step) as trainer:
            by_network = zip(networks, metrics.scores(trainer).tolist(), strict=True)
        return {name: dict(zip(metrics.SCORES, values, strict=True)) for name, values in by_network}

    def lengthen(self, steps: int) -> None:
        if self.history.diverged:
            raise ValueError("This run has diverged. Train it again with a lower learning rate.")
        self.history = replace(self.history, recipe=self.recipe.changed_after(self.step, {"steps": steps}))
        self._latest = None

    def go_on(self, progress: bool) -> None:
        """Train to the last step, unless the weights explode or the user interrupts."""
        last = self.recipe.last_step
        products = self.history.architecture.size * self.recipe.settings.batch_size
        with long_work("Training", self.step / last, progress) as tell:
            try:
                with self.at(self.step) as trainer:
                    while self.step < last and not self.history.diverged:
                        self._train(trainer, min(last, self.step + max(1, PRODUCTS_AT_ONCE // products)))
                        tell(self.step / last)
            except Diverged:
                self.history = replace(self.history, step=trainer.step, diverged=True)
            finally:  # an interrupt may come between any two lines
                self.points = [point for point in self.points if point.step <= self.step]
                self.checkpoints = {at: each for at, each in self.checkpoints.items() if at <= self.step}

    def _train(self, trainer: Trainer, until: int) -> None:
        every = self.spacing.every
        stop = min(until, (self.step // every + 1) * every)
        self.points.extend(metrics.train_and_score(trainer, stop))
        if stop % every == 0:
            taken = self.checkpoints | {stop: trainer.checkpoint()}
            self.checkpoints = dict(self.spacing.thinned(taken.items(), stop))
        self.history = replace(self.history, step=stop)
