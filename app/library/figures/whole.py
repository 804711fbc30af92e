"""The figures of a run, of a race against one's own dropout, and of an experiment."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from plotly.graph_objects import Figure

from ....core.names import names
from ....core.results import percent
from ....core.training import metrics
from ....core.training.trainer import Trainer
from ...experiments.figures import Illustrated, Json
from ...quotas import is_large
from ...views.data import describe
from ...views.predictions import inputs_to_plot
from ..training import Training
from . import answers, network
from .style import DROPOUT, GHOST, INK, LINE, MUTED, TWIN, Network, caption, on_axes, text

STOPS = 20  # on the slider, at most, beside the first few steps
FIRST_STEPS = (1, 2, 3)
TITLE_WIDTH, TITLE_LINE = 100, 18  # characters; pixels
COLORS = {"dropout": DROPOUT, "twin": TWIN, "correct": INK}
CURVES, FIRST_ANSWERS = 2, 3  # the numbers of their axes; the network has the first


def run_figure(training: Training, steps: list[int] | None, verdict_at: Callable[[int], Json]) -> Figure:
    steps = steps or _stops(training)
    if not steps:
        raise ValueError("There is nothing to draw until a step is done.")
    called = names(training.recipe)
    networks = [Network(called[key].short, called[key].long, COLORS[key]) for key in training.recipe.networks]
    board, frames, heads = _Board(training, networks, left=0.53), [], []
    for step in steps:
        with training.at(step) as trainer:
            traces, captions = board.at(trainer)
            traces += [each | {"showlegend": False} for each in network.traces(trainer)]
            captions.append(caption(network.title(trainer), 0, 1))
            across, up = network.axes(trainer)
        verdict = verdict_at(step)
        heads.append(_layout(verdict["headline"], verdict["detail"], 540))
        traces += board.star(verdict)
        changing = {"annotations": captions, "title": heads[-1]["title"]}
        frames.append({"name": str(step), "data": traces, "layout": changing})
    moving = {"traces": list(range(len(traces)))}
    jump = {"mode": "immediate", "frame": {"duration": 0, "redraw": True}, "transition": {"duration": 0}}
    slider = {
        "steps": [{"label": f"{step:,}", "method": "animate", "args": [[str(step)], jump]} for step in steps],
        "active": len(steps) - 1,
        "currentvalue": {"visible": False},
        "pad": {"t": 48},
        "tickcolor": LINE,
        "bgcolor": LINE,
    }
    layout = (
        max(heads, key=lambda head: head["height"])
        | changing
        | board.axes()
        | {
            "xaxis": across | {"domain": [0, 0.46]},
            "yaxis": up | {"domain": [0, 1]},
            "sliders": [slider],
        }
    )
    return Figure([*traces, *board.fixed()], layout, [frame | moving for frame in frames])


def race_figure(training: Training, networks: Sequence[Network], headline: str, detail: str) -> Figure:
    board = _Board(training, networks, left=0.03)
    with training.at(training.step) as trainer:
        traces, captions = board.at(trainer)
    return Figure(
        [*traces, *board.fixed()], _layout(headline, detail, 500) | board.axes() | {"annotations": captions}
    )


def experiment_figure(summary: Illustrated, conclusion: str) -> Figure:
    layout = _layout(summary.question, conclusion, 400)
    return Figure(summary.figure["data"], layout | summary.figure["layout"] | {"margin": layout["margin"]})


def _stops(training: Training) -> list[int]:
    """Round steps. A large network is slow to replay, so it shows those that have a checkpoint."""
    last, shape = training.step, training.history.architecture
    if is_large(training.data.inputs, shape.size, training.recipe.settings.batch_size):
        steps = sorted(training.checkpoints)[:: len(training.checkpoints) // STOPS + 1]
    else:
        unit = 10 ** max(0, math.floor(math.log10(max(1, last / STOPS))))
        stride = next(n * unit for n in (1, 2, 5, 10) if n * unit * STOPS >= last)
        steps = list(range(stride, last, stride))
    return sorted({step for step in (*FIRST_STEPS, *steps, last) if 0 < step <= last})


def _layout(headline: str, detail: str, height: int) -> Json:
    words = f"<b>{text(headline)}</b><br>{text(detail, TITLE_WIDTH)}"
    top = 70 + TITLE_LINE * (words.count("<br>") + 1)
    place = {"x": 0.01, "y": 1, "yref": "container", "yanchor": "top", "pad": {"t": 22}}
    return {
        "template": {"layout": {"xaxis": {"gridcolor": GHOST}, "yaxis": {"gridcolor": GHOST}}},
        "paper_bgcolor": "#ffffff",
        "plot_bgcolor": "#ffffff",
        "font": {"family": "Inter, system-ui, sans-serif", "size": 12, "color": INK},
        "title": {"text": words, "font": {"size": 14}} | place,
        "margin": {"l": 12, "r": 12, "t": top, "b": 50},
        "height": height + top,
    }


class _Board:
    """Each network's answers side by side, over their curves, from `left` to the figure's right edge."""

    def __init__(self, training: Training, networks: Sequence[Network], left: float) -> None:
        self._data, self._points, self._networks, self._left = training.data, training.points, networks, left
        self._lefts = np.linspace(left, 1.015, len(networks) + 1).tolist()
        self._losses = {
            series: np.array([point.values[:, metrics.SERIES.index(series)] for point in self._points])
            for series in ("train_loss", "test_loss")
        }

    def axes(self) -> Json:
        line = {"linecolor": LINE, "zeroline": False}
        step = {"title": {"text": "step", "standoff": 2}, "showgrid": False, "tickformat": ","}
        found: Json = {
            f"xaxis{CURVES}": line | step | {"domain": [self._left, 1], "anchor": f"y{CURVES}"},
            f"yaxis{CURVES}": line | {"domain": [0, 0.37], "anchor": f"x{CURVES}", "range": [0, self._top()]},
            "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 0.37, "yanchor": "bottom"},
        }
        for i, (left, right) in enumerate(zip(self._lefts, self._lefts[1:], strict=False)):
            (across, up), number = answers.axes(self._data, first=not i), FIRST_ANSWERS + i
            found[f"xaxis{number}"] = across | {
                "domain": [left, min(1, right - 0.015)],
                "anchor": f"y{number}",
            }
            found[f"yaxis{number}"] = up | {
                "domain": [0.57 if self._data.plane else 0.6, 1],
                "anchor": f"x{number}",
            }
        return found

    def _top(self) -> float:
        """The first steps' losses can be wild, and would flatten the rest."""
        settled = np.array([point.step >= self._points[-1].step / 20 for point in self._points], bool)
        return 1.1 * max(float(each[settled].max(initial=0)) for each in self._losses.values()) or 1

    def star(self, verdict: Json) -> list[Json]:
        """Where the twin was at its best, if the verdict points to it."""
        best = [verdict["twins_best"]] if "★" in verdict["detail"] else []
        place = {"x": [each["step"] for each in best], "y": [each["loss"] for each in best]}
        marker = {"symbol": "star", "size": 12, "color": TWIN}
        return on_axes(
            CURVES, [{"type": "scatter", "mode": "markers", "marker": marker, "hoverinfo": "skip"} | place]
        )

    def fixed(self) -> list[Json]:
        steps, traces = [point.step for point in self._points], []
        for i, each in enumerate(self._networks):
            traces += on_axes(FIRST_ANSWERS + i, answers.fixed(self._data))
            for series, losses in self._losses.items() if steps else ():
                tested = series == "test_loss"
                line = {
                    "color": each.color,
                    "width": 2 if tested else 1,
                    "dash": "solid" if tested else "dot",
                }
                curve = {"type": "scatter", "mode": "lines", "x": steps, "y": losses[:, i], "line": line}
                named = {"name": text(each.short), "legendgroup": each.color, "showlegend": tested}
                hover = {"hovertemplate": f"{series.replace('_', ' ')} %{{y:.3f}} at step %{{x}}"}
                traces.append(on_axes(CURVES, [curve])[0] | named | hover)
        return traces

    def at(self, trainer: Trainer) -> tuple[list[Json], list[Json]]:
        """The traces and captions that depend on the step."""
        data, scores = self._data, metrics.scores(trainer)
        predicted = data.loss.predict(metrics.test_time_outputs(trainer, inputs_to_plot(data)))
        loss, error = (scores[:, metrics.SCORES.index(name)] for name in ("test_loss", "test_error"))
        marker = {"color": [each.color for each in self._networks], "size": 9}
        now = {
            "type": "scatter",
            "mode": "markers",
            "x": [trainer.step] * len(loss),
            "y": loss,
            "marker": marker,
        }
        traces = on_axes(CURVES, [now | {"hoverinfo": "skip"}])
        key = (
            f"<b>Loss</b> <span style='color:{MUTED}'>on test data (solid) and training data (dotted)</span>"
        )
        captions = [caption(key, self._left, 0.42)]
        outlined = "Outlined points have flipped labels." * bool(data.plane and data.flipped)
        if note := describe(trainer).note or outlined:
            small = {"font": {"size": 10, "color": MUTED}, "yanchor": "top"}
            captions.append(caption(text(note, 75), self._left, 0.565, **small))
        measure = "test error" if data.classes else "unexplained"
        for i, each in enumerate(self._networks):
            traces += on_axes(FIRST_ANSWERS + i, answers.traces(data, predicted[i], each))
            words = f"<b>{text(each.long)}</b><br><b>{percent(error[i])}</b> {measure}"
            captions.append(caption(words, self._lefts[i], 1, font={"color": each.color}))
        return traces, captions
