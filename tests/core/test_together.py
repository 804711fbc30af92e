"""Runs that share their passes end with the numbers that each has alone."""

import pytest

from dropout_lab.core.recipe import Change
from dropout_lab.core.training import together
from dropout_lab.core.training.together import Together
from dropout_lab.core.training.trainer import Diverged
from tests.core.support import trained

# The step that each is at, the step that it is to reach, and how it differs from the default run.
RUNS = [
    (0, 230, {}),
    (7, 260, {"keep": 0.8, "seed": 3}),
    (95, 104, {"keep": 1, "input_keep": 0.9, "dataset": "xor"}),
    (40, 250, {"changes": (Change(60, {"keep": 1}), Change(200, {"keep": 0.3, "learning_rate": 0.03}))}),
    (3, 130, {"optimizer": "momentum", "schedule": "cosine", "l2": 0.01, "max_norm": 1.2}),
    (11, 120, {"mistake": "no_backward_mask"}),
    (2, 140, {"method": "gaussian", "rival": {"keep": 0.7, "l1": 0.001}}),
]


@pytest.mark.parametrize("mask_per", ["batch", "example"])
def test_runs_at_different_steps_keep_their_numbers(mask_per):
    trainers = [trained(step, mask_per=mask_per, **given) for step, _, given in RUNS]
    for trainer, (_, until, _) in zip(trainers, RUNS, strict=True):
        trainer.until = until
    stack = Together(trainers)
    for steps in (1, 99, 153):
        stack.advance(steps)
    for trainer, (_, until, given) in zip(trainers, RUNS, strict=True):
        alone = trained(until, mask_per=mask_per, **given)
        assert trainer.step == until
        assert trainer.batch_loss().tolist() == alone.batch_loss().tolist()
        assert trainer.checkpoint().arrays.tobytes() == alone.checkpoint().arrays.tobytes()


def test_a_run_can_go_on_alone_from_any_step():
    leaving = trained(5)
    Together([leaving, trained(9, keep=0.7)]).advance(10)
    leaving.advance(10)
    assert leaving.checkpoint().arrays.tobytes() == trained(25).checkpoint().arrays.tobytes()


def test_a_run_that_explodes_stops_the_stack():
    with pytest.raises(Diverged):
        Together([trained(), trained(optimizer="sgd", learning_rate=1000)]).advance(100)


def test_only_small_runs_of_one_shape_are_stacked():
    others = [{"hidden": (20, 20)}, {"batch_size": 16}, {"mask_per": "example"}, {"activation": "tanh"}]
    apart = [{"method": "dropconnect"}, {"rival": {"method": "dropconnect"}}, {"hidden": (200, 200)}] * 2
    trainers = [trained(**given) for given in [{}, {"keep": 0.8, "optimizer": "sgd"}, *others, *apart]]
    stacks = together.arrange([(each.recipe, each.params.architecture) for each in trainers])
    assert sorted(stacks) == [[0, 1], *([i] for i in range(2, len(trainers)))]
