"""Monte Carlo dropout's figures, against the textbook network and cases whose answer is known."""

import math
from dataclasses import replace

import numpy as np
import pytest

from dropout_lab.core.analysis import drawing, ensemble, far, sampling, surprise, uncertainty
from dropout_lab.core.analysis.average import Average
from dropout_lab.core.analysis.calibration import Calibration, band_reliability
from dropout_lab.core.training import metrics
from dropout_lab.core.training.trainer import Trainer
from tests.core.support import arrays, textbook_outputs, textbook_softmax, trained


def textbook_draws(trainer, x, count=200):
    drawn = sampling.sub_networks(trainer, count)
    return np.array([textbook_outputs(*arrays(trainer.params), x, [g[0] for g in gates]) for gates in drawn])


def test_calibration_error_weighs_each_bins_gap_by_its_examples():
    confidence = np.array([0.65] * 4 + [0.95] * 5 + [1.0])
    labels = np.array([0, 0, 0, 1, 0, 0, 0, 1, 1, 0])
    found = Calibration(np.column_stack([confidence, 1 - confidence]), labels)
    assert found.terms().mean() == pytest.approx(0.4 * (0.75 - 0.65) + 0.6 * (5.75 - 4) / 6)
    assert (found.reliability().observed, found.reliability().examples) == ([0.75, 4 / 6], [4, 6])


def test_a_band_with_the_true_spread_holds_what_it_claims():
    misses = 3 * np.random.default_rng(0).standard_normal(20_000)
    points = band_reliability(misses, np.full(len(misses), 3.0))
    assert points.observed == pytest.approx(points.claimed, abs=0.015)


def test_the_scores_are_those_of_the_curves_and_of_the_textbook_average():
    trainer = trained(300, dataset="blobs", classes=3, hidden=(9, 7), keep=0.7)
    found, labels = uncertainty.measure(trainer), trainer.data.test_y
    assert [found.full.loss, found.twin.loss] == pytest.approx(metrics.scores(trainer)[:, 1], rel=1e-4)
    mean = textbook_softmax(textbook_draws(trainer, trainer.data.test_x)).mean(axis=0)
    losses = -np.log(mean[np.arange(len(labels)), labels])
    assert found.monte_carlo.loss == pytest.approx(losses.mean(), rel=1e-4)
    assert found.monte_carlo.calibration_error == pytest.approx(
        Calibration(mean, labels).terms().mean(), abs=3e-3
    )
    assert found.monte_carlo.error == pytest.approx(ensemble.measure(trainer)[0].ensemble_error)
    ends = found.monte_carlo.loss_of_worst[:: len(found.worst) - 1]
    assert ends == pytest.approx([losses.max() / len(losses), losses.mean()], abs=1e-4)


