"""Runs, tables and experiments as a notebook uses them."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import dropout_lab
from dropout_lab.app.library import work
from dropout_lab.core.training import optimizers
from tests.library import faulty, right, subtly_faulty

RANDOM = np.random.default_rng(0)
HOUSES = pd.DataFrame({"area": RANDOM.uniform(40, 200, 200), "town": RANDOM.choice(["A", "B", "<C>"], 200)})
HOUSES["price"] = 3000 * HOUSES.area + 90_000 * (HOUSES.town == "B") + 1e6
POINTS = RANDOM.normal(500, 50, (200, 3))

PLAIN_SCRIPT = """
import os, signal, sys, threading
def state():
    handlers = [signal.getsignal(each) for each in signal.valid_signals()]
    return dict(os.environ), handlers, threading.enumerate(), os.listdir()
before = state()
import dropout_lab
assert "numpy" not in sys.modules
import sqlite3, subprocess
sqlite3.connect = subprocess.Popen.__init__ = None
print(dropout_lab.train("tiny"), dropout_lab.experiment("keep", "tiny", seeds=1).conclusion)
assert state() == before
assert not {"fastapi", "uvicorn", "plotly"} & sys.modules.keys()
"""


@pytest.fixture
def interrupt(monkeypatch):
    """`interrupt(250)` presses Ctrl-C once, in the middle of the 250th update from now."""
    monkeypatch.setattr(work, "_interrupted_at", -np.inf)
    adam = optimizers.OPTIMIZERS["adam"]

    def after(updates):
        left = iter(range(updates - 1, -(10**9), -1))

        def rule(*arguments):
            adam.rule(*arguments)
            if not next(left):
                raise KeyboardInterrupt

        monkeypatch.setitem(optimizers.OPTIMIZERS, "adam", adam._replace(rule=rule))

    return after


def test_a_plain_script_needs_no_guard_and_is_left_as_it_was(tmp_path):
    (tmp_path / "script.py").write_text(PLAIN_SCRIPT, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert printed.startswith("Step 200 of 200, finished.")


def test_settings_may_be_numpy_values_and_repeat_a_run():
    run = dropout_lab.train(keep=np.float64(0.8), hidden=np.array([4, 4]), seed=np.int64(3), steps=30)
    assert run.resume(60).step == 60
    assert dropout_lab.train(**run.settings).metrics == run.metrics


def test_an_interrupted_run_keeps_what_was_done_and_goes_on_to_the_same_numbers(interrupt, capsys):
    whole = dropout_lab.train(steps=700)
    interrupt(600)
    run = dropout_lab.train(steps=700)
    assert (run.status, run.step, run.metrics["step"][-1] <= 500) == ("paused", 500, True)
    assert run.scores() == whole.scores(500)
    assert "interrupted" in capsys.readouterr().err
    assert run.resume().metrics == whole.metrics


def test_a_second_interrupt_stops_a_loop(interrupt):
    interrupt(5)
    assert dropout_lab.train().step == 0
    interrupt(5)
    with pytest.raises(KeyboardInterrupt):
        dropout_lab.train()


def test_an_interrupted_experiment_concludes_nothing_until_it_is_resumed(interrupt):
    asked = {"seeds": 3, "values": np.array([0.5, 1]), "steps": 100}
    whole = dropout_lab.experiment("keep", **asked)
    interrupt(250)
    result = dropout_lab.experiment("keep", **asked)
    assert not result.finished
    assert [row["seeds"] for row in result.table] == [2, 2]
    assert "no conclusion" in result.figure.layout.title.text
    assert (result.resume().table, result.conclusion) == (whole.table, whole.conclusion)


def test_long_work_shows_a_bar(monkeypatch, capsys):
    monkeypatch.setattr(work, "QUIET_SECONDS", 0)
    dropout_lab.train("tiny", progress=False)
    assert not capsys.readouterr().err
    dropout_lab.train("tiny")
    assert "Training 100%" in capsys.readouterr().err


def test_a_diverged_run_keeps_its_good_steps(tmp_path):
    run = dropout_lab.train(optimizer="sgd", learning_rate=1000)
    again = dropout_lab.load(run.save(tmp_path / "run"))
    assert (again.status, again.step, again.verdict()["headline"]) == ("diverged", run.step, "No result.")


def test_predictions_are_in_the_users_units_whatever_form_the_rows_have(tmp_path, capsys):
    run = dropout_lab.train(data=HOUSES, keep=1, steps=500)
    assert "predict “price” is a guess" in capsys.readouterr().err
    prices = run.predict(HOUSES)
    assert np.abs(prices - HOUSES.price).mean() < 10_000
    forms = HOUSES[["town", "area"]], HOUSES[["area", "town"]].to_numpy(), HOUSES.to_dict("list")
    forms += (HOUSES.to_dict("records"),)
    assert all(np.array_equal(run.predict(form), prices) for form in forms)
    for one in (HOUSES.iloc[0], dict(HOUSES.iloc[0]), list(HOUSES.iloc[0])[:2]):
        assert run.predict(one) == pytest.approx(prices[:1])
    run.save(tmp_path / "houses")
    assert np.array_equal(dropout_lab.load(tmp_path / "houses").predict(HOUSES), prices)
    assert run.predict([]).shape == (0,)
    assert np.isfinite(run.predict({"area": [None, np.nan], "town": ["A", pd.NA]})).all()


@pytest.mark.parametrize("names", [(3, 7), (False, True), ("no", "yes"), (0.5, 1.5)])
def test_classes_come_back_as_they_were_given(names):
    x = np.column_stack([POINTS, np.zeros(200)])  # a constant column is left out
    y = np.array(names)[(POINTS[:, 0] > 500).astype(int)]
    run = dropout_lab.train(data=(x, y), steps=300)
    assert run.classes == list(names)
    assert np.mean(run.predict(x) == y) > 0.9
    assert run.probabilities(x).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "settings", [{}, {"features": "x1x1,x2"}, {"preset": "sensors"}, {"preset": "digits"}]
)
def test_predictions_on_built_in_data_give_the_test_error(settings):
    run = dropout_lab.train(**settings, steps=60)
    data = run._training.data
    x = dropout_lab.train(steps=1)._training.data.test_x if "features" in settings else data.test_x
    wrong = run.predict(x, network="twin", step=40) != np.array(run.classes)[data.test_y]
    assert wrong.mean() == run.scores(40)["twin"]["test_error"]


def test_built_in_datas_columns_are_found_by_name():
    run, point = dropout_lab.train(steps=20), {"x2": 1.0, "x1": -1.0}
    frame = pd.DataFrame([point])
    for form in (point, [point], frame, frame.iloc[0], {"x₂": [1], "x₁": [-1]}, pd.DataFrame([[-1, 1]])):
        assert np.array_equal(run.probabilities(form), run.probabilities([-1, 1]))
    with pytest.raises(ValueError, match="x lacks “x1”"):
        run.predict({"x2": 1, "y": 1})


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda run: run.predict({"area": [50]}), "x lacks “town”"),
        (lambda run: run.predict([[50, "D"]]), "“town” must be “<C>”, “A” or “B”, and not “D”"),
        (lambda run: run.predict([["big", "A"]]), "“area” must be a number"),
        (lambda run: run.predict(POINTS), r"its shape is \(200, 3\)"),
        (lambda run: run.probabilities(HOUSES), "A regression has no"),
        (lambda run: run.mask(6), "from 1 to 5"),
        (lambda run: dropout_lab.train(data=HOUSES, target="prize"), "Did you mean “price”"),
        (lambda run: dropout_lab.train(data=(POINTS, [1, 2])), "same number of rows"),
        (lambda run: dropout_lab.train(data=HOUSES, dataset="moons"), "not both"),
        (lambda run: dropout_lab.train("digits", steps=1).predict(np.full((8, 8), 16)), "from 0 to 1"),
        (lambda run: run.predict("new.csv"), "Read a file first"),
        (lambda run: dropout_lab.train(HOUSES), "as data="),
        (lambda run: dropout_lab.train("houses.csv"), "as data="),
        (lambda run: dropout_lab.train(data="penguins"), 'dataset="penguins"'),
        (lambda run: dropout_lab.train(data=HOUSES, task="Regression"), "classes or regression"),
        (lambda run: dropout_lab.experiment("keep", values=0.5), "a list of numbers"),
        (lambda run: dropout_lab.load(__file__), "not a run exported"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(call, words):
    with pytest.raises(ValueError, match=words):
        call(dropout_lab.train(data=HOUSES, target="price", steps=5))


@pytest.mark.parametrize(
    "settings",
    [{"preset": name} for name in ("default", "curve", "digits", "penguins", "no_scaling")]
    + [{"method": "gaussian"}, {"method": "dropconnect", "activation": "maxout"}, {"data": HOUSES}],
)
def test_a_figure_shows_each_steps_own_mask(settings):
    run = dropout_lab.train(**settings, steps=9)
    figure = json.loads(run.plot([2, 9]).to_json())
    assert [each["label"] for each in figure["layout"]["sliders"][0]["steps"]] == ["2", "9"]
    for frame in figure["frames"]:
        layers = enumerate(run.mask(int(frame["name"]))["layers"])
        dropped = [f"{i}:{unit}" for i, each in layers for unit, on in enumerate(each["mask"][:32]) if not on]
        assert next(each["ids"] for each in frame["data"] if each.get("name") == "dropped") == dropped


def test_users_text_stays_text_in_a_figure():
    for columns in (["area"], ["area", "price"]):  # a table of counts, and a map
        drawn = str(dropout_lab.train(data=HOUSES, target="town", columns=columns, steps=5).plot().to_dict())
        assert ("&lt;C&gt;" in drawn, "<C>" in drawn) == (True, False)


def test_own_functions_train_the_first_network_and_leave_the_others_alone():
    own = right.ScaledUniformMask
    settings = {"preset": "default", "steps": 60, "keep": 0.7, "input_keep": 0.9}
    race = dropout_lab.train_with(own.forward, own.backward, **settings)
    run = dropout_lab.train(**settings, mask_per="example")
    assert (race.metrics["correct"], race.metrics["twin"]) == (run.metrics["dropout"], run.metrics["twin"])
    assert race.metrics["yours"] not in run.metrics.values()
    assert "is right" in race.plot().layout.title.text


def test_functions_that_change_nothing_train_the_twin():
    race = dropout_lab.train_with(lambda h, *_: (h, None), lambda gradient, _: gradient, steps=40)
    assert race.metrics["yours"] == race.metrics["twin"]
    assert "nothing is dropped" in " ".join(str(race).split())


def test_a_mistake_costs_what_it_does_in_the_lab():
    race = dropout_lab.train_with(
        faulty.KeepAsDropRate.forward, faulty.KeepAsDropRate.backward, "default", keep=0.95, steps=300
    )
    assert str(race).startswith("Your network does worse")
    race = dropout_lab.train_with(faulty.NeverScales.forward, faulty.NeverScales.backward)
    assert str(race).startswith("Test error hides the mistake, but test loss shows it.")


def test_functions_that_write_into_their_argument_spoil_no_data():
    before = dropout_lab.train("sensors", steps=20).metrics
    dropout_lab.train_with(
        lambda h, *_: (np.multiply(h, 0, out=h), None), lambda g, _: g, steps=1, input_keep=0.5
    )
    assert dropout_lab.train("sensors", steps=20).metrics == before


def test_functions_that_cannot_train_get_the_checks_report():
    broken = subtly_faulty.CallsRandOnGenerator
    with pytest.raises(ValueError, match="Your code raised an error"):
        dropout_lab.train_with(broken.forward, broken.backward)
