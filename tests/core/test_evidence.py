"""A panel concludes only what its test examples can show."""

from dataclasses import replace

import numpy as np
import pytest

from dropout_lab.core.analysis import (
    ablation,
    band,
    coadaptation,
    ensemble,
    monte_carlo,
    predictions,
    sampling,
    scaling,
)
from dropout_lab.core.analysis.evidence import FOLDS, Evidence
from dropout_lab.core.results import percent
from dropout_lab.core.training import metrics
from dropout_lab.core.training.trainer import Trainer
from tests.core.support import trained


def findings(trainer):
    averaged, paired = ensemble.measure(trainer)[0], coadaptation.measure(trainer)
    return {
        "scaling": scaling.layer_inputs(trainer).finding,
        "ensemble": averaged.finding,
        "curve": averaged.curve_finding,
        "ablation": ablation.measure(trainer).finding,
        "pairs": paired.finding,
        "sparsity": paired.sparsity,
    }


def headlines(trainer):
    return {finding.headline for finding in findings(trainer).values()}


def with_data(trainer, **changes):
    return Trainer.of_run(trainer.recipe, replace(trainer.data, **changes), trainer.checkpoint())


@pytest.mark.parametrize("classes", [2, 3, 5])
@pytest.mark.parametrize("count", [200, 334, 500])
def test_a_sample_of_the_test_set_keeps_each_classs_share(classes, count):
    sample = sampling.examples_for(trained(dataset="blobs", classes=classes), count)
    assert np.bincount(sample.test_y, minlength=classes) == pytest.approx(
        [count / classes] * classes, abs=1.5
    )


@pytest.mark.parametrize("dataset", ["moons", "curve"])
def test_the_examples_errors_and_their_folds_average_to_the_test_error(dataset):
    trainer = trained(30, dataset=dataset, hidden=(5,))
    evidence = Evidence(trainer, trainer.data)
    by_fold = evidence.by_fold(evidence.errors(metrics.test_time_outputs(trainer, trainer.data.test_x)))
    assert by_fold.shape == (2, FOLDS)
    np.testing.assert_allclose(by_fold.mean(axis=1), metrics.scores(trainer)[:, -1], rtol=1e-5)


@pytest.mark.parametrize(("dataset", "steps"), [("curve", 1), ("moons", 3)])
def test_no_panel_concludes_from_training_that_has_broken_down(dataset, steps):
    trainer = trained(dataset=dataset, hidden=(6, 6), optimizer="sgd", learning_rate=10)
    trainer.advance(steps, halt_on_divergence=False)
    trainer.params.flat[:] *= 10
    assert headlines(trainer) == {"No result."}
    assert "has broken down" in ablation.measure(trainer).breakdown
    assert "has broken down" in predictions.repeat(trainer, 0, 2).breakdown


def test_nor_from_a_wild_test_value():
    trainer = trained(50, dataset="curve", hidden=(6,))
    test_x = trainer.data.test_x.copy()
    test_x[::4] = 1000
    assert "a wild value" in ablation.measure(with_data(trainer, test_x=test_x)).breakdown


def test_leaving_out_the_scaling_gives_wild_answers_and_keeps_its_lesson():
    trainer = trained(600, dataset="curve", keep=0.2, mistake="no_scaling")
    assert metrics.scores(trainer)[0, 0] > 20
    assert scaling.layer_inputs(trainer).finding.headline.startswith("Without scaling, hidden layer 2 gets")
    assert ensemble.measure(trainer)[0].finding.headline.startswith("The full network is close to the mean")


def test_a_handful_of_test_examples_is_too_few():
    trainer = trained(200, preset="tiny")
    few = with_data(trainer, test_x=trainer.data.test_x[:4], test_y=trainer.data.test_y[:4])
    assert headlines(few) == {"Too few test examples to tell."}


def test_a_network_with_one_answer_is_not_called_independent_or_robust():
    trainer = trained(300, hidden=(8,), keep=0.8)
    trainer.params.weights[-1][0] = 0
    found = findings(trainer)
    assert found["pairs"].headline == found["ensemble"].headline == "Too little learned to tell."
    own, twin = found["ablation"].detail.splitlines()
    assert own == "50.0% → 50.0% with dropout (it had learned little anyway)"
    assert twin.endswith("% without dropout")


