"""A verdict is held against the baseline, sees a rare class, and says why a regression's answers shrink."""

from dataclasses import replace

import numpy as np
import pytest

from dropout_lab.core.analysis import verdict
from dropout_lab.core.analysis.baseline import ByClass, baseline, is_unbalanced
from dropout_lab.core.data.tables import Column, Table
from dropout_lab.core.recipe import Recipe
from dropout_lab.core.settings import Settings
from dropout_lab.core.training import metrics
from dropout_lab.core.training.trainer import Trainer

ELEVEN = np.array([0.4, 1.3, 2.2, 3.1, 4.6, 5.5, 6.4, 7.3, 8.2, 9.1, 9.9])


def table(x, y):
    levels = ("no", "yes") if y.dtype == bool else ()
    return Table((Column("x", x),), Column("y", y.astype(float), levels))


def judged(rows, **given):
    settings = Settings(dataset="upload", **{"steps": 600} | given)
    trainer = Trainer.of_run(Recipe(settings), rows.dataset(settings))
    trainer.advance(settings.steps)
    return verdict.judge(trainer, metrics.scores(trainer).round(5), None)


def test_the_baseline_is_learned_from_the_training_rows_and_scored_on_the_test_rows():
    x = np.arange(40.0)
    data = table(x, x >= 30).dataset(Settings(dataset="upload"))
    found = baseline(replace(data, test_y=np.array([1] * 9 + [0])))
    assert (found.label, found.error) == ("always answering “no”", 0.9)
    assert found.loss == pytest.approx(-0.9 * np.log(0.25) - 0.1 * np.log(0.75), abs=0.1)

    data = table(x, x**2).dataset(Settings(dataset="upload"))
    expected = np.mean((data.test_y - data.train_y.mean()) ** 2) / data.test_y.var()
    assert baseline(data).error == pytest.approx(expected)


def test_on_labels_that_are_coin_tosses_neither_learns():
    generator = np.random.default_rng(0)
    found = judged(table(generator.normal(size=2000), generator.random(2000) < 0.5))
    assert found.headline == "Neither network learned."
    assert found.balanced_error is None


def test_a_network_that_never_says_yes_loses_to_one_that_does():
    x = np.linspace(0, 1, 400)
    found = judged(table(x + 0.2 * (x > 0.97), x > 0.97), keep=0.01)
    assert found.test_error == "unclear"
    assert found.headline == "Dropout hurts in balanced error."
    assert "no better than always answering “no”" in found.detail
    assert "With dropout it finds 0 of the 3 rare “yes” examples" in found.detail
    assert found.balanced_error["dropout"] == 0.5 > found.balanced_error["twin"]


def test_a_tiny_table_is_not_judged_but_still_held_against_its_baseline():
    found = judged(table(ELEVEN, np.isin(ELEVEN, [4.6, 7.3])), keep=0.1)
    assert found.headline == "Too few test examples to judge: 3."
    assert "no better than always answering “no”" in found.detail


def test_shrunken_answers_get_their_reason_and_others_none():
    line = table(ELEVEN, 2 * ELEVEN + 1)
    assert "Dropout shrinks its answers" in judged(line).detail
    assert "enlarges" not in judged(line, hidden=(4,), keep=0.5).detail
    assert "shrinks" not in judged(line, keep=1.0).detail


def test_a_handful_of_rare_examples_proves_nothing():
    tested = np.array([97, 3])
    never, twice = (ByClass(np.array([0, missed]), tested) for missed in (3, 1))
    assert twice.balanced_error == pytest.approx(1 / 6)
    assert not twice.clearly_beats(never)
    assert ByClass(np.array([0, 10]), 10 * tested).clearly_beats(ByClass(np.array([0, 30]), 10 * tested))


@pytest.mark.parametrize(("yes", "unbalanced"), [(25, True), (26, False)])
def test_classes_are_unbalanced_from_three_to_one(yes, unbalanced):
    x = np.arange(100.0)
    assert is_unbalanced(table(x, x < yes).dataset(Settings(dataset="upload"))) == unbalanced


def test_uploads_alone_get_the_steadier_defaults():
    assert Settings(dataset="upload").pick(("mask_per", "schedule")) == {
        "mask_per": "example",
        "schedule": "cosine",
    }
    assert (Settings(dataset="penguins").mask_per, Settings(dataset="penguins").schedule) == (
        "batch",
        "constant",
    )
