"""From a request to a plan, and from a plan's results to what users see."""

from collections.abc import Sequence

from app.data.library import Library
from app.experiments.figures import figure
from app.experiments.summary import Summary, summarize
from core import toy_data
from core.experiments import catalog
from core.experiments.plan import Plan
from core.experiments.results import Results
from core.settings import Settings


def plan(
    library: Library, name: str, settings: Settings, seeds: int | None, values: Sequence[float] | None
) -> Plan:
    available = None if settings.dataset in toy_data.NAMES else library.sizes(settings)[0]
    return catalog.plan(name, settings, library.shape(settings), available, seeds, values)


def present(results: Results) -> Summary:
    summary = summarize(results)
    summary.figure = figure(summary, results)
    return summary
