"""The analyses, held against the textbook network and against cases whose answer is known."""

from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from dropout_lab.core.analysis import (
    ablation,
    coadaptation,
    ensemble,
    predictions,
    sampling,
    scaling,
    walkthrough,
)
from dropout_lab.core.analysis.evidence import Evidence
from dropout_lab.core.recipe import Change
from dropout_lab.core.training import masks, metrics
from dropout_lab.core.training.record import Record
from tests.core.support import arrays, textbook_outputs, textbook_softmax, trained


def enumerated(trainer):
    average = ensemble.Average(trainer.params.network(0), trainer.data.loss, trainer.data.test_x)
    for gates, probability in ensemble.every_sub_network(trainer.recipe.settings, trainer.data.inputs):
        average.add(gates, probability)
    return average


def full(trainer):
    return textbook_softmax(textbook_outputs(*arrays(trainer.params), trainer.data.test_x))


@pytest.mark.parametrize("keep", [0.3, 0.8])
def test_with_one_hidden_layer_the_geometric_mean_is_the_full_network(keep):
    trainer = trained(200, dataset="blobs", classes=3, hidden=(6,), keep=keep)
    average = enumerated(trainer)
    np.testing.assert_allclose(average.geometric(), full(trainer), atol=1e-5)
    assert np.abs(average.arithmetic() - full(trainer)).max() > 1e-3


def test_deeper_means_weigh_each_mask_by_its_probability_and_are_not_the_full_network():
    trainer = trained(200, hidden=(2, 3), keep=(0.7, 0.6), input_keep=0.9)
    keeps, each, chances = np.repeat([0.9, 0.7, 0.6], [2, 2, 3]), [], []
    for mask in product((0, 1), repeat=7):
        gates = np.split(mask / keeps, [2, 4])
        each.append(textbook_softmax(textbook_outputs(*arrays(trainer.params), trainer.data.test_x, gates)))
        chances.append(np.where(mask, keeps, 1 - keeps).prod())
    average, geometric = enumerated(trainer), np.exp(np.average(np.log(each), 0, chances))
    np.testing.assert_allclose(average.arithmetic(), np.average(each, 0, chances), atol=1e-5)
    np.testing.assert_allclose(average.geometric(), geometric / geometric.sum(1, keepdims=True), atol=1e-5)
    votes = np.average(np.argmax(each, axis=-1), 0, chances)
    np.testing.assert_allclose(average.outvoted(), np.minimum(votes, 1 - votes), atol=1e-5)
    assert np.abs(average.geometric() - full(trainer)).max() > 1e-3


def test_a_regressions_spread_is_the_one_that_the_coins_predict():
    trainer = trained(100, dataset="curve", hidden=(5,), keep=0.8)
    (first, last), (bias, _) = arrays(trainer.params)
    shares = np.maximum(trainer.data.test_x @ first + bias, 0) * last[:, 0]
    np.testing.assert_allclose(enumerated(trainer).spread(), np.sqrt((shares**2).sum(1) * 0.25), atol=1e-4)


def test_groups_average_disjoint_runs_of_networks():
    data = trained().data
    each = np.random.default_rng(0).random((7, len(data.test_y), 2))
    groups = ensemble.Groups(data, 7)
    for one in each:
        groups.add(one)
    assert list(groups.errors) == [1, 2, 5, 7]
    assert groups.errors[2] == [data.loss.error(each[i : i + 2].mean(0), data.test_y) for i in (0, 2, 4)]


