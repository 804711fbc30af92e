"""Gaussian dropout and DropConnect: their noise, their gradients, and what the panels say of them."""

import hashlib
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest

from dropout_lab.core import network
from dropout_lab.core.analysis import ablation, coadaptation, graph, scaling, walkthrough
from dropout_lab.core.data import generated
from dropout_lab.core.experiments import catalog, stacks
from dropout_lab.core.randomness import QUANTILES, to_normals
from dropout_lab.core.recipe import Change
from dropout_lab.core.settings import Settings
from dropout_lab.core.specs import SettingError
from dropout_lab.core.training import masks, metrics
from dropout_lab.core.training.record import Record
from dropout_lab.core.training.trainer import Trainer
from tests.core.support import arrays, flatten, latest_batch, movement, textbook_outputs, trained

RELATIVES = ["gaussian", "dropconnect"]
SGD = {"optimizer": "sgd", "learning_rate": 0.1, "hidden": (4, 3), "keep": (0.8, 0.6), "input_keep": 0.9}


def gates_of(trainer, example=0):
    shape = trainer.params.architecture
    return [each[0, 0] for each in masks.gates_of_step(trainer.recipe, shape, trainer.step, example)]


def plain_loss(weights, biases, x, targets, gates):
    """One example at a time, each under its own gates."""
    total = 0
    for h, target, own in zip(x, targets, gates, strict=True):
        for w, b, gate in zip(weights, biases, own, strict=True):
            z = h @ (w * gate) + b if gate.ndim == 2 else (h * gate) @ w + b
            h = np.tanh(z)
        total += np.log(np.exp(z).sum()) - z[target]
    return total / len(x)


@pytest.mark.parametrize("mask_per", ["batch", "example"])
@pytest.mark.parametrize("method", RELATIVES)
def test_a_step_goes_down_the_slope_of_the_loss_under_the_gates_shown(method, mask_per):
    given = {"method": method, "mask_per": mask_per, "activation": "tanh", "batch_size": 3}
    trainer = trained(0, (Change(4, {"keep": 0.3}),), **given, **SGD)
    for step in (1, 4, 205):
        trainer.advance(step - trainer.step)
        weights, biases = arrays(trainer.before)
        problem = weights, biases, *latest_batch(trainer)[:2], [gates_of(trainer, each) for each in range(3)]
        loss, slopes = plain_loss(*problem), []
        for numbers in (*weights, *biases):
            for place in np.ndindex(numbers.shape):
                numbers[place] += 1e-7
                slopes.append((plain_loss(*problem) - loss) / 1e-7)
                numbers[place] -= 1e-7
        assert trainer.batch_loss()[0] == pytest.approx(loss, rel=1e-5)
        np.testing.assert_allclose(movement(trainer), 0.1 * np.array(slopes), atol=2e-6)
        np.testing.assert_allclose(Record(trainer).gradients.flat[0], slopes, atol=2e-5)


@pytest.mark.parametrize("method", ["bernoulli", *RELATIVES])
def test_gates_have_mean_1_and_dropouts_variance_and_test_time_has_none(method):
    trainer = trained(3, method=method, keep=0.8, mask_per="example")
    gates = masks.gates_of_stack([trainer.recipe.settings], trainer.params.architecture, 1, 100)[1]
    assert (gates.mean(), gates.var()) == pytest.approx((1, 0.2 / 0.8), abs=0.01)
    assert (len(np.unique(gates)) == 2) == (method != "gaussian")
    expected = textbook_outputs(*arrays(trainer.params), trainer.data.test_x)
    np.testing.assert_allclose(
        metrics.test_time_outputs(trainer, trainer.data.test_x)[0], expected, atol=1e-5
    )


@pytest.mark.parametrize("method", RELATIVES)
def test_at_keep_1_a_relative_is_the_plain_network_bit_for_bit(method):
    assert len({each.tobytes() for each in trained(20, method=method, keep=1).params.flat}) == 1


def test_normal_numbers_do_not_hang_on_a_machines_last_bits():
    shares = (np.arange(QUANTILES) + 0.5) / QUANTILES
    table = to_normals(shares.astype(np.float32))
    exact = np.array([NormalDist().inv_cdf(share) for share in shares])
    for error in (-4e-15, 4e-15):
        np.testing.assert_array_equal((exact * (1 + error)).astype(np.float32), table)


@pytest.mark.parametrize(
    ("method", "digest"), [("gaussian", "a426a374bfba"), ("dropconnect", "8164167cd5b6")]
)
def test_stored_runs_keep_their_gates(method, digest):
    trainer = trained(method=method, keep=0.7, mask_per="example", seed=5)
    gates = masks.gates_of_step(trainer.recipe, trainer.params.architecture, 1_000_000, 3)
    assert hashlib.sha256(flatten(gates, []).astype("<f4").tobytes()).hexdigest()[:12] == digest


def test_dropconnect_can_make_each_mistake():
    def after(mistake):
        return trained(1, method="dropconnect", mistake=mistake, activation="tanh", **SGD)

    def moved_where_dropped(trainer):
        return (trainer.params.weights[1] != trainer.before.weights[1])[0][gates_of(trainer)[1] == 0]

    assert not moved_where_dropped(after(None)).any()
    assert moved_where_dropped(after("no_backward_mask")).all()
    assert gates_of(after("no_scaling"))[1].max() == 1
    assert gates_of(after("swapped_keep"))[1].max() == pytest.approx(1 / 0.2)
    noisy = after("dropout_at_test")
    own, _, correct = metrics.test_time_outputs(noisy, noisy.data.test_x)
    np.testing.assert_array_equal(correct, network.outputs(noisy.params, noisy.data.test_x)[0])
    assert (own != correct).any()


