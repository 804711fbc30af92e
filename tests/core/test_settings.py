"""Settings are declared once, have one set of defaults, and are honoured in a stack or refused."""

import pickle
from dataclasses import replace

import pytest

from dropout_lab.core.data import generated
from dropout_lab.core.presets import resolve
from dropout_lab.core.recipe import Change, Recipe
from dropout_lab.core.settings import SPECS, Settings
from dropout_lab.core.specs import SettingError, as_text
from dropout_lab.core.training.batches import Member
from dropout_lab.core.training.trainer import Trainer

BASE = Settings(dataset="blobs", hidden=(6, 5), optimizer="momentum", schedule="cosine", steps=30)


def another_value(name):
    spec, value = SPECS[name], getattr(BASE, name)
    if name == "rival":
        return {"keep": (0.8, 0.9), "l1": 0.00001, "max_norm": None}
    if spec.choices:
        return next(choice for choice in spec.choices if choice != value)
    if name in ("features", "edits"):
        return "x1,x1x2" if name == "features" else "A0.5,-1_3x"
    if name in ("dataset", "hidden"):
        return "moons" if name == "dataset" else (4, 4)
    return value + 1 if spec.whole else (value or 0.2) / 2


def trained(*recipes):
    trainer = Trainer([Member(recipe, generated.generate(recipe.settings)) for recipe in recipes])
    trainer.advance(20)
    return trainer.params.flat[-1].tobytes()


@pytest.mark.parametrize("name", [name for name in SPECS if name != "rival"])  # which is the twin's affair
def test_a_stack_honours_each_networks_setting_or_refuses(name):
    first, other = Recipe(BASE), Recipe(replace(BASE, **{name: another_value(name)}))
    if SPECS[name].shared or name == "classes":
        with pytest.raises(SettingError, match="side by side"):
            trained(first, other)
    else:
        assert trained(first, other) == trained(other) != trained(first)


def test_a_stack_refuses_a_later_change_that_its_networks_do_not_share():
    with pytest.raises(SettingError, match="learning_rate must be the same"):
        trained(Recipe(BASE), Recipe(BASE, (Change(9, {"learning_rate": 0.5}),)))


@pytest.mark.parametrize("dataset", ["moons", "spirals", "curve", "digits", "mnist", "0123456789abcdef"])
def test_there_is_one_set_of_defaults(dataset):
    assert Settings(dataset) == resolve({"dataset": dataset})
    assert (Settings(dataset).label_noise > 0) == (dataset == "moons")


@pytest.mark.parametrize("name", SPECS)
def test_a_value_is_read_back_from_its_text(name):
    for value in (getattr(BASE, name), another_value(name), *(SPECS[name].bounds or ())):
        value = (value,) if name == "hidden" and isinstance(value, int) else value
        assert SPECS[name].read(name, as_text(value)) == value


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("keep", ".8", 0.8),
        ("keep", "0,8", 0.8),
        ("keep", "80 %", 0.8),
        ("keep", "0.9,0.8", (0.9, 0.8)),
        ("keep", "0,9; 0,8", (0.9, 0.8)),
        ("keep", "1,1", (1, 1)),
        ("learning_rate", ".001", 0.001),
        ("learning_rate", "0,001", 0.001),
        ("learning_rate", "1e-3", 0.001),
        ("steps", "10,000", 10_000),
        ("steps", "10 000", 10_000),
        ("steps", "10.000", 10_000),
        ("steps", "1e4", 10_000),
        ("hidden", "20-20", (20, 20)),
        ("hidden", "20 x 20", (20, 20)),
        ("hidden", "[20, 20]", (20, 20)),
        ("hidden", "5, 1,024", (5, 1024)),
        ("hidden", "5,1,024", (5, 1024)),
        ("hidden", "1,024", (1024,)),
        ("hidden", "128,256", (128, 256)),
        ("hidden", "64,128, 256", (64, 128, 256)),
        ("samples", "all", None),
    ],
)
def test_numbers_are_read_as_people_type_them(name, text, value):
    assert SPECS[name].read(name, text) == value


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("keep", "1.5", "0.01 to 1"),
        ("keep", "nan", "0.01 to 1"),
        ("hidden", "20, x", "whole"),
        ("steps", "2.5", "whole"),
    ],
)
def test_text_that_cannot_be_meant_is_refused_for_its_true_reason(name, text, reason):
    with pytest.raises(SettingError, match=reason):
        SPECS[name].read(name, text)


def test_work_on_a_runs_changes_grows_with_their_number_and_no_faster(monkeypatch):
    changes = tuple(Change(step, {"learning_rate": step / 1e4}) for step in range(2, 102))
    sent = pickle.dumps(Recipe(BASE, changes))
    looks = []
    monkeypatch.setattr(Change, "__hash__", lambda change: looks.append(change) or change.step)
    Trainer.of_run(pickle.loads(sent), generated.generate(BASE)).advance(110)
    assert len(changes) <= len(looks) <= 10 * len(changes)
