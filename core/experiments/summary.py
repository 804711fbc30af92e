"""An experiment's results as one finished value. The figure, the CSV and the report are made from this.

A field with a default may be missing from a stored result.
"""

import shlex
from dataclasses import asdict
from functools import lru_cache
from typing import Any, Literal

from ..analysis.baseline import Baseline
from ..data import edits
from ..recipe import Recipe
from ..results import Result, about
from ..settings import Settings
from ..specs import as_text
from .catalog import EXPERIMENTS
from .choice import Advice, Choice
from .outcomes import Outcome
from .paired import FEWEST_SEEDS, Range, Verdict
from .plan import Condition, Plan
from .results import Results

METHOD = (
    "Each condition is trained once for each seed. A seed fixes everything random: the data, the first "
    "weights, the batches and the masks. In the figure, small marks are single seeds and large ones are "
    "means.",
    "A 95% interval (Student's t) shows where the mean of very many seeds is likely to lie. Conditions are "
    "compared seed by seed, and a difference is called clear when its interval does not include zero. That "
    "interval is widened when one sentence makes several comparisons.",
)
_IN_SETUP = {
    "dataset",
    "samples",
    "label_noise",
    "hidden",
    "activation",
    "keep",
    "input_keep",
    "edits",
    "steps",
}


class Point(Result):
    """One seed of one condition, scored with dropout off. Errors are fractions; null if it diverged.

    A cross-validated condition is scored on its folds. `balanced_error` is for unbalanced classes alone.
    """

    seed: int
    diverged: bool
    test_error: float | None
    train_error: float | None = about("Null for a bag, as is `test_loss`.")
    test_loss: float | None
    stopped_at: int | None = about("The step that early stopping went back to.")
    curve: list[tuple[int, float]] = about("(step, test error); `paper` alone records it.")
    settings: dict[str, Any] | None = about("A run with these trains this very network.")
    link: str | None = about("The same as an address, relative to the Lab's.")
    no_run: str | None = about("Why `settings` is null, if it is.")
    balanced_error: float | None = None


class Interval(Result):
    """A mean over seeds with its 95% t interval, which takes three seeds. In `choose` it is over rows."""

    mean: float | None
    low: float | None
    high: float | None


class Measured(Interval):
    """One condition's test error."""

    series: str
    x: int | float | str
    label: str
    points: list[Point]
    balanced_error: float | None = None


class Difference(Interval):
    """A condition's test error less its baseline's, seed by seed. The interval allows for multiple tests."""

    condition: str
    baseline: str
    seeds: int
    verdict: Verdict | None


class Summary(Result):
    """`judged_by` names the score that means and differences are of. Only `choose` has `advice`."""

    name: str
    title: str
    question: str
    metric: str
    setup: str
    conditions: list[Measured]
    differences: list[Difference] = about("Empty until every network is trained.")
    conclusion: list[str] = about("Sentences; empty until every network is trained.")
    notes: list[str]
    command: str = about("Repeats the experiment in a terminal.")
    judged_by: Literal["test_error", "balanced_error"] = "test_error"
    baseline: Baseline | None = None
    advice: Advice | None = None


def summarize(results: Results) -> Summary:
    plan = results.plan
    experiment = EXPERIMENTS[plan.name]
    choice = Choice(results) if plan.name == "choose" else None
    reading, balanced = choice or results, bool(choice and choice.balanced)
    metric = "balanced error" if balanced else "error" if choice else "test error"
    return Summary(
        name=plan.name,
        title=experiment.title,
        question=experiment.question,
        metric=metric + " (1 − R²)" * plan.regression,
        setup=setup(plan),
        conditions=[
            Measured(
                series=each.series,
                x=each.x,
                label=each.label,
                points=[_point(results, each, *point) for point in results.points(each).items()],
                balanced_error=results.balanced_error(each),
                **reading.interval(each)._asdict(),
            )
            for each in reading.conditions
        ],
        differences=[
            Difference(
                condition=each.condition.label,
                baseline=each.baseline.label,
                seeds=each.seeds,
                verdict=each.difference.verdict if each.difference else None,
                **(each.difference.within() if each.difference else Range(None, None, None))._asdict(),
            )
            for each in reading.comparisons()
        ],
        conclusion=reading.conclusion(),
        notes=[*plan.design.notes, *METHOD * (len(plan.seeds) >= FEWEST_SEEDS and not choice)],
        command=_command(plan),
        judged_by="balanced_error" if balanced else "test_error",
        baseline=results.baseline,
        advice=choice.advice if choice else None,
    )


