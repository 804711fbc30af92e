"""The analyses' shortcuts, held against the forward pass that trains."""

from itertools import combinations

import numpy as np
import pytest

from dropout_lab.core import network
from dropout_lab.core.analysis import ablation, sampling
from dropout_lab.core.analysis.passes import Pass, Thinned
from tests.core.support import trained

HIDDEN = (4, 3, 5)


@pytest.mark.parametrize("activation", ["relu", "tanh", "maxout"])
@pytest.mark.parametrize("method", ["bernoulli", "gaussian", "dropconnect"])
@pytest.mark.parametrize("input_keep", [1, 0.6])
def test_a_thinned_network_answers_as_the_gated_one_does(activation, method, input_keep):
    trainer = trained(
        20, hidden=HIDDEN, keep=0.4, activation=activation, method=method, input_keep=input_keep
    )
    params, x = trainer.params.network(0), trainer.data.test_x[:50]
    thinned, masks = Thinned(params, x), [*sampling.sub_networks(trainer, 30)]
    assert method != "bernoulli" or any(not gates[2].any() for gates in masks), "no layer lost every neuron"
    for gates in [(), *masks]:
        expected = network.outputs(params, x, gates)[0]
        np.testing.assert_allclose(thinned.outputs(gates), expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("activation", ["relu", "tanh", "maxout"])
def test_a_pass_resumed_without_two_neurons_answers_as_a_whole_pass_does(activation):
    trainer = trained(20, hidden=HIDDEN, activation=activation)
    params, x = trainer.params.network(1), trainer.data.test_x[:50]
    whole = Pass.of(params, x)
    neurons = [(layer, unit) for layer, units in enumerate(HIDDEN, 1) for unit in range(units)]
    for a, b in combinations(neurons, 2):
        gates = [None, *(row[None].astype(np.float32) for row in ablation.without(HIDDEN, [a, b]))]
        expected = network.outputs(params, x, gates)[0]
        np.testing.assert_allclose(whole.without(*a).without(*b).outputs, expected, atol=1e-5)
