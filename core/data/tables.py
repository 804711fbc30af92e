"""A table, and how it becomes a data set.

Numbers are standardised and their gaps filled with the mean. A category becomes one input for each of its
values. Means, spreads and values are all learned from the training rows: the test rows tell us nothing.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, Labels
from ..settings import Settings
from . import edits, splits
from .dataset import Dataset, Unit, flip_labels

FARTHEST = 1000  # standard deviations from the mean; values are clipped there to keep losses finite


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats  # (rows,): numbers, or indices into `levels`; NaN where a cell is missing
    levels: tuple[str, ...] = ()  # a category's values; empty for numbers

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs that it becomes: one for each value of a category, or one if it has two."""
        levels = self.levels[1:] if len(self.levels) == 2 else self.levels
        return tuple(f"{self.name} = {level}" for level in levels) or (self.name,)

    def moments(self, train: Ints) -> tuple[float, float]:
        """The mean and spread of the training rows. Spread 0 means that there is nothing to learn from."""
        known = self.values[train].astype(np.float64)
        known = known[~np.isnan(known)]
        if not known.size:
            return 0.0, 0.0
        return float(known.mean()), float(known.std()) if np.ptp(known) else 0.0

    def units(self, train: Ints) -> tuple[Unit, ...]:
        """How to undo `encode`, for each input."""
        if len(self.levels) > 2:
            return tuple(Unit(self.name, level=level) for level in self.levels)
        other, level = self.levels or (None, None)
        return (Unit(self.name, *self.moments(train), level, other),)

    def encode(self, rows: Ints, train: Ints) -> Floats:
        """(rows, inputs). A missing cell gets the training rows' average."""
        values = self.values[rows, None].astype(np.float64)
        if len(self.levels) > 2:
            codes = self.values[train]
            counts = np.bincount(codes[~np.isnan(codes)].astype(np.int64), minlength=len(self.levels))
            one_hot = (values == np.arange(len(self.levels))) & (counts > 0)
            return np.where(np.isnan(values), (counts / max(counts.sum(), 1)).astype(np.float32), one_hot)
        mean, spread = self.moments(train)
        if not spread:
            return np.zeros_like(values)
        return np.nan_to_num((values - mean) / spread).clip(-FARTHEST, FARTHEST)


@dataclass(frozen=True, eq=False)
class Table:
    features: tuple[Column, ...]
    target: Column  # with no missing cell; classes if it has levels, otherwise a regression

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(name for column in self.features for name in column.inputs)

    def dataset(self, settings: Settings) -> Dataset:
        train, test = self.split(settings)
        data = flip_labels(self.encoded(train, test), settings.label_noise, settings.seed)
        if data.plane:  # edits name a row, so one to a row that this seed uses for the test has no effect
            data = replace(data, given_plane=replace(data.plane, ids=train))
        return edits.apply(data, settings.edits)

    def split(self, settings: Settings) -> tuple[Ints, Ints]:
        """The training rows and the test rows. Any run of training rows holds each class in its share."""
        test = splits.test_size(len(self.target.values))
        return splits.split(self._strata(), settings.samples, settings.seed, test)

    def encoded(self, train: Ints, test: Ints) -> Dataset:
        """These rows as a data set, scaled by what the `train` rows alone show."""
        target = self.target
        mean, spread = (0.0, 1.0) if target.levels else target.moments(train)
        spread = spread or 1.0

        def y(chosen: Ints) -> Labels:
            if target.levels:
                return target.values[chosen].astype(np.int64)
            return ((target.values[chosen] - mean) / spread).clip(-FARTHEST, FARTHEST).astype(np.float32)

        return Dataset(
            *(self._x(train, train), y(train), self._x(test, train), y(test)),
            features=self.inputs,
            classes=target.levels,
            target=target.name,
            target_mean=mean,
            target_scale=spread,
            units=tuple(unit for column in self.features for unit in column.units(train)),
        )

    def _strata(self) -> Ints:
        """The classes or, for a regression, up to ten equal bands from the lowest target to the highest."""
        values = self.target.values
        if self.target.levels:
            return values.astype(np.int64)
        bands = max(1, min(10, len(values) // 8))
        return np.argsort(np.argsort(values, kind="stable")) * bands // len(values)

    def _x(self, rows: Ints, train: Ints) -> Floats:
        x = np.empty((len(rows), len(self.inputs)), np.float32)
        start = 0
        for column in self.features:
            stop = start + len(column.inputs)
            x[:, start:stop] = column.encode(rows, train)
            start = stop
        return x