def test_a_wide_gap_to_guessing_is_clear_however_the_folds_fall():
    trainer = trained(dataset="blobs", hidden=(2,))
    labels = np.arange(30) % 2
    answers = np.eye(2)[labels]
    for seed in range(40):
        order = np.random.default_rng(seed).permutation(30)
        data = replace(trainer.data, test_x=trainer.data.test_x[:30], test_y=labels[order])
        evidence, outputs = Evidence(trainer, data), np.vstack([1 - answers[:4], answers[4:]])[order]
        assert evidence.errors(outputs).sum() == 4
        assert evidence.beats_guessing(outputs)


def test_a_band_that_misses_a_third_of_a_small_test_set_is_too_narrow():
    trainer = trained(300, dataset="curve", hidden=(16,), noise=0)
    few = with_data(trainer, test_x=trainer.data.test_x[:15], test_y=trainer.data.test_y[:15])
    tested = monte_carlo.Tested(few)
    measured = band.measure(tested)
    for coverage, words in ((10 / 15, "is too narrow"), (14 / 15, "holds 93%"), (1, "holds 100%")):
        found = band.finding(tested, replace(measured, coverage=coverage))
        assert found.headline.startswith(f"The band {words}")


def two_neurons_each(own, twin):
    """A run on two blobs. Both neurons fire on the second blob alone; the arguments weigh their votes."""
    trainer = trained(dataset="blobs", label_noise=0, hidden=(2,))
    side = np.where(trainer.data.test_y, 1, -1).astype(np.float32)
    trainer.params.flat[:] = 0
    trainer.params.weights[0][:, 0] = 1
    trainer.params.weights[1][:, :, 1] = own, twin
    trainer.params.biases[1][..., 0] = 0.5
    return with_data(trainer, test_x=np.column_stack([side, side]))


def test_a_twin_that_hangs_on_one_neuron_is_not_praised_for_independence():
    found = coadaptation.measure(two_neurons_each(own=(1, 1), twin=(0, 1)))
    assert (found.networks["dropout"].dependence, found.networks["twin"].dependence) == (0.5, 0)
    assert found.finding.headline == "Without dropout, the network relies on a single neuron."
    assert found.finding.detail.startswith("Losing neuron 1:1 adds 50 percentage points")


@pytest.mark.parametrize(("examples", "is_clear"), [(1, False), (100, True)])
def test_a_difference_in_dependence_needs_more_than_one_example(examples, is_clear):
    trainer = trained(dataset="blobs", label_noise=0, hidden=(4,))
    labels = trainer.data.test_y[:400]
    x = np.column_stack([labels, np.zeros(400)]).astype(np.float32)
    x[np.flatnonzero(labels)[:examples]] = 0, 1
    trainer.params.flat[:] = 0
    trainer.params.weights[0][:, 0] = 1  # any of the four neurons answers a usual example
    trainer.params.weights[0][:, 1] = (1, 1, 1, 1), (1, 1, 0, 0)  # in the twin, only two answer the others
    trainer.params.weights[1][:, :, 1] = 1
    trainer.params.biases[1][..., 0] = 0.5
    found = coadaptation.measure(with_data(trainer, test_x=x, test_y=labels))
    assert found.networks["twin"].dependence > found.networks["dropout"].dependence == 0
    assert ("depend on each other less" in found.finding.headline) == is_clear
    assert "%" not in found.finding.detail


def test_on_the_default_run_neurons_depend_on_each_other_less_with_dropout():
    found = coadaptation.measure(trained(3000))
    own, twin = (percent(each.relative, 0) for each in found.networks.values())
    assert found.finding.headline.startswith("As a share of the harm of losing one neuron, ")
    assert found.finding.headline.endswith(f": {own} against {twin}.")
    assert found.finding.detail.startswith("In percentage points there is less with dropout")
    assert found.scoring == "Scored on 500 of the 1,000 test examples."


def test_where_there_is_nothing_to_compare_the_panels_say_so():
    found = findings(trained(200, preset="tiny", hidden=(1,), keep=1, seed=1))
    assert found["ensemble"].headline == found["curve"].headline == "Nothing to average."
    assert "each other" not in found["pairs"].headline


def test_each_figure_says_what_it_is_a_mean_of():
    found = findings(trained(200, preset="tiny"))
    assert "Averaging 200 draws from all 32 " in found["curve"].headline
    assert "Averaging" not in ensemble.measure(trained(200, preset="tiny"), count=1)[0].curve_finding.headline