def test_visited_networks_are_counted_from_the_masks_that_trained():
    trainer, seen = trained(changes=(Change(20, {"keep": 1}),), hidden=(3, 2), keep=(0.6, 1)), set()
    recipe, shape = trainer.recipe, trainer.params.architecture
    for step in range(1, 26):
        trainer.advance(1)
        seen.add(tuple(Record(trainer).masks[1][0]))
        assert tuple(vars(ensemble.visited(recipe, shape, step)).values()) == (
            step,
            step,
            len(seen),
            3,
            False,
        )
        gates = masks.gates_of_step(recipe, shape, step)
        np.testing.assert_allclose(gates[1][0], Record(trainer).masks[1][:1] / (0.6 if step < 20 else 1))
    assert ensemble.visited(recipe, shape, 10_000_000).steps == ensemble.MAX_COUNTED_MASKS


@pytest.mark.parametrize("seed", range(5))
def test_on_the_default_run_the_ensemble_agrees_and_dropout_survives_removal(seed):
    trainer = trained(3000, seed=seed)
    data = trainer.data
    average = ensemble.Average(trainer.params.network(0), data.loss, data.test_x)
    for gates in sampling.sub_networks(trainer, 200):
        average.add(gates)
    assert ensemble.agreement(data, average.arithmetic(), full(trainer)) >= 0.95
    errors = ablation.by_fraction(trainer, data).mean(axis=1)
    np.testing.assert_allclose(errors[0], metrics.scores(trainer)[:, metrics.SCORES.index("test_error")])
    dropout, twin = errors[ablation.FRACTIONS.index(0.25)] - errors[0]
    assert dropout <= twin / 3


def error_under(trainer, network, *hidden_gates):
    outputs = textbook_outputs(*arrays(trainer.params, network), trainer.data.test_x, [1, *hidden_gates])
    return (outputs.argmax(axis=1) != trainer.data.test_y).mean()


def test_both_networks_lose_the_chosen_neurons_and_rescale_alike():
    trainer = trained(300, hidden=(4, 5), keep=0.8)
    gates = ablation.rescaled(ablation.without((4, 5), [(1, 0), (2, 1), (2, 4)]))
    by_hand = np.array([0, 1, 1, 1]) * 4 / 3, np.array([1, 0, 1, 1, 0]) * 5 / 3
    assert ablation.errors(trainer, trainer.data, [gates])[0].tolist() == [
        error_under(trainer, network, *by_hand) for network in (0, 1)
    ]


def test_the_share_removed_is_right_on_average_where_it_is_no_whole_number(monkeypatch):
    trainer = trained(hidden=(5, 7, 3))

    def shares_removed(_, __, removals):
        return np.array([[np.mean([(gate == 0).mean() for gate in gates[1:]] or 0)] for gates in removals])

    monkeypatch.setattr(ablation, "errors", shares_removed)
    shares = ablation.by_fraction(trainer, trainer.data).mean(axis=(1, 2))
    np.testing.assert_allclose(shares, ablation.FRACTIONS, atol=0.025)


def test_dependence_is_the_change_in_one_neurons_cost_once_another_has_gone():
    trainer = trained(300, hidden=(4, 3), keep=0.8)
    pairs = coadaptation.pairs(trainer, Evidence(trainer, trainer.data))
    assert np.abs(pairs.dependence).max() > 0.01
    for network, a, b in product((0, 1), range(7), range(7)):
        both, just_a, just_b, neither = (
            error_under(trainer, network, *np.split(~np.isin(np.arange(7), gone), [4]))
            for gone in ([a, b], [a], [b], [])
        )
        expected = (both - just_b) - (just_a - neither) if a != b else 0
        assert pairs.dependence[coadaptation.ALL, network, a, b] == pytest.approx(expected, abs=1e-9)


def test_a_wide_network_is_sampled_evenly_from_its_layers():
    layers = [layer for layer, _ in coadaptation.studied(trained(hidden=(100, 4, 100)), 500)]
    assert np.bincount(layers).tolist() == [0, 30, 4, 30]


