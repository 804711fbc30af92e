"""What came of an experiment: each condition's errors, the paired differences, and sentences that say so."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from ..analysis.baseline import NEAR_BASELINE, Baseline
from ..analysis.verdict import FEWEST_TESTED
from ..data import drawn
from ..results import listed, percent
from .outcomes import Outcome, combined
from .paired import FEWEST_SEEDS, Estimate, Range, estimate
from .plan import Condition, Contrast, Plan, Trial
from .stacks import Progress, Stack

ROUNDING = 1e-9  # means of equal errors may differ by so much

WORDS = {
    "lower": "test error is clearly lower",
    "higher": "test error is clearly higher",
    "unclear": "there is no clear difference",
    None: "too few seeds trained without diverging to tell",
}


@dataclass(frozen=True)
class Comparison:
    condition: Condition
    baseline: Condition
    seeds: int
    difference: Estimate | None  # in test error: below 0 where the condition beats its baseline


class Results:
    """A plan's results so far."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.curves: dict[Trial, list[tuple[int, float]]] = {}
        self._networks: dict[Trial, Outcome | None] = {}
        self._points: dict[tuple[Condition, int], Outcome | None] = {}

    def take(self, stack: Stack, progress: Progress) -> None:
        self.curves |= {stack[i]: curve for i, curve in progress.curves.items()}
        if progress.outcomes is None:
            return
        self._networks |= zip(stack, progress.outcomes, strict=True)
        for seed in {trial.seed for trial in stack}:
            for condition in self.plan.design.conditions:
                trials = condition.trials(seed)
                if (condition, seed) not in self._points and all(each in self._networks for each in trials):
                    self._points[condition, seed] = combined([self._networks[each] for each in trials])

    @property
    def count(self) -> int:
        """Of trained networks and points on curves: it grows whenever there is something new to show."""
        return len(self._networks) + sum(map(len, self.curves.values()))

    @property
    def complete(self) -> bool:
        return len(self._networks) == len(self.plan.trials)

    @property
    def conditions(self) -> list[Condition]:
        return self.plan.design.conditions

    @property
    def outcomes(self) -> list[Outcome]:
        return [each for each in self._points.values() if each]

    @property
    def baseline(self) -> Baseline | None:
        """The mean over the networks so far, which may each have their own data."""
        found = [each.baseline for each in self.outcomes if each.baseline]
        if not found:
            return None
        labels = {each.label for each in found}
        balanced = [each.balanced_error for each in found if each.balanced_error is not None]
        return Baseline(
            label=labels.pop() if len(labels) == 1 else "always answering the commonest class",
            loss=fmean(each.loss for each in found),
            error=fmean(each.error for each in found),
            balanced_error=fmean(balanced) if len(balanced) == len(found) else None,
        )

    def points(self, condition: Condition) -> dict[int, Outcome | None]:
        """By seed, for the seeds that are done. None is a network that diverged."""
        done = (seed for seed in self.plan.seeds if (condition, seed) in self._points)
        return {seed: self._points[condition, seed] for seed in done}

    def errors(self, condition: Condition) -> dict[int, float]:
        return {seed: outcome.test_error for seed, outcome in self.points(condition).items() if outcome}

    def mean(self, condition: Condition) -> Estimate | None:
        errors = self.errors(condition)
        return estimate(list(errors.values())) if errors else None

    def interval(self, condition: Condition) -> Range:
        mean = self.mean(condition)
        return mean.within(0, math.inf if self.plan.regression else 1) if mean else Range(None, None, None)

    def balanced_error(self, condition: Condition) -> float | None:
        """The mean over seeds, where classes are unbalanced."""
        seeds = [each.balanced_error for each in self.points(condition).values() if each]
        known = [each for each in seeds if each is not None]
        return fmean(known) if known and len(known) == len(seeds) else None

    def comparisons(self) -> list[Comparison]:
        contrasts = self.plan.design.contrasts if self.complete else []
        return [each for contrast in contrasts for each in self.compare(contrast).values()]

    def compare(self, contrast: Contrast) -> Mapping[str, Comparison]:
        """Intervals are widened by the number of pairs, so that the best of many doesn't win by luck."""
        comparisons = {}
        for name, (condition, baseline) in contrast.pairs.items():
            ours, theirs = self.errors(condition), self.errors(baseline)
            differences = [ours[seed] - theirs[seed] for seed in ours if seed in theirs]
            difference = estimate(differences, len(contrast.pairs)) if differences else None
            if difference and self._too_few_drawn():
                difference = difference._replace(margin=None)
            comparisons[name] = Comparison(condition, baseline, len(differences), difference)
        return comparisons

    def conclusion(self) -> list[str]:
        """Nothing is concluded until every seed is in: looking early and often would find false winners."""
        if not self.complete:
            return []
        if tested := self._too_few_drawn():
            sentences = [
                f"Too few test points to judge: the drawing has {tested}. Draw more.",
                *self._figures(),
            ]
        elif len(self.plan.seeds) < FEWEST_SEEDS:
            verdicts = [f"To tell a real difference from chance, run it with at least {FEWEST_SEEDS} seeds."]
            sentences = [*self._figures(), *verdicts]
        else:
            verdicts = [self._sentence(each) for each in self.plan.design.contrasts if each.pairs]
            sentences = [*verdicts, *self._figures()]
        return [*self._beside_baseline(sentences), *self._on_balance(), *self.diverged()]

    def _too_few_drawn(self) -> int | None:
        """The number of a drawing's test points, if they are too few. More seeds would not add to them."""
        if self.plan.settings.dataset != "drawn":
            return None
        _, tested = drawn.sizes(self.plan.settings)
        return tested if tested < FEWEST_TESTED else None

    def _beside_baseline(self, sentences: list[str]) -> list[str]:
        """Adds a sentence on the baseline. It comes last, or first if no network does much better."""
        if not (baseline := self.baseline):
            return sentences
        means = {each.label: mean.mean for each in self.conditions if (mean := self.mean(each))}
        lowest = min(means.values())
        learned = lowest < NEAR_BASELINE * baseline.error
        if baseline.balanced_error is not None:
            learned |= min(self._balanced_errors().values()) < NEAR_BASELINE * baseline.balanced_error
        if learned:
            no_better = listed([label for label, mean in means.items() if mean > baseline.error - ROUNDING])
            remark = f" Test error is no better than that for {no_better}." * bool(no_better)
            level = f"The baseline, {baseline.label}, has a test error of {percent(baseline.error)}."
            return [*sentences, level + remark]
        figures = f"{percent(lowest)} at best, against {percent(baseline.error)} for {baseline.label}"
        return [f"The networks learned little or nothing: test error is {figures}.", *sentences]

    def _balanced_errors(self) -> dict[str, float]:
        found = {each.label: self.balanced_error(each) for each in self.conditions}
        return {label: error for label, error in found.items() if error is not None}

    def _on_balance(self) -> list[str]:
        if not self.baseline or (guessing := self.baseline.balanced_error) is None:
            return []
        errors = self._balanced_errors()
        ends = dict.fromkeys(pick(errors, key=errors.__getitem__) for pick in (min, max))
        figures = " to ".join(f"{percent(errors[label])} ({label})" for label in ends)
        return [
            "Classes are unbalanced, so test error says little about the rare ones. Balanced error, which "
            f"gives each class the same weight, is {'from ' * (len(ends) > 1)}{figures}; "
            f"the baseline's is {percent(guessing)}."
        ]

    def _sentence(self, contrast: Contrast) -> str:
        names: dict[str | None, list[str]] = {verdict: [] for verdict in WORDS}
        for name, comparison in self.compare(contrast).items():
            names[comparison.difference.verdict if comparison.difference else None].append(name)
        parts = [
            f"{WORDS[key]} {contrast.phrase.format(listed(each, contrast.word))}"
            for key, each in names.items()
            if each
        ]
        return f"Compared with {contrast.baseline}, {'; '.join(parts)}."

    def _figures(self) -> list[str]:
        """With one comparison, both sides of it; with more, the largest gain."""
        means = {each: mean.mean for each in self.plan.design.conditions if (mean := self.mean(each))}
        what = "test error" if len(self.plan.seeds) == 1 else "mean test error"
        contrast = self.plan.design.contrasts[0]
        if len(contrast.pairs) < 2:
            both = listed([f"{percent(mean, 2)} for {each.label}" for each, mean in means.items()])
            return [f"The {what} is {both}."] if means else []
        changes = {
            name: (means[baseline], means[condition])
            for name, (condition, baseline) in contrast.pairs.items()
            if condition in means and baseline in means
        }
        best = max(changes, key=lambda name: changes[name][0] - changes[name][1], default=None)
        if best is None:
            return []
        before, after = changes[best]
        where, change = contrast.phrase.format(best), f"from {percent(before)} to {percent(after)}"
        if after >= before or percent(after) == percent(before):
            least = f"; it rises least {where}, {change}" * (percent(after) != percent(before))
            return [f"Compared with {contrast.baseline}, the {what} never falls{least}."]
        luck = f"That is the best of {len(changes)} comparisons, so part of the gain may be luck."
        return [f"The {what} falls most {where}, {change}. {luck}"]

    def diverged(self) -> list[str]:
        count = sum(outcome is None for outcome in self._networks.values())
        if not count:
            return []
        trained = sum(trial.model == "network" for trial in self._networks)
        return [
            f"{count} of {trained} networks diverged: their weights grew out of control. They are left out "
            "of the means and comparisons. Try a lower learning rate."
        ]
