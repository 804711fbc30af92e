"""Every data set by name. A Library is only a pair of paths, so each process loads what it needs."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from app.data import mnist, shipped, uploads
from app.data.catalog import BUILT_IN
from app.data.reading import Reading
from core import splits, toy_data
from core.datasets import Dataset
from core.presets import DATA_SETTINGS
from core.settings import SPECS, SettingError, Settings

LARGE = 250_000  # numbers in a data set; of larger ones a process keeps only the latest two


class Facts(NamedTuple):
    inputs: int
    outputs: int
    train: int  # the most that `samples` may ask for
    test: int
    origin: mnist.Files | Reading | None = None  # what else the examples depend on


@dataclass(frozen=True)
class Library:
    folder: Path
    mnist_dir: Path | None = None

    def load(self, settings: Settings) -> Dataset:
        """The data that these settings train on. Runs share it, so leave its arrays as they are."""
        facts = self.facts(settings)
        large = ((settings.samples or facts.train) + facts.test) * facts.inputs > LARGE
        essential = Settings(**{name: getattr(settings, name) for name in (*DATA_SETTINGS, "seed")})
        return (_large if large else _small)(self.folder, facts.origin, essential)

    def shape(self, settings: Settings) -> tuple[int, int]:
        """The numbers of inputs and outputs."""
        return self.facts(settings)[:2]

    def sizes(self, settings: Settings) -> tuple[int, int]:
        """The number of training examples to be had, and the number of test examples."""
        return self.facts(settings)[2:4]

    def facts(self, settings: Settings) -> Facts:
        """Loads nothing large, yet refuses the settings that `load` would."""
        if settings.dataset in toy_data.NAMES:
            few = toy_data.generate(replace(settings, samples=settings.samples and 4))
            return Facts(few.inputs, few.outputs, int(SPECS["samples"].high or 0), len(few.test_x))
        facts = self._real(settings.dataset)
        splits.check_samples(settings.samples, facts.train)
        return facts

    def _real(self, name: str) -> Facts:
        if name in mnist.CLASSES:
            files = self.mnist_files(name)
            return Facts(mnist.SIDE**2, len(mnist.CLASSES[name]), *files.sizes(), files)
        if name in shipped.SOURCES:
            data = _small(self.folder, None, Settings(name, samples=None, label_noise=0))
            return Facts(data.inputs, data.outputs, len(data.train_x), len(data.test_x))
        if preview := uploads.preview_in(self.folder, name):
            sizes = preview["train_rows"], preview["test_rows"]
            return Facts(preview["inputs"], len(preview["classes"]) or 1, *sizes, Reading.of(preview))
        raise SettingError("dataset", f"must be one of {', '.join(BUILT_IN)}, or the id of an upload")

    def mnist_files(self, name: str) -> mnist.Files:
        """From the folder that the user named, or else from the downloads."""
        named = [self.mnist_dir / name, self.mnist_dir] if self.mnist_dir else []
        for folder in [*named, self.folder / name]:
            if (files := mnist.Files.inside(folder)) and files.name == name:
                return files
        raise SettingError(
            "dataset",
            f"{name} is not on this computer yet. Download it in the Lab's data dialog or with POST "
            f"/api/datasets/{name}/download, or name a folder that has its four files with --mnist-dir",
        )


def _build(folder: Path, origin: mnist.Files | Reading | None, settings: Settings) -> Dataset:
    if isinstance(origin, mnist.Files):
        return mnist.images(origin).dataset(settings)
    if isinstance(origin, Reading):
        return origin.table(uploads.sheet_in(folder, settings.dataset)).dataset(settings)
    if settings.dataset in shipped.SOURCES:
        return shipped.SOURCES[settings.dataset]().dataset(settings)
    return toy_data.generate(settings)


_small, _large = lru_cache(maxsize=32)(_build), lru_cache(maxsize=2)(_build)
