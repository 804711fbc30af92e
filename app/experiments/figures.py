"""An experiment's figure, as plain Plotly dicts. Page and report draw the same one.

Each trace and shape names its series in `legendgroup`, so that the page can recolour it for its theme.
"""

import math
from collections import defaultdict
from typing import Any, NamedTuple

from ...core.analysis.baseline import WILD
from ...core.experiments import choose, paper
from ...core.experiments.catalog import EXPERIMENTS
from ...core.experiments.plan import WITH
from ...core.experiments.results import Results
from ...core.experiments.summary import Measured, Point, Summary, summarize
from ...core.names import METHOD_NAMES
from ...core.results import about, percent

Json = dict[str, Any]

CONFIG = {"responsive": True, "displaylogo": False, "showSendToCloud": False}  # for a figure outside the page


class Look(NamedTuple):
    color: str
    symbol: str  # so that nothing is told by colour alone


class Place(NamedTuple):
    """Where a condition's marks stand along x."""

    mean: float
    seeds: float


LOOKS = {
    "dropout": Look("#067a69", "circle"),
    "no dropout": Look("#8b3fc4", "square"),
    "bagging": Look("#535e73", "diamond"),
    choose.LINEAR: Look("#535e73", "diamond"),
    choose.BASELINE: Look("#535e73", "x"),
}
BASELINE_REACH = (
    1.5  # times the highest error; a baseline beyond it would flatten the rest, and is only named
)


class Illustrated(Summary):
    figure: Json = about("Plotly's `data` and `layout`.")


def with_figure(results: Results) -> Illustrated:
    summary = summarize(results)
    figure, plan = _figure(summary, results), results.plan
    for trace in figure["data"]:
        if trace["name"] == WITH:
            trace["name"] = (
                "dropout or a relative" if plan.name == "methods" else METHOD_NAMES[plan.settings.method]
            )
    return Illustrated(**vars(summary), figure=figure)


