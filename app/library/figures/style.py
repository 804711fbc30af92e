"""The page's colours, and text as Plotly takes it."""

import html
import textwrap
from typing import Any, NamedTuple

from ...experiments.figures import LOOKS, Json

INK, MUTED, LINE, GHOST = "#1b2333", "#535e73", "#cdd3de", "#eef0f4"
CROSS, POSITIVE, NEGATIVE = "#d32f1e", "#3f5277", "#b5763a"
DROPOUT, TWIN = LOOKS["dropout"].color, LOOKS["no dropout"].color
CLASSES = ("#2276d9", "#ec8b00", "#d9489b", "#4b5a6e", "#79a812", "#1cb1cf")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "star", "cross")
BARE = {"showgrid": False, "zeroline": False, "showticklabels": False, "ticks": "", "fixedrange": True}


class Network(NamedTuple):
    """One of a stack, as a figure names it."""

    short: str
    long: str
    color: str


def text(words: str, width: int = 200) -> str:
    """Plotly reads tags, and never wraps a line."""
    return "<br>".join(html.escape(line, quote=False) for line in textwrap.wrap(words, width))


def caption(words: str, x: float, y: float, **more: Any) -> Json:
    """Above the point (x, y) of the whole figure."""
    place = {"xref": "paper", "yref": "paper", "x": x, "y": y, "xanchor": "left", "yanchor": "bottom"}
    return {"text": words, "showarrow": False, "align": "left"} | place | more


def on_axes(number: int, traces: list[Json]) -> list[Json]:
    return [trace | {"xaxis": f"x{number}", "yaxis": f"y{number}", "showlegend": False} for trace in traces]