def _point(results: Results, condition: Condition, seed: int, outcome: Outcome | None) -> Point:
    trial = condition.networks[0].with_seed(seed)
    settings, link = (None, None) if trial.unlike_a_run else _as_run(trial.settings)
    return Point(
        seed=seed,
        diverged=outcome is None,
        test_error=outcome.test_error if outcome else None,
        train_error=outcome.train_error if outcome else None,
        test_loss=outcome.test_loss if outcome else None,
        stopped_at=outcome.stopped_at if outcome else None,
        curve=results.curves.get(trial, []),
        settings=settings,
        link=link,
        no_run=trial.unlike_a_run,
        balanced_error=outcome.balanced_error if outcome else None,
    )


@lru_cache(maxsize=2048)
def _as_run(settings: Settings) -> tuple[dict[str, Any], str]:
    return asdict(settings), f"./?{Recipe(settings).to_query()}"


def _unusual(plan: Plan) -> dict[str, str]:
    """The settings that a command must name. Defaults depend on the data, and `paper`'s on the steps."""
    resolve, settings = EXPERIMENTS[plan.name].resolve, plan.settings
    usual = asdict(resolve(settings.pick(("dataset", "steps"))))
    usual |= {"dataset": resolve({}).dataset, "steps": resolve(settings.pick(("dataset",))).steps}
    return {name: as_text(value) for name, value in asdict(settings).items() if value != usual[name]}


def _command(plan: Plan) -> str:
    options = _unusual(plan) | {"seeds": str(len(plan.seeds))}
    if plan.values:
        options["values"] = as_text(plan.values)
    flags = (f"--{name.replace('_', '-')} {shlex.quote(value)}" for name, value in options.items())
    return " ".join(["dropout-lab experiment", plan.name, *flags])


def setup(plan: Plan) -> str:
    """The settings that matter most, less the one that this experiment varies, and any that are unusual."""
    settings, seeds = plan.settings, len(plan.seeds)
    keeps = "/".join(dict.fromkeys(f"{keep:g}" for keep in settings.layer_keeps[1:]))
    parts = {
        "data": plan.data_title,
        "data-size": f"{settings.samples:,} examples" if settings.samples else "all examples",
        "noise": f"{settings.label_noise:.0%} of labels flipped"
        * (settings.label_noise > 0 and not plan.regression),
        "width": f"hidden {'-'.join(map(str, settings.hidden))}",
        "maxout": settings.activation,
        "keep": f"keep {keeps}" * (plan.name != "choose"),
        "input": f"input keep {settings.input_keep:g}" * (settings.input_keep < 1 and plan.name != "choose"),
        **{
            name: f"{name.replace('_', ' ')} {text.replace('null', 'none')}"
            for name, text in _unusual(plan).items()
            if name not in _IN_SETUP and (name, plan.name) != ("method", "methods")
        },
        "edits": edits.in_words(settings.edits) if settings.edits else "",
        "steps": f"{settings.steps:,} steps",
        "seeds": f"{seeds} seed{'s' * (seeds > 1)}",
        "values": _values(plan),
    }
    return " · ".join(text for name, text in parts.items() if text and name != plan.name)


def _values(plan: Plan) -> str:
    """Such as "keeps 0.5, 0.8", or "keeps 0.2 to 1" for many."""
    spec, printed = EXPERIMENTS[plan.name].value, [as_text(value) for value in plan.values]
    if not spec:
        return ""
    label = spec.label if spec.label.startswith("L2") else spec.label.lower()
    return f"{label} {', '.join(printed) if len(printed) <= 3 else f'{printed[0]} to {printed[-1]}'}"
