"""Every data set by name. A Library is only a pair of paths, so each process loads what it needs."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from app.data import mnist
from core import toy_data
from core.datasets import Dataset
from core.images import Images
from core.presets import DATA_SETTINGS
from core.settings import SettingError, Settings

SHIPPED = Path(__file__).parent / "files"


@dataclass(frozen=True)
class Library:
    folder: Path
    mnist_dir: Path | None = None

    def load(self, settings: Settings) -> Dataset:
        """The data that these settings train on. Runs share it, so leave its arrays as they are."""
        return _load(self, Settings(**{name: getattr(settings, name) for name in (*DATA_SETTINGS, "seed")}))

    def shape(self, settings: Settings) -> tuple[int, int]:
        """The numbers of inputs and outputs, without loading anything large."""
        if settings.dataset in mnist.CLASSES:
            self.mnist_files(settings.dataset)
            return mnist.SIDE**2, 10
        data = self.load(settings)
        return data.inputs, data.outputs

    def mnist_files(self, name: str) -> mnist.Files:
        named = [self.mnist_dir / name, self.mnist_dir] if self.mnist_dir else []
        for folder in [*named, self.folder / name]:
            if (files := mnist.Files.inside(folder)) and files.name == name:
                return files
        raise SettingError("dataset", f"{name} is not on this computer yet")


@lru_cache(maxsize=16)
def _load(library: Library, settings: Settings) -> Dataset:
    if settings.dataset in toy_data.NAMES:
        return toy_data.generate(settings)
    if settings.dataset in mnist.CLASSES:
        return mnist.images(library.mnist_files(settings.dataset)).dataset(settings)
    if settings.dataset == "digits":
        return _digits().dataset(settings)
    raise SettingError("dataset", "is neither a built-in data set nor the id of an upload")


@cache
def _digits() -> Images:
    rows = np.loadtxt(SHIPPED / "digits.csv.gz", np.uint8, delimiter=",", encoding="ascii")
    pixels, labels = rows[:, :-1].reshape(-1, 8, 8), rows[:, -1].astype(np.int64)
    return Images(pixels, labels, tuple("0123456789"), full_ink=16, test=600)
