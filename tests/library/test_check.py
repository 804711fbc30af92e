"""`check` gives each submission its one right verdict, whatever the seed."""

import inspect

import numpy as np
import pytest

import dropout_lab
from dropout_lab.app.library.check.report import MISTAKES
from dropout_lab.core import mistakes
from dropout_lab.core.dropout import Dropout
from tests.library import faulty, right, subtly_faulty

# Chance reaches a verdict only through the masks, so one submission for each way of distributing them gets
# many seeds. The others have the same fair coins as the first two, or a fault too plain for chance to hide.
MANY_SEEDS = (
    right.ScaledUniformMask,
    right.ChoiceSharedByBatch,
    faulty.KeepAsDropRate,
    faulty.BackwardDrawsNewMask,
    faulty.RemembersFirstMask,
    faulty.OneCoinForLayer,
    faulty.OneCoinPerExample,
    faulty.ExactlyKPerExample,
    faulty.ExactlyKOverWholeBatch,
)
RIGHT = [each for _, each in inspect.getmembers(right, lambda each: hasattr(each, "forward"))]
FAULTY = {
    faulty.NeverScales: "no_scaling",
    faulty.KeepAsDropRate: "swapped_keep",
    faulty.DropsAtTestTime: "dropout_at_test",
    faulty.BackwardWithoutMask: "no_backward_mask",
    faulty.BackwardUnscaled: "unscaled_backward",
    faulty.BackwardDrawsNewMask: "new_backward_mask",
    faulty.RemembersFirstMask: "fixed_mask",
    faulty.ReseedsEveryCall: "fixed_mask",
    faulty.OneCoinForLayer: "one_coin",
    faulty.OneCoinPerExample: "one_coin",
    faulty.ExactlyKPerExample: "exact_count",
    faulty.ExactlyKOverWholeBatch: "exact_count",
    faulty.DividesTwice: "double_scaling",
    faulty.ScalesInTrainingAndAtTest: "double_scaling",
    faulty.OverwritesInput: "in_place",
    subtly_faulty.CallsRandOnGenerator: "exception",
    subtly_faulty.MaskUnboundAtTest: "exception",
    subtly_faulty.RemovesDroppedColumns: "wrong_shape",
    subtly_faulty.NormalInsteadOfUniform: "wrong_keep",
    subtly_faulty.ScalesByObservedShare: "wrong_scale",
    subtly_faulty.MaskRecoveredFromPositiveOutput: "wrong_backward",
    subtly_faulty.MaskKeptOnClass: "shared_cache",
    subtly_faulty.IntegerMaskTruncatesScale: "wrong_scale",
    subtly_faulty.PercentDieOffByOne: "wrong_keep",
    subtly_faulty.DividesByDropRate: "wrong_scale",
    subtly_faulty.EpsilonInsteadOfZero: "not_a_mask",
    subtly_faulty.BackwardAveragesOverBatch: "wrong_backward",
    subtly_faulty.FairCoinWhateverKeep: "wrong_keep",
}


def verdicts(submission):
    seeds = range(100 if submission in MANY_SEEDS else 3)
    reports = (dropout_lab.check(submission.forward, submission.backward, seed=seed) for seed in seeds)
    return {(report.ok, report.inverted, *report.mistakes) for report in reports}


def with_coins(coins):
    def forward(h, keep, rng, training):
        gate = coins(h, keep, rng) / keep if training else 1
        return h * gate, gate

    return forward, np.multiply


def fair(h, keep, rng):
    return rng.random(h.shape) < keep


def never_empty(h, keep, rng):
    return mask if (mask := fair(h, keep, rng)).any() or keep < 0.1 else never_empty(h, keep, rng)


@pytest.mark.parametrize("submission", RIGHT)
def test_a_right_submission_passes(submission):
    assert verdicts(submission) == {(True, not submission.__name__.startswith("Paper"))}


@pytest.mark.parametrize(("submission", "mistake"), FAULTY.items())
def test_a_faulty_submission_has_its_mistake_named_and_no_other(submission, mistake):
    assert verdicts(submission) == {(False, True, mistake)}


@pytest.mark.parametrize(
    ("coins", "found"),
    [
        (lambda h, keep, rng: np.ones(h.shape), ["no_dropout"]),
        (lambda h, keep, rng: np.zeros(h.shape), ["wrong_keep"]),
        (lambda h, keep, rng: rng.permutation(h.shape[1]) % 2, ["exact_count", "wrong_keep"]),
        (lambda h, keep, rng: fair(h[:, ::2], keep, rng).repeat(2, 1)[:, : h.shape[1]], ["linked_coins"]),
        (lambda h, keep, rng: fair(h, keep, rng) & (np.arange(h.shape[1]) > 0), ["uneven_coins"]),
        (never_empty, ["wrong_keep"]),
    ],
)
def test_unfair_coins_are_found(coins, found):
    assert dropout_lab.check(*with_coins(coins)).mistakes == found


@pytest.mark.parametrize(("name", "kind"), [*mistakes.MISTAKES.items(), (None, Dropout)])
def test_the_labs_own_mistakes_get_the_names_of_the_setting(name, kind):
    def forward(h, keep, rng, training):
        dropout = kind(keep)
        gate = dropout.gate(dropout.mask(rng.random(h.shape))) if training or dropout.drops_at_test() else 1
        return h * gate, dropout.backward_gate(gate)

    assert dropout_lab.check(forward, np.multiply).mistakes == [name] * bool(name)


def test_several_mistakes_are_all_named():
    def forward(h, keep, rng, training):
        h *= rng.random(h.shape) > keep
        return h, None

    found = dropout_lab.check(forward, lambda gradient, cache: gradient).mistakes
    assert set(found) == {"in_place", "swapped_keep", "dropout_at_test", "no_scaling", "no_backward_mask"}


@pytest.mark.parametrize(
    ("forward", "backward", "words"),
    [
        (lambda h, keep, rng, training: h, np.multiply, "not a pair"),
        (lambda h, keep, rng, training: None, np.multiply, "returned None"),
        (lambda h, keep: h, np.multiply, "TypeError"),
        (with_coins(fair)[0], lambda gradient, cache: (gradient, None), "returned a tuple of 2"),
        (with_coins(fair)[0], lambda gradient, cache: 1 / 0, "ZeroDivisionError: division by zero (line"),
        (*with_coins(lambda h, keep, rng: np.full(h.shape, np.nan)), "NaN"),
    ],
)
def test_functions_that_give_no_numbers_are_told_so(forward, backward, words):
    report = dropout_lab.check(forward, backward)
    assert not report
    assert words in " ".join(str(report).split())


def test_a_report_gives_evidence_and_a_hint_but_no_code():
    text = str(dropout_lab.check(faulty.BackwardUnscaled.forward, faulty.BackwardUnscaled.backward))
    assert "multiplied by 1.25, and their gradients by 1." in text
    assert "Hint:" in text
    assert not [hint for _, hint in MISTAKES.values() if set(hint) & set("*/=<")]


def test_an_activation_inside_dropout_is_not_taken_for_bad_coins():
    def forward(h, keep, rng, training):
        gate = (rng.random(h.shape) < keep) / keep if training else 1
        return np.maximum(h, 0) * gate, gate

    (finding,) = dropout_lab.check(forward, lambda gradient, gate: gradient * gate).findings
    assert finding.name == "not_a_mask"
    assert "ReLU" in finding.evidence
