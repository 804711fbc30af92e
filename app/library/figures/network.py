"""The thinned network of one step, for the first example of its batch."""

from itertools import product

import numpy as np

from ....core.analysis import graph
from ....core.arrays import Bools, Floats
from ....core.names import METHOD_NAMES
from ....core.training import masks
from ....core.training.trainer import Trainer
from ...experiments.figures import Json
from ...views.picture import MAX_CIRCLES
from .style import BARE, CROSS, DROPOUT, GHOST, LINE, MUTED, NEGATIVE, POSITIVE

STRONG = 0.35  # of a layer's largest weight


def axes(trainer: Trainer) -> tuple[Json, Json]:
    widths = trainer.params.architecture.widths
    names = ["Input", *(f"Hidden {i}" for i in range(1, len(widths) - 1)), "Output"]
    ticks = {"tickvals": list(range(len(widths))), "ticktext": names, "showticklabels": True, "tickangle": 0}
    return BARE | ticks | {"range": [-0.35, len(widths) - 0.65]}, BARE | {"range": [-0.53, 0.62]}


def title(trainer: Trainer) -> str:
    settings = trainer.recipe.settings
    marks = {"bernoulli": "× is a dropped neuron", "gaussian": "each neuron is multiplied by its number"}
    what = marks.get(settings.method, "red connections are dropped")
    whose = ", for the batch's first example" * (masks.rows(settings) > 1)
    name = "the thinned network" if masks.drops_neurons(settings) else METHOD_NAMES[settings.method]
    return f"<b>Step {trainer.step:,}: {name}</b><br>{what}{whose}"


def traces(trainer: Trainer) -> list[Json]:
    """The same number at every step, so that a slider can swap them."""
    shape, settings = trainer.params.architecture, trainer.recipe.at(trainer.step)
    gates = [gate[0, 0] for gate in masks.gates_of_step(trainer.recipe, shape, trainer.step)]
    stays = [gate != 0 if masks.drops_neurons(settings) else np.ones(len(gate), bool) for gate in gates]
    stays.append(np.ones(shape.widths[-1], bool))
    shown = [min(width, MAX_CIRCLES) for width in shape.widths]
    heights = [((count - 1) / 2 - np.arange(count)) / max(count - 1, 6) for count in shown]
    neurons = [(layer, unit) for layer, count in enumerate(shown) for unit in range(count)]

    def marks(name: str, chosen: list[tuple[int, int]], **style: object) -> Json:
        return {
            "type": "scatter",
            "name": name,
            "mode": "markers",
            "x": [layer for layer, _ in chosen],
            "y": [round(float(heights[layer][unit]), 4) for layer, unit in chosen],
            "ids": [graph.node_id(*neuron) for neuron in chosen],
            "hovertext": [f"Neuron {graph.node_id(*neuron)}, {name}" for neuron in chosen],
            "hoverinfo": "text",
            **style,
        }

    size = min(18, 300 / max(shown))
    kept = [(layer, unit) for layer, unit in neurons if stays[layer][unit]]
    dropped = [(layer, unit) for layer, unit in neurons if not stays[layer][unit]]
    colors = [DROPOUT if 0 < layer < len(gates) else MUTED for layer, _ in kept]
    circles = marks("kept", kept, marker={"size": size, "color": colors})
    keeps = [*masks.keeps(settings), 1]
    if settings.method == "gaussian":
        numbers = [f"{gates[layer][unit]:.1f}" if keeps[layer] < 1 else "" for layer, unit in kept]
        circles |= {"mode": "markers+text", "text": numbers, "textposition": "middle right"}
        circles["textfont"] = {"shadow": "0 0 3px #ffffff, 0 0 3px #ffffff", "weight": 600}
    counts = [
        _count(gate, width) if keep < 1 and settings.method != "gaussian" else _cut(width)
        for gate, width, keep in zip([*gates, gates[0]], shape.widths, keeps, strict=True)
    ]
    places = np.arange(len(counts)) + 0.5 * masks.on_weights(settings)  # DropConnect counts connections
    return [
        *_edges(trainer, gates, stays, heights),
        marks("dropped", dropped, marker={"size": size, "color": GHOST, "line": {"color": LINE, "width": 1}})
        | {"name": "left out", "hoverinfo": "skip"},
        marks("dropped", dropped, marker={"size": size / 2, "symbol": "x-thin", "line": _line(CROSS, 2)}),
        circles,
        {"type": "scatter", "mode": "text", "x": places, "y": [0.58] * len(counts)}
        | {"text": counts, "hoverinfo": "skip", "textfont": {"size": 11}, "cliponaxis": False},
    ]


def _line(color: str, width: float) -> Json:
    return {"color": color, "width": width}


def _cut(width: int) -> str:
    return f"({MAX_CIRCLES} drawn)" if width > MAX_CIRCLES else ""


def _count(gate: Floats, width: int) -> str:
    counted = f"<b>{np.count_nonzero(gate):,}</b> of {gate.size:,} kept"
    return "<br>".join(filter(None, [counted, _cut(width)]))


def _edges(trainer: Trainer, gates: list[Floats], stays: list[Bools], heights: list[Floats]) -> list[Json]:
    """One path for each sign and strength, and one for DropConnect's dropped connections."""
    kinds = list(product((False, True), repeat=2))  # strong, positive
    styles: list[Json] = [{"line": _line(CROSS, 0.8) | {"dash": "dot"}, "opacity": 0.55}]
    for strong, positive in kinds:
        line = _line(POSITIVE if positive else NEGATIVE, 1.3 if strong else 0.6)
        styles.append({"line": line, "opacity": 0.75 if strong else 0.3})
    paths: list[list[Floats]] = [[] for _ in styles]
    for layer, weights in enumerate(graph.connections(trainer.before)):
        left, right = heights[layer], heights[layer + 1]
        whole = np.ones(weights.shape, bool)
        if gates[layer].ndim == 2:  # of maxout's two weights for a connection, one is enough
            whole &= (gates[layer] != 0).reshape(len(weights), -1, weights.shape[1]).any(axis=1)
        is_strong = np.abs(weights) > STRONG * np.abs(weights).max()
        alive = whole & np.outer(stays[layer], stays[layer + 1])
        groups = [alive & (is_strong == strong) & ((weights > 0) == positive) for strong, positive in kinds]
        for path, chosen in zip(paths, [~whole, *groups], strict=True):
            sources, targets = np.nonzero(chosen[: len(left), : len(right)])
            x = np.broadcast_to([layer, layer + 1, np.nan], (len(sources), 3))
            y = np.column_stack([left[sources], right[targets], x[:, 2]])
            path.append(np.stack([x.ravel(), y.ravel()], dtype=np.float32))
    return [
        {"type": "scatter", "mode": "lines", "hoverinfo": "skip", **style}
        | dict(zip("xy", np.concatenate(parts, axis=1), strict=True))
        for style, parts in zip(styles, paths, strict=True)
    ]