def _figure(summary: Summary, results: Results) -> Json:
    plan = results.plan
    experiment = EXPERIMENTS[plan.name]
    layout: Json = {
        "xaxis": {
            "title": {"text": experiment.axis} if experiment.axis else {},
            "showline": True,
            "zeroline": False,
            "automargin": True,
        },
        "yaxis": {
            "title": {"text": summary.metric},
            "tickformat": ".3~%",
            "ticklabelstandoff": 6,
            "automargin": True,
        },
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "showlegend": True,
        "hovermode": "closest",
        "dragmode": False,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "shapes": [],
    }
    if not results.count:
        middle = {"xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
        layout["annotations"] = [middle | {"text": "No network has finished yet"}]
    if plan.name == "paper":
        return {"data": _curves(results, layout), "layout": layout}
    shown = [each for each in summary.conditions if each.series != choose.BASELINE]
    _frame(summary, shown, layout)
    if plan.name == "choose":
        return {"data": _two_parts(summary, shown, layout), "layout": layout}
    return {"data": _means(summary, shown, experiment.log_axis, layout), "layout": layout}


def _frame(summary: Summary, conditions: list[Measured], layout: Json) -> None:
    """The range of errors, with the baseline as a level."""
    errors = [_score(summary, point) for each in conditions for point in each.points if not point.diverged]
    top = min(max([*errors, *(min(each.high or 0, 1) for each in conditions)]), WILD)
    if baseline := summary.baseline:
        error = baseline.error if summary.judged_by == "test_error" else baseline.balanced_error or 0
        in_reach = error <= BASELINE_REACH * top
        top = max(top, error * in_reach)
        name = f"baseline: {percent(error)}" + ", off the chart" * (not in_reach)
        layout["shapes"].append(_level(choose.BASELINE, error, "dot") | {"name": name, "showlegend": True})
    layout["yaxis"]["range"] = [0, 1.06 * top or 0.1]


def _score(summary: Summary, point: Point) -> float:
    return float(getattr(point, summary.judged_by))


def _two_parts(summary: Summary, conditions: list[Measured], layout: Json) -> list[Json]:
    """Cross-validation, and beside it the test rows. A narrow page sets one above the other."""
    validated = [each for each in conditions if not isinstance(each.x, str)]
    tested = [each for each in conditions if isinstance(each.x, str)]
    layout["grid"] = {"rows": 1, "columns": 2, "pattern": "independent", "xgap": 0.16, "ygap": 0.3}
    second: Json = {
        "xaxis": layout["xaxis"] | {"title": {"text": "2. Scored once, on the test rows"}},
        "shapes": [],
    }
    layout["xaxis"]["title"] = {"text": "1. Keep, cross-validated on the training rows"}
    traces = _means(summary, validated, False, layout)
    if tested:
        named = {trace["name"] for trace in traces}
        for trace in _means(summary, tested, False, second):
            in_legend = trace.get("showlegend", trace["name"] not in named)
            traces.append(trace | {"xaxis": "x2", "yaxis": "y2", "showlegend": in_legend})
    layout["xaxis2"] = second["xaxis"] | {"visible": bool(tested)}
    layout["yaxis2"] = layout["yaxis"] | {"title": {}, "visible": bool(tested)}
    for shape in layout["shapes"]:
        on_test = shape["legendgroup"] == choose.BASELINE and tested
        shape |= {"xref": "x2 domain", "yref": "y2"} if on_test else {"xref": "x domain"}
    if summary.advice:
        chosen = next(each for each in validated if each.x == summary.advice.keep)
        arrow = {"ax": 0, "ay": -26, "arrowhead": 2, "arrowwidth": 1.5, "standoff": 4}
        top = min(chosen.high or 0, layout["yaxis"]["range"][1])
        layout["annotations"] = [{"x": chosen.x, "y": top, "text": "<b>chosen</b>"} | arrow]
    return traces


def _means(summary: Summary, conditions: list[Measured], log: bool, layout: Json) -> list[Json]:
    """A small mark for each seed, and a large one for their mean, with its interval."""
    series = defaultdict(list)
    for each in conditions:
        series[each.series].append(each)
    places = _places(conditions, log, layout["xaxis"])
    numeric = not isinstance(conditions[0].x, str)
    traces = []
    for name, members in series.items():
        traces += [_seeds(summary, name, members, places), _mean(name, members, places, joined=numeric)]
        if numeric and len(members) == 1 and members[0].mean is not None:
            layout["shapes"].append(_level(name, members[0].mean))
    return traces


def _places(conditions: list[Measured], log: bool, axis: Json) -> dict[str, Place]:
    """Conditions that share an x step a little aside, and seeds a little further, so that none is hidden."""
    xs = list(dict.fromkeys(each.x for each in conditions))
    at = {x: i if isinstance(x, str) else math.log10(x) if log else x for i, x in enumerate(xs)}
    low, high = min(at.values()), max(at.values())
    named = isinstance(xs[0], str)
    aside, edge = (
        (0.022 * (high - low + 1), 0.5) if named else (0.015 * (high - low or 1), 0.05 * (high - low or 1))
    )
    axis |= {
        "tickvals": list(at.values()),
        "ticktext": [x.replace(" ", "<br>") if isinstance(x, str) else f"{x:,g}" for x in xs],
        "range": [low - edge, high + edge],
        "showgrid": False,
    }
    places: dict[str, Place] = {}
    for x in xs:
        sharing = [each.label for each in conditions if each.x == x]
        for i, label in enumerate(sharing):
            side = i - (len(sharing) - 1) / 2
            mean = at[x] + side * aside * (2.5 if named else 1)
            places[label] = Place(mean, mean + math.copysign(aside, side))
    return places


def _seeds(summary: Summary, name: str, conditions: list[Measured], places: dict[str, Place]) -> Json:
    shown = [(each, point) for each in conditions for point in each.points if not point.diverged]
    return _trace(name) | {
        "mode": "markers",
        "showlegend": False,
        "x": [places[each.label].seeds for each, _ in shown],
        "y": [_score(summary, point) for _, point in shown],
        "text": [_about(each, point) for each, point in shown],
        "customdata": [[point.link, point.no_run] for _, point in shown],
        "marker": {"color": LOOKS[name].color, "symbol": LOOKS[name].symbol, "size": 7, "opacity": 0.45},
    }


def _about(condition: Measured, point: Point) -> str:
    kind = "test" if point.test_loss is not None or condition.series == "bagging" else "held-out"
    lines = [f"<b>{condition.label}</b>, seed {point.seed}", f"{kind} error {percent(point.test_error or 0)}"]
    if point.balanced_error is not None:
        lines.append(f"balanced error {percent(point.balanced_error)}")
    if point.train_error is not None:
        lines.append(f"training error {percent(point.train_error)}")
    if point.stopped_at:
        lines.append(f"weights of step {point.stopped_at:,}")
    return "<br>".join(lines)


def _mean(name: str, conditions: list[Measured], places: dict[str, Place], joined: bool) -> Json:
    bars = {
        "array": [_gap(each.high, each.mean) for each in conditions],
        "arrayminus": [_gap(each.mean, each.low) for each in conditions],
    }
    color, symbol = LOOKS[name]
    return _trace(name) | {
        "mode": "lines+markers" if joined and len(conditions) > 1 else "markers",
        "x": [places[each.label].mean for each in conditions],
        "y": [each.mean for each in conditions],
        "text": [_about_mean(each) for each in conditions],
        "error_y": {"type": "data", "color": color, "thickness": 2, "width": 6} | bars,
        "marker": {"color": color, "symbol": symbol, "size": 13},
        "line": {"color": color, "width": 3},
    }


def _gap(upper: float | None, lower: float | None) -> float | None:
    return None if upper is None or lower is None else upper - lower


def _about_mean(condition: Measured) -> str:
    lines = [f"<b>{condition.label}</b>"]
    if condition.mean is not None:
        lines.append(f"mean {percent(condition.mean)}")
    if condition.low is not None and condition.high is not None:
        lines.append(f"95% interval {percent(condition.low)} to {percent(condition.high)}")
    if diverged := sum(point.diverged for point in condition.points):
        lines.append(f"{diverged} of {len(condition.points)} seeds diverged")
    return "<br>".join(lines)


def _curves(results: Results, layout: Json) -> list[Json]:
    """Test error along the way, with the paper's figures as levels."""
    plan = results.plan
    traces = [
        _trace(each.series)
        | {
            "mode": "lines+markers",
            "showlegend": i == 0,
            "x": [step for step, _ in curve],
            "y": [error for _, error in curve],
            "text": [
                f"<b>{each.label}</b>, step {step:,}<br>test error {percent(error, 2)}"
                for step, error in curve
            ],
            "marker": {"color": LOOKS[each.series].color, "symbol": LOOKS[each.series].symbol, "size": 7},
            "line": {"color": LOOKS[each.series].color, "width": 3},
        }
        for each in plan.design.conditions
        for i, curve in enumerate(results.curves.get(each.trials(seed)[0], []) for seed in plan.seeds)
    ]
    layout["xaxis"] |= {"range": [0, 1.02 * plan.settings.steps], "tickformat": ",", "showgrid": False}
    layout["yaxis"]["rangemode"] = "tozero"
    source = "paper" if plan.examples == paper.ALL_EXAMPLES else f"paper, {paper.ALL_EXAMPLES:,} images"
    layout["shapes"] = [
        _level(series, error) | {"name": f"{source}, {series}: {error:.2%}", "showlegend": True}
        for series, error in paper.PUBLISHED.items()
        if plan.settings.dataset == "mnist"
    ]
    return traces


def _trace(series: str) -> Json:
    return {
        "type": "scatter",
        "name": series,
        "legendgroup": series,
        "hoverinfo": "text",
        "cliponaxis": False,
    }


def _level(series: str, y: float, dash: str = "dash") -> Json:
    line = {"color": LOOKS[series].color, "width": 1.5, "dash": dash}
    across = {"xref": "paper", "x0": 0, "x1": 1, "y0": y, "y1": y}
    return {"type": "line", "legendgroup": series, "layer": "below", "line": line} | across
