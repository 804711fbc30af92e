"""A run's stored points as the API's columns."""

from typing import Any

import numpy as np

from app.runs import recipes
from app.runs.run import Run
from app.runs.store import Rows
from core.metrics import SERIES


def columns(run: Run, points: Rows, *, digits: int | None = None) -> dict[str, Any]:
    """{"step": […], "dropout": {series: […]}, "twin": …}, cut to `digits` significant ones if given."""
    names = recipes.network_names(run.recipe)
    scores = np.frombuffer(b"".join(each for _, each in points), "<f8").reshape(-1, len(names), len(SERIES))
    if digits:
        with np.errstate(all="ignore"):
            unit = 10 ** (np.floor(np.log10(np.maximum(scores, 1e-30))) + 1 - digits)
            scores = (np.rint(scores / unit) * unit).astype(np.float32)
    networks = np.ascontiguousarray(scores.transpose(1, 2, 0))
    by_name = {name: dict(zip(SERIES, each, strict=True)) for name, each in zip(names, networks, strict=True)}
    return {"step": [step for step, _ in points], **by_name}