def test_activations_count_silent_values_and_dead_neurons():
    trainer = trained(hidden=(4,))
    trainer.params.weights[0][:] = 0
    trainer.params.biases[0][:, 0] = [[-1, -1, -1, 2], [1, 1, 2, 2]]
    found = coadaptation.activations(trainer, trainer.data)
    assert found.silent.mean(axis=1).tolist() == found.dead.tolist() == [0.75, 0]
    assert found.shares.sum(axis=1).tolist() == [0.25, 1]
    assert found.shares[:, -1].tolist() == [0.25, 0.5]


def test_the_running_average_is_the_plain_mean_of_the_draws_so_far():
    h, rng = np.array([1.0, -2.0]), np.random.default_rng(5)
    shown = scaling.demonstrate(h, 0.3, seed=5, draws=777)
    first, *rest = ((rng.random(2) < 0.3) * h / 0.3 for _ in range(778))
    np.testing.assert_allclose(shown.one_draw, first)
    np.testing.assert_allclose(
        shown.running.average, [np.mean(rest[:n], axis=0) for n in shown.running.draws], atol=1e-6
    )
    assert shown.running.draws[-1] == 777


def test_either_way_to_scale_matches_a_layers_input_and_no_scaling_is_off_by_keep():
    found = scaling.layer_inputs(trained(100, hidden=(30,), keep=0.7))
    schemes = {name: getattr(found, name) for name in ("inverted", "weight_scaling", "no_scaling")}
    ratios = {name: each.test[1] / each.train[1] for name, each in schemes.items()}
    assert ratios == pytest.approx({"inverted": 1, "weight_scaling": 1, "no_scaling": 1 / 0.7}, rel=0.01)
    assert found.weight_scaling.test[1] == pytest.approx(0.7 * found.inverted.test[1])


@pytest.mark.parametrize("mistake", [None, "dropout_at_test"])
def test_a_prediction_varies_in_training_and_at_test_time_only_by_mistake(mistake):
    trainer = trained(50, mistake=mistake)
    asked = predictions.repeat(trainer, 0, 12)
    train, test = asked.train, asked.test
    assert len(np.unique(train, axis=0)) > 6
    assert (len(np.unique(test, axis=0)) > 1) == bool(mistake)
    if not mistake:
        np.testing.assert_allclose(test[0], full(trainer)[0], atol=1e-5)


@pytest.mark.parametrize("activation", ["relu", "maxout"])
@pytest.mark.parametrize("mask_per", ["batch", "example"])
def test_the_walk_through_takes_value_and_gradient_through_one_gate(activation, mask_per):
    trainer = trained(9, keep=(0.8, 0.6, 0.7), input_keep=0.9, activation=activation, mask_per=mask_per)
    layers = [
        SimpleNamespace(**{name: np.array(each) for name, each in vars(layer).items()})
        for layer in walkthrough.follow(trainer, 5).layers
    ]
    for layer in layers:
        np.testing.assert_array_equal(layer.mask, layer.coin < layer.keep)
        np.testing.assert_allclose(layer.sent, layer.value * layer.mask / layer.keep, rtol=1e-6)
    for layer in layers[1:]:
        assert layer.arriving[layer.mask == 0].any()
        np.testing.assert_allclose(layer.gradient, layer.arriving * layer.mask / layer.keep, atol=1e-8)
        assert layer.weight_gradient[layer.mask == 0].any() == (mask_per == "example")


@pytest.mark.parametrize(
    ("given", "causes"),
    [
        ({}, []),
        ({"max_norm": 100}, []),
        ({"mask_per": "example", "batch_size": 1}, []),
        ({"optimizer": "momentum"}, ["momentum"]),
        ({"optimizer": "adam", "l2": 0.01}, ["adam", "l2"]),
        ({"mask_per": "example"}, ["other_examples"]),
        ({"mistake": "no_backward_mask"}, ["no_backward_mask"]),
    ],
)
def test_it_says_when_and_why_a_dropped_neurons_weights_move(given, causes):
    assert walkthrough.follow(trained(9, **{"optimizer": "sgd"} | given)).dropped_moved_by == causes