@pytest.mark.parametrize(
    ("given", "field", "reason"),
    [
        ({"method": "gaussian", "mistake": "no_scaling"}, "mistake", "no scaling"),
        ({"method": "dropconnect", "mask_per": "example", "hidden": (200, 200)}, "mask_per", "1,305,600"),
        (
            {"rival": {"method": "dropconnect"}, "mask_per": "example", "hidden": (200, 200)},
            "mask_per",
            "batch",
        ),
    ],
)
def test_what_cannot_be_honoured_is_refused_with_the_reason(given, field, reason):
    with pytest.raises(SettingError, match=reason) as refusal:
        trained(**given)
    assert refusal.value.field == field


def test_the_graph_of_dropconnect_has_the_kept_weights_and_no_other():
    trainer = trained(3, method="dropconnect", **SGD)
    gates, kept = gates_of(trainer), [mask[0] for mask in Record(trainer).masks]
    for i, edges in enumerate(graph.surviving_edges(trainer.before, kept, 1000, gates)):
        drawn = np.zeros_like(gates[i])
        drawn[edges.sources, edges.targets] = edges.weights
        np.testing.assert_array_equal(drawn, trainer.before.weights[i][0] * (gates[i] > 0))


def test_this_step_follows_the_gates_of_each_relative():
    gaussian = walkthrough.follow(trained(2, method="gaussian", **SGD)).layers[1]
    assert gaussian.gate == pytest.approx(1 + 0.5 * np.array(gaussian.coin))
    assert gaussian.sent == pytest.approx(np.multiply(gaussian.value, gaussian.gate))
    trainer = trained(2, method="dropconnect", **SGD)
    walk = walkthrough.follow(trainer)
    weights = walk.layers[2].connections
    assert weights.kept == (gates_of(trainer)[2] > 0).sum(axis=1).tolist()
    kept, dropped = ([*filter(None, each)] for each in (weights.strongest_kept, weights.strongest_dropped))
    assert {(each.coin < 0.6, round(each.used / each.weight, 3)) for each in kept} == {(True, 1.667)}
    assert {(each.coin < 0.6, each.used, each.gradient, each.moved) for each in dropped} == {(False, 0, 0, 0)}
    assert walk.dropped_moved_by == []
    assert walkthrough.follow(trained(2, method="dropconnect", l1=0.01, **SGD)).dropped_moved_by == ["l1"]


def test_scaling_holds_for_dropconnect_and_has_no_meaning_for_gaussian_dropout():
    found = scaling.layer_inputs(trained(50, method="dropconnect", keep=0.8))
    assert found.inverted.test[1] == pytest.approx(found.inverted.train[1], rel=0.02)
    assert 0.8 * found.no_scaling.test[1] == pytest.approx(found.no_scaling.train[1], rel=0.02)
    assert "nothing to scale" in scaling.layer_inputs(trained(1, method="gaussian")).finding.headline


def test_the_panels_name_the_method_and_the_rival():
    trainer = trained(200, method="dropconnect", rival={"l2": 0.01}, hidden=(6,), label_noise=0)
    removal = ablation.measure(trainer)
    own, twin = removal.finding.detail.splitlines()
    assert ("with DropConnect" in own, "with L2 0.01" in twin) == (True, True)
    assert "neither drops hidden neurons" in removal.caveat
    assert "dropout" not in str(vars(coadaptation.measure(trainer).finding))


def test_the_experiment_methods_differs_in_the_method_alone():
    plan = catalog.plan("methods", Settings(method="gaussian", keep=0.7, rival={"l2": 0.1}), (2, 2))
    base = Settings(keep=0.7)
    assert {each.label: each.networks[0].settings for each in plan.design.conditions} == {
        "dropout": base,
        "Gaussian dropout": replace(base, method="gaussian"),
        "DropConnect": replace(base, method="dropconnect"),
        "no dropout": replace(base, keep=1),
    }
    assert "“Compare with” setting is left out" in plan.design.notes[0]


@pytest.mark.parametrize("name", ["methods", "keep"])
def test_an_experiments_networks_are_those_of_live_runs(name):
    given = Settings(method="dropconnect", mask_per="example", hidden=(5, 4), steps=15, input_keep=0.9)
    for stack in stacks.arrange(
        catalog.plan(name, given, (2, 2), seeds=2, values=[0.5, 1] * (name == "keep"))
    ):
        data = [generated.generate(trial.settings) for trial in stack]
        together = Trainer(list(map(stacks.member, stack, data)))
        together.advance(15)
        for trial, found in zip(stack, together.params.flat, strict=True):
            assert found.tobytes() == trained(15, **vars(trial.settings)).params.flat[0].tobytes()


def test_other_experiments_name_the_method():
    labels = [
        each.label for each in catalog.plan("width", Settings(method="dropconnect"), (2, 2)).design.conditions
    ]
    assert labels[:2] == ["width 5 with DropConnect", "width 5 without dropout"]
