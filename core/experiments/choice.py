"""What came of the experiment `choose`: the keep to use, and how it does on the test rows."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..analysis.baseline import NEAR_BASELINE
from ..analysis.verdict import FEWEST_TESTED
from ..arrays import Floats
from ..names import METHOD_NAMES
from ..results import Result, about, listed, percent
from . import paired
from .choose import BASELINE, LINEAR, STOPPED
from .outcomes import Rows
from .paired import Estimate, Range
from .plan import WITHOUT, Condition
from .results import Comparison, Results

WORDS = {
    "lower": "is clearly better than",
    "higher": "is clearly worse than",
    "unclear": "is not clearly different from",
}
NAMES = {LINEAR: "a linear model", BASELINE: "the baseline"}

LAYERS = {  # in PyTorch, and what more there is to say of it
    "bernoulli": ("nn.Dropout({})", ""),
    "gaussian": ("GaussianDropout({})", ". A run's PyTorch download defines it"),
    "dropconnect": (
        "DropConnect(inputs, outputs, {})",
        ", in place of nn.Linear. A run's PyTorch download defines it",
    ),
}


class Advice(Result):
    keep: float = about("1 says to leave dropout out.")
    pytorch: str | None = about("What to put after each hidden layer, if anything.", "nn.Dropout(p=0.3)")


class Choice:
    """Reads the results of `choose`. Its intervals are over rows, where those of `Results` are over seeds."""

    def __init__(self, results: Results) -> None:
        self._results = results
        conditions = results.plan.design.conditions
        self._validated = [each for each in conditions if not isinstance(each.x, str)]  # no dropout is last
        self._tested = {each.label: each for each in conditions if isinstance(each.x, str)}

    @property
    def conditions(self) -> list[Condition]:
        """Those that may be shown: nothing from the test rows until the choice is made."""
        return [*self._validated, *self._finalists]

    @cached_property
    def balanced(self) -> bool:
        """Whether errors are balanced errors."""
        return any(each.balanced_error is not None for each in self._results.outcomes)

    def interval(self, condition: Condition) -> Range:
        rows = self._rows(condition)
        if rows is None:
            return Range(None, None, None)
        mean = float(_costs(rows).mean())
        if self._results.plan.regression:
            return paired.over_rows(_costs(rows)).within(0, math.inf)
        # Unequal weights make the rows worth fewer (Kish's effective sample size).
        worth = len(rows.errors) / (1 if rows.weights is None else float(np.square(rows.weights).mean()))
        return paired.share(mean, worth)

    def comparisons(self) -> list[Comparison]:
        """The choice against each of its rivals, on the test rows."""
        if not self._finalists:
            return []
        chosen, *rivals = self._finalists
        seeds = len(self._results.errors(chosen))
        return [Comparison(chosen, each, seeds, self._gap(chosen, each, len(rivals))) for each in rivals]

    @property
    def advice(self) -> Advice | None:
        """There is none if the chosen network did not learn."""
        if not self._chosen or not self._learned:
            return None
        keep = float(self._chosen.x)
        layer, _ = LAYERS[self._results.plan.settings.method]
        return Advice(keep=keep, pytorch=layer.format(f"p={1 - keep:.6g}") if keep < 1 else None)

    def conclusion(self) -> list[str]:
        if not self._results.complete:
            return []
        sentences = [self._headline(), self._on_validation(), *self._on_test(), *self._results.diverged()]
        return list(filter(None, sentences))

    def _rows(self, condition: Condition) -> Rows | None:
        """Each row's error, averaged over the seeds."""
        seeds = [each.rows for each in self._results.points(condition).values() if each and each.rows]
        if not seeds:
            return None
        return seeds[0]._replace(errors=np.mean([each.errors for each in seeds], axis=0, dtype=np.float64))

    def _mean(self, condition: Condition) -> float:
        mean = self.interval(condition).mean
        return math.inf if mean is None else mean

    def _printed(self, condition: Condition, digits: int = 1) -> str:
        mean = self._mean(condition)
        return percent(mean, digits) if math.isfinite(mean) else "unknown, as it diverged,"

    def _differences(self, first: Condition, second: Condition) -> Floats | None:
        ours, theirs = self._rows(first), self._rows(second)
        return _costs(ours) - _costs(theirs) if ours and theirs else None

    def _gap(self, first: Condition, second: Condition, comparisons: int) -> Estimate | None:
        if (differences := self._differences(first, second)) is None:
            return None
        gap = paired.over_rows(differences, comparisons)
        return gap if len(differences) >= FEWEST_TESTED else gap._replace(margin=None)

    @cached_property
    def _best(self) -> Condition:
        """The keep below 1 with the lowest error; of equals, the one that drops least."""
        return min(reversed(self._validated[:-1]), key=self._mean)

    @cached_property
    def _chosen(self) -> Condition | None:
        """The best keep, if it beats no dropout by more than one standard error."""
        if not self._results.complete:
            return None
        best, plain = self._best, self._validated[-1]
        if (differences := self._differences(best, plain)) is None:
            return next((each for each in (best, plain) if self._rows(each)), None)
        return best if differences.mean() < -paired.standard_error(differences) else plain

    @cached_property
    def _finalists(self) -> list[Condition]:
        """On the test rows: the choice, then its rivals."""
        if not self._chosen:
            return []
        final = list(self._tested)[self._validated.index(self._chosen)]
        return [self._tested[name] for name in dict.fromkeys([final, WITHOUT, STOPPED, LINEAR, BASELINE])]

    @property
    def _learned(self) -> bool:
        chosen, baseline = self._finalists[0], self._tested[BASELINE]
        gap = self.comparisons()[-1].difference
        clearly = gap is not None and gap.verdict == "lower"
        return clearly or self._mean(chosen) < NEAR_BASELINE * self._mean(baseline)

    def _headline(self) -> str:
        if not (self._chosen and self._rows(self._finalists[0])):
            return "There is no result: training broke down."
        if not (advice := self.advice):
            return "No keep can be advised: the network does little or no better than the baseline."
        method = self._results.plan.settings.method
        if not advice.pytorch:
            return f"Leave {METHOD_NAMES[method]} out."
        where = f"after each hidden layer{LAYERS[method][1]}"
        return f"Use keep {advice.keep:g}: put {advice.pytorch} {where}. In PyTorch, p is 1 − keep."

    def _on_validation(self) -> str:
        best, plain = self._best, self._validated[-1]
        gap, rows = self._gap(best, plain, len(self._validated) - 1), self._rows(best)
        if not (gap and rows):
            return ""
        if self._chosen is plain:
            gain = "no gain" if gap.mean >= 0 else "a gain too small to tell from chance"
        else:
            gain = "a clear gain" if gap.verdict == "lower" else "a likely gain, though not a clear one"
        edge = self._chosen is best is self._validated[0] and len(self._validated) > 2
        digits = 2 if self._printed(best) == self._printed(plain) else 1
        return (
            f"In cross-validation on {len(rows.errors):,} training rows, the best keep is {best.x:g}. Its "
            f"{self._measure} is {self._printed(best, digits)}, against {self._printed(plain, digits)} "
            f"without dropout: {gain}." + " That is the lowest keep tried, so try lower ones too." * edge
        )

    def _on_test(self) -> list[str]:
        if not (self._finalists and (rows := self._rows(self._finalists[0]))):
            return []
        chosen, *rivals = self._finalists
        baseline = self._results.baseline
        names = NAMES | ({BASELINE: baseline.label} if baseline else {})
        figures = listed(
            [f"{self._printed(each)} for {names.get(each.label, each.label)}" for each in rivals]
        )
        scored = f"On the {len(rows.errors):,} test rows, {self._measure} is {self._printed(chosen)}"
        return [f"{scored} for {chosen.label}, against {figures}.", _on_rivals(self.comparisons())]

    @property
    def _measure(self) -> str:
        if self._results.plan.regression:
            return "unexplained variance"
        return "balanced error" if self.balanced else "error"


def _costs(rows: Rows) -> Floats:
    return rows.errors if rows.weights is None else rows.errors * rows.weights


def _on_rivals(comparisons: Sequence[Comparison]) -> str:
    parts = []
    for verdict, words in WORDS.items():
        labels = [e.baseline.label for e in comparisons if e.difference and e.difference.verdict == verdict]
        if labels:
            names = [NAMES.get(label, label) for label in labels]
            parts.append(f"{words} {listed(names, 'or' if verdict == 'unclear' else 'and')}")
    if not parts:
        return "Those are too few rows to tell any of them apart."
    return f"On those rows, {comparisons[0].condition.label} {'. It '.join(parts)}."
