"""From a call's arguments to settings and their data, checked as the API checks a request."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from ...core.settings import SPECS, Settings
from ..config import usual_folder
from ..data import mnist
from ..data.catalog import BUILT_IN
from ..data.loader import DataLoader
from ..data.reading import Task
from ..runs.exports import Upload
from . import tables


class Request(NamedTuple):
    fields: dict[str, Any]  # as in the body of an API request, not yet checked
    loader: DataLoader


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays, tuples and ranges, as JSON has them."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    return list(map(plain, value)) if isinstance(value, list | tuple | range) else value


def loader_of(upload: Upload | None, mnist_dir: str | Path | None = None) -> DataLoader:
    if upload:
        return tables.OwnTable(usual_folder(), upload=upload)
    return DataLoader(usual_folder(), Path(mnist_dir) if mnist_dir else None)


def read(
    settings: dict[str, Any],
    data: Any,
    target: str | None,
    task: Task | None,
    columns: Sequence[str] | None,
    mnist_dir: str | Path | None,
) -> Request:
    preset = settings["preset"]
    if preset is not None and (not isinstance(preset, str) or Path(preset).suffix):
        raise ValueError("The first argument is a preset's name. Give your own table as data=…")
    if task not in (None, *get_args(Task)):
        raise ValueError(f"task must be {' or '.join(get_args(Task))}")
    if isinstance(data, str) and data in BUILT_IN and not Path(data).exists():
        raise ValueError(f'data is for your own table. For the built-in one, give dataset="{data}"')
    fields = plain(settings)
    if data is None:
        if (target, task, columns) != (None, None, None):
            raise ValueError("target, task and columns describe your own table; give it as data")
        return Request(fields, loader_of(None, mnist_dir))
    if "dataset" in fields:
        raise ValueError("Give data, for your own table, or dataset, for a built-in one, but not both")
    upload = tables.read(data, target, task, columns)
    left_out = [f"“{name}” ({why})" for name, why in upload.preview["ignored"].items() if why != "not chosen"]
    remarks = [upload.preview["guess"], *upload.preview["notes"]]
    if left_out and columns is None:
        remarks.append(f"Columns left out: {', '.join(left_out[:8])}{' and more' * (len(left_out) > 8)}.")
    for remark in filter(None, remarks):  # what the Lab's preview would show
        print(remark, file=sys.stderr)
    return Request(fields | {"dataset": upload.id}, loader_of(upload))


def settings_among(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name in SPECS}


def fetch_if_needed(loader: DataLoader, settings: Settings) -> None:
    if settings.dataset in mnist.CLASSES:
        from ..data import download  # slow to import

        download.fetch(loader, settings.dataset)
