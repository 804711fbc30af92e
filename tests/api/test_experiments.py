"""Experiments over HTTP: results, files, ownership, limits and restarts."""

import csv
import io
import json
import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest

from dropout_lab.app.experiments import exports
from dropout_lab.app.experiments.figures import with_figure
from dropout_lab.app.experiments.manager import SUMMARY
from dropout_lab.app.quotas import Limits, Quota
from dropout_lab.core.experiments import catalog
from dropout_lab.core.experiments.results import Results

QUICK = {"name": "keep", "settings": {"hidden": [6, 6], "steps": 60}, "seeds": 3, "values": [0.6, 1]}
ENDLESS = {"name": "keep", "settings": {"steps": 100_000}, "seeds": 1}


def start(client, request=QUICK, **changes):
    return f"/api/experiments/{client.ok('POST', '/api/experiments', 201, json=request | changes)['id']}"


def finish(client, request=QUICK, **changes):
    found = client.wait(start(client, request, **changes))
    assert (found["status"], found["progress"], found["problem"]) == ("finished", 1, None)
    return found


@pytest.fixture(scope="module")
def finished(client):
    return finish(client)


def test_the_result_has_points_means_differences_and_a_figure_of_them(finished):
    result = finished["result"]
    dropout, plain = ([point["test_error"] for point in each["points"]] for each in result["conditions"])
    first = result["conditions"][0]
    assert first["low"] < first["mean"] == pytest.approx(sum(dropout) / 3)
    assert result["differences"][0]["mean"] == pytest.approx((sum(dropout) - sum(plain)) / 3)
    assert result["conclusion"][0].startswith("Compared with no dropout")
    seeds, means = result["figure"]["data"][:2]
    assert (seeds["y"], means["y"]) == (dropout, [first["mean"]])


def test_a_point_opens_as_a_run_with_the_same_numbers(client, finished):
    point = finished["result"]["conditions"][0]["points"][2]
    curves = client.ok("GET", f"{client.train(**point['settings'])}/metrics")
    assert curves["dropout"]["test_error"][-1] == pytest.approx(point["test_error"])
    assert curves["dropout"]["test_loss"][-1] == pytest.approx(point["test_loss"], rel=1e-5)
    query = dict(parse_qsl(urlsplit(point["link"]).query))
    assert query == {"seed": "2", "hidden": "6,6", "keep": "0.6", "steps": "60"}


def test_points_that_no_run_reproduces_say_why(client):
    conditions = finish(client, name="bagging", seeds=1, values=[2])["result"]["conditions"]
    bag = conditions[-1]["points"][0]
    assert (bag["settings"], bag["link"]) == (None, None)
    assert "a bag is several networks" in bag["no_run"]


def test_it_takes_a_runs_settings(client):
    run = client.start(hidden=[5], steps=40, keep=0.7, seed=9, paused=True).rsplit("/")[-1]
    conditions = finish(client, {"name": "maxout", "run": run, "seeds": 2})["result"]["conditions"]
    settings = conditions[2]["points"][1]["settings"]
    assert [settings[name] for name in ("hidden", "keep", "seed", "activation")] == [[5], 0.7, 10, "maxout"]


@pytest.mark.parametrize("dataset", ["digits", "penguins", "upload"])
def test_real_data_is_swept_up_to_all_that_it_has(client, dataset):
    if dataset == "upload":
        rows = "\n".join(f"{n % 7},{n * n % 11 / 3},{n % 7 + n / 100}" for n in range(100))
        dataset = client.post("/api/datasets", content=f"a,b,y\n{rows}").json()["id"]
    request = {"name": "data-size", "settings": {"dataset": dataset, "hidden": [4], "steps": 10}, "seeds": 1}
    most = finish(client, request)["result"]["conditions"][-1]["x"]
    assert (
        f"{most:,}"
        in client.ok("POST", "/api/experiments", 422, json=request | {"values": [most + 1]})["detail"]
    )


