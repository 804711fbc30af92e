"""The facts about a run's data that never change while it trains."""

from typing import Any

import numpy as np

from app.views.packing import rounded
from app.views.sketch import extent, kind
from core.datasets import Dataset

MAX_POINTS = 600


def describe(data: Dataset) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "kind": kind(data),
        "features": data.features,
        "classes": data.classes,
        "target": data.target,
        "target_mean": data.target_mean,
        "target_scale": data.target_scale,
        "image": data.image,
        "train_examples": len(data.train_x),
        "test_examples": len(data.test_x),
        "flipped": len(data.flipped),
    }
    if facts["kind"] in ("map", "curve"):
        x = data.train_x[:MAX_POINTS]
        facts["extent"] = extent(data)
        facts["points"] = {
            "x": rounded(x.T),
            "y": rounded(data.train_y[:MAX_POINTS]),
            "flipped": np.isin(np.arange(len(x)), data.flipped).tolist(),
        }
    return facts
