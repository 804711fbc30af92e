"""`choose` picks a keep on the training rows alone, and says no more than its test rows show."""

from dataclasses import replace

import numpy as np
import pytest

from dropout_lab.core.data.tables import Column, Table
from dropout_lab.core.experiments import catalog, choose, linear, paired, stacks
from dropout_lab.core.experiments.outcomes import Rows, of_rows
from dropout_lab.core.experiments.results import Results
from dropout_lab.core.experiments.stacks import Progress
from dropout_lab.core.experiments.summary import summarize
from dropout_lab.core.losses import softmax
from dropout_lab.core.recipe import Recipe
from dropout_lab.core.settings import Settings
from dropout_lab.core.specs import SettingError
from dropout_lab.core.training import metrics
from dropout_lab.core.training.trainer import Trainer

QUICK = Settings(dataset="upload", hidden=(12,), steps=200, learning_rate=0.02)
X = np.random.default_rng(0).normal(size=(240, 6))
NOISE = np.random.default_rng(1).normal(size=240)


def dataset(y):
    columns = tuple(Column(f"x{i}", X[:, i]) for i in range(X.shape[1]))
    return Table(columns, Column("y", y.astype(float), ("no", "yes") if y.dtype == bool else ())).dataset(
        QUICK
    )


def plan(data, settings=QUICK, seeds=2, values=(0.5, 0.8)):
    return catalog.plan("choose", settings, (data.inputs, data.outputs), len(data.train_x), seeds, values)


def chosen_for(data, settings=QUICK, workers=1, steps=10**9):
    results = Results(plan(data, settings))
    for stack in stacks.arrange(results.plan, workers):
        progress = Progress()
        while progress.outcomes is None:
            assert all(not isinstance(each.x, str) for each in summarize(results).conditions)
            progress = stacks.work(stack, [data] * len(stack), progress, steps)
            results.take(stack, progress)
    return summarize(results)


def invented(wrong, settings=QUICK):
    """Each keep gets these of 100 rows wrong in cross-validation, and 10 of the test rows."""
    results = Results(plan(dataset(X[:, 0] > 0), settings, seeds=1))
    outcomes = []
    for trial in results.plan.trials:
        rows = range(50 if trial.model == "baseline" else 10)
        if trial.fold is not None:
            rows = wrong[trial.settings.keep] if trial.fold == 0 else []
        outcomes.append(of_rows(Rows(np.isin(np.arange(100), rows).astype(float), None)))
    results.take(tuple(results.plan.trials), Progress(outcomes=outcomes))
    return summarize(results)


def test_a_keep_that_earns_its_place_is_advised_with_its_pytorch_line():
    summary = invented({0.5: range(25), 0.8: range(10), 1: range(30)})
    assert (summary.advice.keep, summary.advice.pytorch) == (0.8, "nn.Dropout(p=0.2)")
    assert "nn.Dropout(p=0.2)" in summary.conclusion[0]
    assert "0.8. Its error is 10.0%, against 30.0% without dropout: a clear gain" in summary.conclusion[1]
    tested = [each.label for each in summary.conditions if isinstance(each.x, str)]
    assert tested == ["keep 0.8", "no dropout", "early stopping", "linear model", "baseline"]


@pytest.mark.parametrize(
    ("method", "layer"), [("gaussian", "GaussianDropout("), ("dropconnect", "DropConnect(")]
)
def test_the_advice_is_of_the_method_that_was_tried(method, layer):
    summary = invented({0.5: range(25), 0.8: range(10), 1: range(30)}, replace(QUICK, method=method))
    assert summary.advice.pytorch.startswith(layer)
    assert "nn.Dropout" not in summary.conclusion[0]


def test_a_gain_within_one_standard_error_leaves_dropout_out():
    summary = invented({0.5: range(40), 0.8: range(50, 78), 1: range(30)})
    assert (summary.advice.keep, summary.advice.pytorch) == (1, None)
    assert summary.conclusion[0] == "Leave dropout out."
    assert not any(str(each.x).startswith("keep") for each in summary.conditions)


def test_the_test_rows_have_no_say_and_neither_has_the_stacking():
    data = dataset(X[:, 0] + NOISE > 0)
    first = chosen_for(data)
    second = chosen_for(replace(data, test_x=-data.test_x, test_y=data.test_y[::-1]), workers=3, steps=130)
    assert first.conditions[:3] == second.conditions[:3]
    assert first.conditions[3].label == second.conditions[3].label
    assert first.conditions[3].mean != second.conditions[3].mean


def test_every_training_row_is_held_out_once_and_never_trained_on_then():
    data = dataset(X[:, 0] > 1)
    folds = np.array([choose.held_out(data, 7, fold) for fold in range(choose.FOLDS)])
    assert (folds.sum(axis=0) == 1).all()
    assert np.ptp([data.train_y[held].sum() for held in folds]) <= 1
    assert not np.array_equal(folds[0], choose.held_out(data, 8, 0))
    trial = plan(data).design.conditions[0].trials(7)[2]
    assert np.array_equal(stacks.member(trial, data).data.train_x, data.train_x[~folds[2]])


def test_on_noise_it_advises_nothing_though_the_networks_fit_their_own_rows():
    summary = chosen_for(dataset(NOISE))
    assert summary.advice is None
    assert summary.conclusion[0].startswith("No keep can be advised")
    assert summary.conditions[2].mean > 1 > summary.conditions[3].points[0].train_error


def test_the_first_seeds_final_network_is_a_live_run():
    data = dataset(X[:, 0] * X[:, 1] > 0)
    first, second = chosen_for(data).conditions[3].points
    run = Trainer.of_run(Recipe(Settings(**first.settings)), data)
    run.advance(QUICK.steps)
    assert metrics.scores(run)[0, metrics.SCORES.index("test_error")] == first.test_error
    assert second.settings is None


def test_unbalanced_classes_are_judged_by_balanced_error():
    summary = chosen_for(dataset(X[:, 0] > 1.2))
    baseline = summary.conditions[-1]
    assert (summary.metric, baseline.mean) == ("balanced error", pytest.approx(0.5))
    assert baseline.points[0].test_error < 0.2


def test_if_every_network_diverges_it_says_so():
    summary = chosen_for(dataset(X[:, 0]), replace(QUICK, optimizer="sgd", learning_rate=100.0))
    assert summary.advice is None
    assert summary.conclusion[0] == "There is no result: training broke down."


@pytest.mark.parametrize(
    ("options", "words"),
    [({"values": [1]}, "below 1"), ({"settings": replace(QUICK, samples=9)}, "needs 10")],
)
def test_what_cannot_be_cross_validated_is_refused(options, words):
    with pytest.raises(SettingError, match=words):
        plan(dataset(X[:, 0] > 0), **options)


@pytest.mark.parametrize("y", [X[:, 0] + NOISE, X[:, 0] + NOISE > 0.5, X[:, 0] > 0])
def test_the_linear_model_is_at_its_optimum(y):
    data = dataset(y)
    weights = linear.fit(data)
    outputs = linear.outputs(weights, data.train_x)
    residuals = (softmax(outputs) if data.classes else outputs) - data.loss.targets(data.train_y)
    assert np.abs(data.train_x.T @ residuals + weights[:-1]).max() < 0.05
    assert np.abs(residuals.sum(axis=0)).max() < 0.05


def test_wilsons_interval_matches_the_tables():
    assert paired.share(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)
    assert paired.share(0.1, 100) == pytest.approx((0.1, 0.0552, 0.1744), abs=1e-4)
