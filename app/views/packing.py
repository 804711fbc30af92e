"""Numbers cut to what a screen can show, so that a frame is small enough for a phone."""

from typing import Any

import numpy as np

from core.arrays import Bools, Floats


def rounded(values: Floats, decimals: int = 3) -> Any:
    """Nested lists. Rounding in float64 keeps the JSON short."""
    return (values.astype(np.float64).round(decimals) + 0.0).tolist()


def bits(mask: Bools) -> str:
    return (mask.astype(np.uint8) + ord("0")).tobytes().decode("ascii")


def levels(values: Floats) -> dict[str, Any]:
    """Whole numbers from -31 to 31, and the `scale` that turns them back into the values."""
    scale = float(np.abs(values).max()) / 31 or 1.0
    return {"scale": scale, "levels": np.rint(values / scale).astype(int).ravel().tolist()}
