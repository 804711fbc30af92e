"""What a network has learned, in the form that suits the data, and in the data's own units."""

import numpy as np

from ....core.arrays import Floats, Labels
from ....core.data.dataset import Dataset
from ...experiments.figures import Json
from ...views import predictions
from ...views.data import MAX_POINTS
from .style import BARE, CLASSES, INK, LINE, SYMBOLS, Network, text

FAINTEST, DEEPEST = 0.06, 0.45  # of a class's colour on a map


def axes(data: Dataset, first: bool) -> tuple[Json, Json]:
    """Only the `first` network's show the vertical axis."""
    kind = predictions.kind(data)
    small = {"tickfont": {"size": 10}, "zeroline": False, "showgrid": False, "linecolor": LINE}
    if kind == "map":
        across, up = predictions.extent(data)
        return BARE | {"range": across}, BARE | {"range": up}
    names = {"curve": (data.features[0], data.target), "scatter": (f"true {data.target}", "predicted")}
    titles = names.get(kind, ("answer", "true"))
    x, y = (dict[str, object](title={"text": text(name[:30]), "standoff": 2}) for name in titles)
    if data.classes:
        labels = [text(name[:10]) for name in data.classes]
        small |= {"tickvals": list(range(len(labels))), "ticktext": labels, "fixedrange": True}
        y["autorange"] = "reversed"
    return small | x, small | (y if first else {"showticklabels": False, "matches": "y3"})


def fixed(data: Dataset) -> list[Json]:
    """The training examples."""
    x, y = data.train_x[:MAX_POINTS], data.train_y[:MAX_POINTS]
    dots = {"type": "scatter", "mode": "markers"}
    if predictions.kind(data) == "curve":
        return [dots | {"x": _input(data, x), "y": _target(data, y), "marker": {"color": INK, "size": 5}}]
    if not data.plane:
        return []
    places, flipped = data.plane.places[:MAX_POINTS], np.isin(np.arange(len(y)), data.flipped)
    ring = [{"color": INK, "width": flipped[y == i].astype(float)} for i in range(data.outputs)]
    return [
        dots
        | {"x": places[y == i, 0], "y": places[y == i, 1], "hoverinfo": "text"}
        | {"hovertext": np.where(flipped[y == i], f"{text(name)}, a flipped label", text(name))}
        | {"marker": {"color": CLASSES[i], "symbol": SYMBOLS[i], "size": 5, "line": ring[i]}}
        for i, name in enumerate(data.classes)
    ]


def traces(data: Dataset, answers: Floats, network: Network) -> list[Json]:
    """`answers` are the network's at `predictions.inputs_to_plot(data)`."""
    match predictions.kind(data):
        case "map":
            return [_map(data, answers)]
        case "curve":
            x, y = _input(data, predictions.inputs_to_plot(data)), _target(data, answers[:, 0])
            return [{"type": "scatter", "mode": "lines", "x": x, "y": y, "line": {"color": network.color}}]
        case "scatter":
            x, y = (
                _target(data, each[: predictions.SCATTER_POINTS]) for each in (data.test_y, answers[:, 0])
            )
            ends = [x.min(), x.max()]
            return [
                {"type": "scatter", "mode": "lines", "x": ends, "y": ends, "line": {"color": LINE}},
                {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": network.short}
                | {"marker": {"color": network.color, "size": 4, "opacity": 0.6}},
            ]
        case _:
            counts = np.zeros((data.outputs, data.outputs), np.int32)
            np.add.at(counts, (data.test_y, answers.argmax(axis=-1)), 1)
            scale = [[0, "#ffffff"], [0.02, f"rgba({_rgb(network.color)},0.15)"], [1, network.color]]
            cells = {"type": "heatmap", "z": counts, "colorscale": scale, "showscale": False, "zmin": 0}
            labels = {"texttemplate": "%{z}"} if data.outputs <= 6 else {}
            return [cells | labels | {"hovertemplate": "%{z} test examples<extra></extra>"}]


def _map(data: Dataset, probabilities: Floats) -> Json:
    """Each class has a band of the colour scale: it is the likeliest there, and surer further up the band."""
    (left, right), (bottom, top) = predictions.extent(data)
    side, classes = predictions.GRID, data.outputs
    place = {"x": np.linspace(left, right, side), "y": np.linspace(bottom, top, side)}
    cells = {"type": "heatmap", "showscale": False, "hoverinfo": "skip", "zmin": 0} | place
    if classes == 2:  # one scale runs from one class to the other, so it can be smoothed
        scale = [[0, _tint(0, DEEPEST)], [0.5, "#ffffff"], [1, _tint(1, DEEPEST)]]
        z = probabilities[:, 1].reshape(side, side)
        return cells | {"z": z, "zmax": 1, "colorscale": scale, "zsmooth": "best"}
    sure = (probabilities.max(axis=-1) - 1 / classes) / (1 - 1 / classes)
    z = (probabilities.argmax(axis=-1) + sure.clip(0.01, 0.99)).reshape(side, side).astype(np.float32)
    bands = [
        [(i + end) / classes, _tint(i, DEEPEST if end else FAINTEST)]
        for i in range(classes)
        for end in (0, 1)
    ]
    return cells | {"z": z, "zmax": classes, "colorscale": bands}


def _rgb(color: str, strength: float = 1) -> str:
    return ",".join(str(round(255 - strength * (255 - part))) for part in bytes.fromhex(color[1:]))


def _tint(label: int, strength: float) -> str:
    return f"rgb({_rgb(CLASSES[label], strength)})"


def _input(data: Dataset, x: Floats) -> Floats:
    return x[:, 0] * data.units[0].scale + data.units[0].mean if data.units else x[:, 0]


def _target(data: Dataset, y: Labels) -> Floats:
    return y.astype(np.float64) * data.target_scale + data.target_mean
