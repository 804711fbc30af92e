"""Experiments train what they say, compare fairly, and claim no more than the numbers show."""

from dataclasses import replace

import numpy as np
import pytest

from dropout_lab.core import network
from dropout_lab.core.data import generated
from dropout_lab.core.experiments import catalog, paired, stacks
from dropout_lab.core.experiments.outcomes import Outcome
from dropout_lab.core.experiments.plan import Trial
from dropout_lab.core.experiments.results import Results
from dropout_lab.core.experiments.stacks import Progress
from dropout_lab.core.experiments.summary import setup, summarize
from dropout_lab.core.recipe import Recipe
from dropout_lab.core.settings import Settings
from dropout_lab.core.specs import SettingError
from dropout_lab.core.training import metrics
from dropout_lab.core.training.batches import Member
from dropout_lab.core.training.trainer import Trainer

SMALL = Settings(hidden=(8, 6), keep=0.7, samples=60, steps=120, seed=3)


def plan(name, settings=SMALL, **options):
    return catalog.plan(name, settings, (1, 1) if settings.dataset == "curve" else (2, 2), **options)


def train(plan, workers=1, steps=10**9):
    results = Results(plan)
    for stack in stacks.arrange(plan, workers):
        progress, data = Progress(), [generated.generate(trial.settings) for trial in stack]
        while progress.outcomes is None:
            progress = stacks.work(stack, data, progress, steps)
            results.take(stack, progress)
    return results


def alone(trial, data):
    return stacks.work((trial,), [data], Progress(), trial.settings.steps).outcomes[0]


def invented(errors, settings=SMALL):
    """Results of `keep` with these test errors, seed by seed, for each keep. None diverged."""
    made = plan("keep", replace(settings, seed=0), seeds=len(errors[1]), values=list(errors))
    found = [errors[trial.settings.keep][trial.settings.seed] for trial in made.trials]
    results = Results(made)
    results.take(tuple(made.trials), Progress(outcomes=[e if e is None else Outcome(e) for e in found]))
    return results


@pytest.mark.parametrize("name", [name for name in catalog.EXPERIMENTS if name != "choose"])
@pytest.mark.parametrize("dataset", ["moons", "curve"])
def test_a_point_is_exactly_the_run_with_its_settings(name, dataset):
    results = train(plan(name, replace(SMALL, dataset=dataset, input_keep=0.9, steps=60), seeds=2))
    conditions = [each for each in results.plan.design.conditions if not each.networks[0].unlike_a_run]
    assert len(conditions) >= 2
    for condition in conditions:
        (trial,) = condition.trials(4)
        run = Trainer.of_run(Recipe(trial.settings), generated.generate(trial.settings))
        run.advance(60)
        scores = dict(zip(metrics.SCORES, metrics.scores(run)[0], strict=True))
        point = results.points(condition)[4]
        assert (point.test_error, point.train_error) == (scores["test_error"], scores["train_error"])
        assert point.test_loss == pytest.approx(scores["test_loss"], rel=1e-6)


@pytest.mark.parametrize("name", ["regularizers", "bagging", "paper"])
def test_stacking_and_stretches_leave_the_numbers_alone(name):
    made = plan(name, seeds=1)
    whole, cut = train(made), train(made, workers=3, steps=47)
    assert whole.curves == cut.curves
    for condition in made.design.conditions:
        assert vars(whole.points(condition)[3]) == vars(cut.points(condition)[3])


def test_the_default_keep_sweep_is_45_networks_in_a_stack_for_each_worker():
    assert [len(stack) for stack in stacks.arrange(plan("keep", Settings()), workers=2)] == [23, 22]


def test_a_long_sweep_has_first_results_half_way():
    found = stacks.arrange(plan("keep", Settings(steps=60_000)), workers=2)
    assert [len(stack) for stack in found] == [12, 11, 11, 11]