@pytest.mark.parametrize("name", ["keep", "choose"])
def test_a_rare_class_gets_balanced_error_and_its_name_stays_text(client, name):
    rows = "\n".join(f"{n % 50 / 7},{n * n % 11 / 3},{'yes' if n % 50 > 44 else '<i>no'}" for n in range(200))
    upload = client.post("/api/datasets", content=f"a,b,label\n{rows}", params={"name": "faults.csv"}).json()
    found = finish(client, name=name, settings={"dataset": upload["id"], "hidden": [6], "steps": 60})
    result, path = found["result"], f"/api/experiments/{found['id']}"
    assert (result["baseline"]["error"], result["baseline"]["balanced_error"]) == pytest.approx((0.1, 0.5))
    assert found["setup"] == result["setup"]
    assert result["setup"].startswith("faults.csv · ")
    assert "balanced error" in " ".join(result["conclusion"]).lower()
    assert any(shape.get("name", "").startswith("baseline") for shape in result["figure"]["layout"]["shapes"])
    first = next(csv.DictReader(io.StringIO(client.get(f"{path}/csv").text)))
    assert float(first["balanced_error"]) == result["conditions"][0]["points"][0]["balanced_error"]
    report = client.get(f"{path}/report").text
    assert "&lt;i&gt;no" in report
    assert "<i>no" not in report


def test_a_result_stored_without_the_newer_fields_still_downloads(finished):
    def older(value):
        if isinstance(value, list):
            return list(map(older, value))
        if not isinstance(value, dict):
            return value
        newer = ("baseline", "advice", "judged_by") if "question" in value else ("balanced_error",)
        return {name: older(each) for name, each in value.items() if name not in newer}

    summary = SUMMARY.validate_json(json.dumps(older(finished["result"])))
    assert summary.baseline is None
    assert exports.table(summary).startswith(
        b"condition,series,x,seed,test_error,train_error,test_loss,stopped_at,diverged\r\n"
    )
    assert summary.conclusion[0] in exports.report(summary).decode()


def test_numbers_are_read_as_typed(client):
    body = {"name": "width", "values": "5, 1,024", "seeds": " 3"}
    preview = client.ok("POST", "/api/experiments/preview", json=body)
    assert (preview["values"], preview["seeds"]) == ([5, 1024], 3)


def test_the_papers_levels_both_have_max_norm():
    plan = catalog.plan("paper", catalog.find("paper").resolve({}), (784, 10), 60_000)
    levels = with_figure(Results(plan)).figure["layout"]["shapes"]
    assert {each["legendgroup"]: each["y0"] for each in levels} == {"dropout": 0.0106, "no dropout": 0.0135}


@pytest.mark.parametrize(
    ("given", "examples", "flags"),
    [
        ({}, 10_000, ""),
        ({"steps": 36_000}, 60_000, "--steps 36000 "),
        ({"samples": None}, 60_000, "--samples null "),
        ({"samples": 10_000, "steps": 36_000}, 10_000, "--samples 10000 --steps 36000 "),
        ({"dataset": "fashion"}, 60_000, "--dataset fashion "),
    ],
)
def test_the_short_paper_trains_on_a_part_of_mnist_and_says_so(given, examples, flags):
    plan = catalog.plan("paper", catalog.find("paper").resolve(given), (784, 10), 60_000)
    result = with_figure(Results(plan))
    assert (plan.examples, result.command) == (examples, f"dropout-lab experiment paper {flags}--seeds 1")
    assert ("10,000 images, where the paper uses all 60,000" in result.notes[-1]) == (examples == 10_000)


def test_diverged_networks_are_named_and_give_no_nan(client):
    found = finish(client, settings={"optimizer": "sgd", "learning_rate": 1000, "l2": 1, "steps": 40})
    assert all(point["diverged"] for each in found["result"]["conditions"] for point in each["points"])
    assert "6 of 6 networks diverged" in found["result"]["conclusion"][-1]
    assert "nan" not in client.get(f"/api/experiments/{found['id']}/csv").text.lower()


def test_the_files_hold_the_result(client, finished):
    path, result = f"/api/experiments/{finished['id']}", finished["result"]
    rows = csv.DictReader(io.StringIO(client.get(f"{path}/csv").text))
    assert [(row["condition"], int(row["seed"]), float(row["test_error"])) for row in rows] == [
        (each["label"], point["seed"], point["test_error"])
        for each in result["conditions"]
        for point in each["points"]
    ]
    report = client.get(f"{path}/report").text
    assert result["conclusion"][0] in report
    assert "Plotly.newPlot" in report
    assert not re.search(r"<script[^>]*\ssrc=", report)


