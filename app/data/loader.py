"""Every data set by name. A DataLoader is only a pair of paths, so each process loads what it needs."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...core.data import drawn, edits, generated, splits
from ...core.data.dataset import Dataset, has_map
from ...core.data.plane import engineered
from ...core.settings import DATA_SETTINGS, GENERATED, SPECS, Settings
from ...core.specs import SettingError
from ..store import FileReader
from . import mnist, shipped, uploads
from .catalog import BUILT_IN
from .reading import Reading

LARGE = 250_000  # numbers in a data set; of larger ones a process keeps only the latest two


class Stored(NamedTuple):
    """How an upload is read. It can change under the same id, so it is part of a cache's key."""

    reading: Reading
    options: str


class Facts(NamedTuple):
    inputs: int
    outputs: int
    train: int  # of real data, the most that `samples` may ask for
    test: int
    origin: mnist.Files | Stored | None = None  # what else the examples depend on


@dataclass(frozen=True)
class DataLoader:
    folder: Path
    mnist_dir: Path | None = None
    offers_mnist: bool = True  # a browser has no room for it

    @property
    def reader(self) -> FileReader:
        return FileReader(self.folder)

    def load(self, settings: Settings) -> Dataset:
        """The data that these settings train on. Runs share it, so leave its arrays as they are."""
        facts = self.facts(settings)
        large = ((settings.samples or facts.train) + facts.test) * facts.inputs > LARGE
        essential = Settings(**settings.pick((*DATA_SETTINGS, "seed")))
        return (_large if large else _small)(self.folder, facts.origin, essential)

    def title(self, dataset: str) -> str:
        """An upload's name. Any other data set goes by its own."""
        return uploads.name_of(self.reader, dataset) or dataset

    def facts(self, settings: Settings) -> Facts:
        """Loads nothing large, yet refuses the settings that `load` would."""
        facts = self._facts(settings)
        if settings.features and settings.dataset not in (plain := SPECS["features"].datasets):
            raise SettingError("features", f"can be chosen only for {', '.join(plain)}")
        if settings.edits and settings.dataset != "drawn":
            if not has_map(2 if settings.dataset in GENERATED else facts.inputs, facts.outputs):
                raise SettingError("edits", "can be made only to data that is drawn as a map")
            edits.check(settings.edits, facts.outputs, settings.samples or facts.train)
        return facts

    def _facts(self, settings: Settings) -> Facts:
        if settings.dataset == "drawn":
            return Facts(len(engineered(settings.features).names), settings.classes, *drawn.sizes(settings))
        if settings.dataset in GENERATED:
            return Facts(*generated.shape(settings), settings.samples or 0, generated.TEST_EXAMPLES)
        facts = self._real(settings.dataset)
        splits.check_samples(settings.samples, facts.train)
        return facts

    def _real(self, name: str) -> Facts:
        if name in mnist.CLASSES:
            files = self.mnist_files(name)
            return Facts(mnist.SIDE**2, len(mnist.CLASSES[name]), *files.sizes(), files)
        if name in shipped.SOURCES:
            data = _small(self.folder, None, Settings(name))
            return Facts(data.inputs, data.outputs, len(data.train_x), len(data.test_x))
        if preview := uploads.preview_of(self.reader, name):
            sizes = preview["train_rows"], preview["test_rows"]
            origin = Stored(Reading.of(preview), repr(preview.get("options")))
            return Facts(preview["inputs"], len(preview["classes"]) or 1, *sizes, origin)
        raise SettingError("dataset", f"must be one of {', '.join(BUILT_IN)}, or the id of an upload")

    def mnist_files(self, name: str) -> mnist.Files:
        """From the folder that the user named, or else from the downloads."""
        if not self.offers_mnist:
            cure = "Try digits, or install Dropout Lab"
            raise SettingError("dataset", f"{name} is too large for a browser. {cure}")
        named = [self.mnist_dir / name, self.mnist_dir] if self.mnist_dir else []
        for folder in [*named, self.folder / name]:
            if (files := mnist.Files.inside(folder)) and files.name == name:
                return files
        cure = "Download it in the Lab, under Settings → Change or upload, or use --mnist-dir to name"
        fault = f". The one named now {fault}" if (fault := self._mnist_dir_fault()) else ""
        problem = f"{name} is not on this computer yet. {cure} a folder that has its four files{fault}"
        raise SettingError("dataset", problem)

    def mnist_dir_problem(self) -> str | None:
        """For the presenter alone, as it shows a path."""
        fault = self._mnist_dir_fault()
        return fault and f"The folder named with --mnist-dir, {self.mnist_dir}, {fault}."

    def _mnist_dir_fault(self) -> str | None:
        if not self.mnist_dir:
            return None
        if not self.mnist_dir.is_dir():
            return "is not a folder" if self.mnist_dir.exists() else "does not exist"
        folders = [self.mnist_dir, *(self.mnist_dir / name for name in mnist.CLASSES)]
        begun = [folder for folder in folders if mnist.lacking(folder) != list(mnist.FILES)]
        for folder in begun or folders[:1]:
            if not (files := mnist.Files.inside(folder)):
                inside = "" if folder == self.mnist_dir else f"{folder.name}/"
                return f"lacks {', '.join(inside + name for name in mnist.lacking(folder))} (gzipped or not)"
            try:
                files.sizes()
            except SettingError as error:
                return f"is damaged: the {error}"
        return None


def _build(folder: Path, origin: mnist.Files | Stored | None, settings: Settings) -> Dataset:
    if isinstance(origin, mnist.Files):
        return mnist.images(origin).dataset(settings)
    if isinstance(origin, Stored):
        return origin.reading.table(uploads.sheet_of(FileReader(folder), settings.dataset)).dataset(settings)
    if settings.dataset in shipped.SOURCES:
        return shipped.SOURCES[settings.dataset]().dataset(settings)
    return drawn.dataset(settings) if settings.dataset == "drawn" else generated.generate(settings)


_small, _large = lru_cache(maxsize=32)(_build), lru_cache(maxsize=2)(_build)