def test_early_stopping_never_sees_the_test_set_nor_trains_on_its_validation_split():
    trial = Trial(replace(SMALL, keep=1.0, steps=100, learning_rate=0.05), early_stopping=True)
    data = generated.generate(trial.settings)
    trainer = Trainer([Member(Recipe(trial.settings), replace(data, train_x=data.train_x[:48]))])
    losses, errors = [], []
    for _ in range(100):
        trainer.advance(1)
        held_out = network.outputs(trainer.params, data.train_x[48:])
        losses.append(data.loss.value(held_out, data.loss.targets(data.train_y[48:]))[0])
        errors.append(data.loss.error(network.outputs(trainer.params, data.test_x), data.test_y)[0])
    best, outcome = int(np.argmin(losses)), alone(trial, data)
    assert best not in (99, np.argmin(errors))
    assert (outcome.stopped_at, outcome.test_error) == (best + 1, errors[best])
    assert alone(trial, replace(data, test_y=1 - data.test_y)).stopped_at == best + 1


def test_a_bag_averages_networks_that_differ():
    results, data = train(plan("bagging", seeds=1, values=[3])), generated.generate(SMALL)
    bag = results.plan.design.conditions[-1]
    votes = [alone(trial, data).vote[0] for trial in bag.trials(3)]
    assert len({vote.tobytes() for vote in votes}) == 3
    assert results.errors(bag)[3] == np.mean(sum(votes).argmax(axis=1) != data.test_y)


def test_a_bag_of_regressions_is_no_worse_than_its_members_on_average():
    curve = replace(SMALL, dataset="curve")
    results = train(plan("bagging", curve, seeds=1, values=[3]))
    bag = results.plan.design.conditions[-1]
    members = [alone(trial, generated.generate(curve)).test_error for trial in bag.trials(3)]
    assert 0 < results.errors(bag)[3] < np.mean(members)


def test_a_bootstrap_sample_leaves_out_about_a_third():
    data = generated.generate(replace(SMALL, samples=1000))
    samples = [stacks.member(Trial(SMALL, place), data).data.train_x for place in (0, 1)]
    assert [len(each) for each in samples] == [1000, 1000]
    assert len(np.unique(samples[0], axis=0)) == pytest.approx(632, abs=35)
    assert not np.array_equal(*samples)


def test_a_diverged_network_is_reported_and_spares_its_stack():
    settings, data = replace(SMALL, optimizer="sgd", learning_rate=5.0), generated.generate(SMALL)
    wild, tame = Trial(replace(settings, l2=1.0)), Trial(replace(settings, max_norm=0.5))
    outcomes = stacks.work((wild, tame), [data, data], Progress(), 120).outcomes
    assert outcomes[0] is None
    assert vars(outcomes[1]) == vars(alone(tame, data))


@pytest.mark.parametrize(
    ("confidence", "freedom", "t"),
    [(0.95, 1, 12.706), (0.95, 2, 4.303), (0.95, 4, 2.776), (0.99, 9, 3.250), (0.95, 49, 2.010)],
)
def test_critical_t_matches_the_tables(confidence, freedom, t):
    assert paired.critical_t(confidence, freedom) == pytest.approx(t, abs=1e-3)


def test_pairing_finds_a_small_steady_difference_among_very_different_seeds():
    plain = np.array([0.1, 0.3, 0.2, 0.4, 0.25])
    wobble = np.array([0.001, -0.001, 0.002, 0, -0.002])
    results = invented(
        {0.3: plain + 0.02 + wobble, 0.5: plain - 0.02 + wobble, 0.8: plain + wobble, 1: plain}
    )
    assert results.conclusion()[0] == (
        "Compared with no dropout, test error is clearly lower at keep 0.5; test error is clearly higher at "
        "keep 0.3; there is no clear difference at keep 0.8."
    )


def test_a_tie_has_no_winner():
    tie = invented({keep: [0.1] * 3 for keep in (0.5, 0.8, 1)})
    assert tie.conclusion()[1] == "Compared with no dropout, the mean test error never falls."


def test_the_figures_quoted_are_the_largest_gain_or_say_that_there_is_none():
    helps, hurts = ({0.5: [0.2] * 3, 0.8: [0.15] * 3, 1: [plain] * 3} for plain in (0.3, 0.1))
    assert (
        "falls most at keep 0.8, from 30.0% to 15.0%. That is the best of 2"
        in invented(helps).conclusion()[1]
    )
    assert "never falls; it rises least at keep 0.8, from 10.0% to 15.0%" in invented(hurts).conclusion()[1]


def test_the_best_of_many_equal_conditions_is_rarely_called_a_winner():
    generator, keeps = np.random.default_rng(0), [n / 10 for n in range(2, 11)]
    claims = [
        "clearly" in invented({keep: generator.normal(0.2, 0.02, 5) for keep in keeps}).conclusion()[0]
        for _ in range(150)
    ]
    assert np.mean(claims) <= 0.08  # uncorrected, it is about a quarter