def test_cancel_stops_it_and_delete_removes_it(client):
    path = start(client, ENDLESS)
    client.wait(path, lambda found: found["progress"] > 0)
    cancelled = client.ok("POST", f"{path}/cancel")
    assert (cancelled["status"], cancelled["result"]["conclusion"]) == ("cancelled", [])
    finish(client)
    assert client.ok("GET", path) == cancelled
    assert cancelled["id"] in [each["id"] for each in client.ok("GET", "/api/experiments")]
    client.ok("DELETE", path, 204)
    client.ok("GET", path, 404)


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"name": "kep"}, 422, "name must be one of keep"),
        ({"name": "keep", "sedes": 3}, 422, "sedes"),
        ({"name": "keep", "settings": {"dropout": 0.5}}, 422, "use keep"),
        ({"name": "keep", "settings": {"preset": ["tiny"]}}, 422, "preset must be one of"),
        ({"name": "keep", "settings": {}, "run": "current"}, 422, "not both"),
        ({"name": "keep", "run": "gone"}, 404, "no such run"),
        ({"name": "keep", "values": [True]}, 422, "values"),
        ({"name": "paper"}, 422, "--mnist-dir"),
        ({"name": "keep", "settings": {"steps": 10_000_000}}, 413, "the limit is 3,600"),
        ({"name": "bagging", "seeds": 50, "values": [50]}, 413, "2,600 networks; the limit is 1,000"),
        ({"name": "width", "values": [2048]}, 413, "the limit is 5,000,000"),
    ],
)
def test_refusals_name_the_cause(client, body, status, words):
    assert words in client.ok("POST", "/api/experiments", status, json=body)["detail"]


def test_a_preview_starts_nothing(client):
    before = client.ok("GET", "/api/experiments")
    preview = client.ok("POST", "/api/experiments/preview", json={"name": "keep"})
    assert (preview["networks"], preview["seeds"], preview["refusal"]) == (45, 5, None)
    assert client.ok("GET", "/api/experiments") == before


def test_a_student_reads_by_link_but_lists_and_changes_only_their_own(presenter, student):
    other, path = presenter.visitor(), start(student)
    assert other.ok("GET", "/api/experiments") == []
    assert (student.ok("GET", path)["editable"], other.ok("GET", path)["editable"]) == (True, False)
    other.ok("POST", f"{path}/cancel", 403)
    other.ok("DELETE", path, 403)
    presenter.ok("DELETE", path, 204)
    too_long = ENDLESS | {"seeds": 10}
    assert "limit is 60" in student.ok("POST", "/api/experiments", 413, json=too_long)["detail"]


def test_an_example_is_trained_once_and_belongs_to_nobody(presenter, student):
    first, second = (each.ok("POST", "/api/experiments/examples/maxout") for each in (student, presenter))
    assert (first["id"], first["created"]) == (second["id"], second["created"])
    assert student.ok("GET", "/api/experiments") == []
    presenter.ok("DELETE", f"/api/experiments/{first['id']}", 403)
    student.ok("POST", "/api/experiments/examples/paper", 422)
    assert (
        "clearly lower with dropout"
        in student.wait(f"/api/experiments/{first['id']}")["result"]["conclusion"][0]
    )


def test_limits_hold_for_each_student_and_for_the_class(new_lab):
    limits = replace(Limits(), student=Quota(experiments=2), class_running_experiments=1)
    presenter = new_lab(classroom=True, limits=limits)
    one, two = presenter.visitor(), presenter.visitor()
    path = start(one, ENDLESS)
    assert "under way is 1" in one.ok("POST", "/api/experiments", 429, json=QUICK)["detail"]
    assert "class" in two.ok("POST", "/api/experiments", 429, json=QUICK)["detail"]
    start(presenter)
    one.ok("POST", f"{path}/cancel")
    one.ok("POST", f"{start(one, ENDLESS)}/cancel")
    assert "stored experiments is 2" in one.ok("POST", "/api/experiments", 429, json=QUICK)["detail"]


def test_results_outlive_the_server_and_unfinished_work_is_taken_up_again(new_lab):
    before = new_lab()
    done, unfinished = finish(before), start(before, settings={"steps": 1500})
    before.__exit__(None, None, None)
    after = new_lab()
    assert after.ok("GET", f"/api/experiments/{done['id']}") == done
    assert after.wait(unfinished)["status"] == "finished"
