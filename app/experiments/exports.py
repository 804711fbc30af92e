"""An experiment's results as files to take away."""

import csv
import io
from pathlib import Path

import jinja2

from app.experiments.summary import Summary

TEMPLATES = Path(__file__).parents[2] / "templates"
POINT_COLUMNS = ("seed", "test_error", "train_error", "test_loss", "stopped_at", "diverged")


def table(summary: Summary) -> bytes:
    """CSV, with a row for each seed of each condition."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["condition", "series", "x", *POINT_COLUMNS])
    for each in summary.conditions:
        for point in each.points:
            writer.writerow(
                [each.label, each.series, each.x, *(getattr(point, name) for name in POINT_COLUMNS)]
            )
    return text.getvalue().encode()


def report(summary: Summary) -> bytes:
    """One HTML file, Plotly included, that opens with no server and no network."""
    import plotly.io  # slow to import, and needed for this alone

    config = {"responsive": True, "displaylogo": False, "showSendToCloud": False}
    figure = summary.figure | {"layout": summary.figure["layout"] | {"font": {"size": 15}}}
    plot = plotly.io.to_html(
        figure, config, full_html=False, validate=False, default_height=480, div_id="figure"
    )
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True)
    return templates.get_template("report.html").render(summary=summary, plot=plot).encode()