def test_a_regression_has_its_real_coverage_and_a_line_past_the_data():
    trainer = trained(400, dataset="curve", hidden=(16, 16), samples=40, noise=0.5)
    found, data = uncertainty.measure(trainer), trainer.data
    draws = textbook_draws(trainer, data.test_x)[..., 0]
    inside = np.abs(data.test_y - draws.mean(axis=0)) <= 2 * draws.std(axis=0)
    assert found.band.coverage == pytest.approx(inside.mean(), abs=3e-3)
    assert found.band.coverage < found.band.coverage_with_noise
    assert found.finding.headline.startswith("The band is too narrow")
    assert found.monte_carlo.calibration_error is None
    line = found.band.line
    assert line.x[0] < data.train_x.min() - 3
    assert line.x[-1] > data.train_x.max() + 3
    assert line.spread == pytest.approx(textbook_draws(trainer, np.c_[line.x]).std(axis=0)[:, 0], abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_on_sensors_monte_carlo_is_better_calibrated_than_the_twin(seed):
    found = uncertainty.measure(trained(1500, preset="sensors", seed=seed))
    assert 2 * found.monte_carlo.calibration_error < found.twin.calibration_error
    assert found.finding.headline == "Monte Carlo is better calibrated than the twin."


def test_it_says_where_it_fails():
    trainer = trained(500, dataset="blobs", samples=600, hidden=(16,), label_noise=0.25)
    assert "too unsure. Flipped training labels" in uncertainty.measure(trainer).finding.detail
    assert "does not notice" in far.measure(trainer, 12)[0].finding.headline


def test_a_rival_is_named():
    found = uncertainty.measure(trained(200, preset="tiny", rival={"keep": 0.9}))
    assert found.finding.headline.endswith("than the twin with keep 0.9.")


def test_without_evidence_there_is_no_finding():
    assert uncertainty.measure(trained(100, keep=1)).finding.headline == "Nothing to average."
    silent = trained(100)
    silent.params.weights[-1][0] = 0
    assert uncertainty.measure(silent).finding.headline == "Too little learned to tell."


def test_a_mean_that_only_guesses_is_not_praised_for_its_calibration():
    found = uncertainty.measure(trained(300, dataset="blobs", label_noise=0, keep=0.01))
    assert found.monte_carlo.calibration_error < 0.1
    assert found.finding.headline == "Too little learned to tell."


def overconfident(weight, **given):
    """One hidden neuron votes for class B, and is wrong one time in ten. The twin is calibrated."""
    trainer = trained(hidden=(1,), keep=0.5, **given)
    labels = (np.arange(1000) % 10 > 0).astype(int)
    trainer.params.flat[:] = 0
    trainer.params.biases[0][:] = 1
    trainer.params.weights[1][:, 0, 1] = [weight, math.log(9), weight][: len(trainer.members)]
    return Trainer.of_run(trainer.recipe, replace(trainer.data, test_y=labels), trainer.checkpoint())


def test_a_high_loss_that_averaging_mends_is_explained_with_the_panels_figures():
    trainer = overconfident(20)
    finding, found = surprise.explain(trainer).finding, uncertainty.measure(trainer)
    assert finding.headline == "Test loss is high because the full network is sure of 100 wrong answers."
    assert (
        finding.detail == f"Averaging 200 thinned networks takes it from 2 to {found.monte_carlo.loss:.3g}."
    )
    assert "100 wrong answers, making 100% of its loss" in found.loss_finding.detail


def test_a_high_loss_that_averaging_does_not_mend_or_that_a_mistake_causes_is_no_surprise():
    stubborn = overconfident(0)
    stubborn.params.biases[1][0, 0, 1] = 20  # no mask reaches a bias
    assert surprise.explain(stubborn).finding is None
    assert surprise.explain(overconfident(20, mistake="no_backward_mask")).finding is None


def test_a_usual_loss_costs_no_averaging(monkeypatch):
    monkeypatch.delattr(Average, "of_draws")
    assert surprise.explain(overconfident(2.5)).finding is None


def test_a_quarter_turn_is_exact_and_clockwise():
    image = np.random.default_rng(0).random((6, 6))
    np.testing.assert_allclose(drawing.turned(image, 90), np.rot90(image, -1), atol=1e-6)


@pytest.mark.parametrize("strokes", [[[(5, 5)]], [[(0, 0), (0, 9)]], [[(0, 0), (9, 0)], [(4, 0), (4, 20)]]])
def test_a_drawing_is_the_same_at_any_size_and_place(strokes):
    bars = np.zeros((3, 8, 8))
    bars[:, :, 3:5] = bars[:, 3:5, 1:7] = 1
    moved = [[(4 * x + 64, 4 * y + 32) for x, y in stroke] for stroke in strokes]
    assert drawing.ink(strokes, bars).sum() > 1
    np.testing.assert_array_equal(drawing.ink(strokes, bars), drawing.ink(moved, bars))


@pytest.mark.parametrize(
    ("method", "droppable", "endless"), [("gaussian", 3, True), ("dropconnect", 6, False)]
)
def test_a_relatives_ensemble_is_sampled_and_counted_as_it_trains(method, droppable, endless):
    trainer = trained(150, dataset="blobs", label_noise=0, hidden=(3,), keep=0.7, method=method)
    found, plotted = ensemble.measure(trainer, gallery=8)
    assert (found.exact, found.droppable, found.visited.endless) == (False, droppable, endless)
    assert found.visited.distinct == 150 if endless else 2**3 < found.visited.distinct <= 2**6
    assert len({predictions.tobytes() for *_, predictions in plotted.gallery}) > 4
    assert "from all" not in found.curve_finding.headline
    assert found.geometric_gap < 0.2 < found.agreement