def test_nothing_is_claimed_from_too_few_seeds():
    assert "at least 3 seeds" in " ".join(invented({0.5: [0.1, 0.1], 1: [0.3, 0.3]}).conclusion())
    text = " ".join(invented({0.5: [0.1, None, 0.1], 1: [0.3, 0.3, 0.3]}).conclusion())
    assert "clearly" not in text
    assert "1 of 6 networks diverged" in text
    assert Results(plan("keep")).conclusion() == []


def test_an_errors_interval_stays_between_none_and_all():
    summary = summarize(invented({0.5: [0.0, 0.0, 0.09], 1: [1.0, 1.0, 0.7]}))
    assert (summary.conditions[0].low, summary.conditions[1].high) == (0, 1)
    assert summary.differences[0].high < 0


def test_a_regression_that_has_all_but_diverged_counts_as_diverged():
    trial = Trial(replace(SMALL, dataset="curve", learning_rate=30.0, steps=5))
    assert alone(trial, generated.generate(trial.settings)) is None


def test_the_baseline_is_named_and_leads_where_nothing_beats_it():
    assert "The baseline, always answering" in train(plan("keep", seeds=3, values=[0.8])).conclusion()[-1]
    smothered = train(plan("keep", replace(SMALL, dataset="curve"), seeds=3, values=[0.01])).conclusion()
    assert smothered[-1].endswith("no better than that for keep 0.01.")
    hopeless = replace(SMALL, dataset="xor", hidden=(1,), noise=1.0, label_noise=0.5)
    assert "learned little or nothing" in train(plan("keep", hopeless, seeds=3, values=[0.8])).conclusion()[0]


def test_the_setup_tells_experiments_apart():
    made = plan("keep", replace(SMALL, l2=0.01), values=[0.5, 0.8], data_title="rents.csv")
    assert {"rents.csv", "l2 0.01", "seed 3", "keeps 0.5, 0.8"} <= set(setup(made).split(" · "))


def test_settings_are_made_fit_to_compare_and_the_notes_say_so():
    made = plan("width", replace(SMALL, keep=1.0, mistake="no_scaling"))
    assert {(trial.settings.keep, trial.settings.mistake) for trial in made.trials} == {
        (0.5, None),
        (1, None),
    }
    assert "no_scaling" in made.design.notes[0]
    assert "keep 0.5" in made.design.notes[1]


@pytest.mark.parametrize(
    ("name", "options", "field", "words"),
    [
        ("kep", {}, "name", "keep"),
        ("keep", {"seeds": 0}, "seeds", "1 to 50"),
        ("keep", {"values": [0]}, "values", "0.01 to 1"),
        ("keep", {"values": [float("nan")]}, "values", "0.01 to 1"),
        ("keep", {"values": []}, "values", "1 to 20"),
        ("width", {"values": [2.5]}, "values", "whole number"),
        ("data-size", {"values": [500], "available": 240}, "values", "at most 240"),
        ("regularizers", {"values": [0.1]}, "values", "two numbers"),
        ("maxout", {"values": [1]}, "values", "no values to try"),
    ],
)
def test_bad_requests_name_their_fault(name, options, field, words):
    with pytest.raises(SettingError, match=words) as refusal:
        plan(name, **options)
    assert refusal.value.field == field


def test_a_bag_beats_one_network_by_a_margin_that_rounding_cannot_undo():
    results = train(plan("bagging", Settings()))
    bag = results.compare(results.plan.design.contrasts[0])["with a bag of 10"].difference
    assert bag.mean < -1.25 * bag.margin


@pytest.mark.parametrize(("tested", "verdict"), [(9, None), (10, "lower")])
def test_seeds_that_agree_on_a_few_drawn_test_points_show_nothing(tested, verdict):
    edits = "_".join(["A0,0_A0,1_B1,0_B1,1", *(f"a2,{y}" for y in range(tested))])
    found = summarize(invented({0.5: [0, 0, 0], 1: [0.2, 0.2, 0.2]}, Settings("drawn", edits=edits)))
    assert [each.verdict for each in found.differences] == [verdict]
    assert found.conclusion[0].startswith("Too few test points") == (verdict is None)
