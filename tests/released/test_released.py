"""What a release stored opens whole. Each `format-N` folder was written by that release; see record.py."""

import json
import shutil
from pathlib import Path

import pytest

from dropout_lab.app.quotas import Limits
from dropout_lab.app.runs import replay
from dropout_lab.core.recipe import Recipe
from dropout_lab.core.settings import Settings
from dropout_lab.core.training.trainer import architecture
from tests.api.conftest import open_lab


@pytest.fixture(scope="module", params=sorted(Path(__file__).parent.glob("format-*")), ids=lambda at: at.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def record(release):
    return json.loads((release / "record.json").read_bytes())


@pytest.fixture(scope="module")
def lab(release, tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.copy(release / "dropout-lab.sqlite", folder)
    with open_lab(folder, classroom=True) as presenter:
        yield presenter


def assert_holds(now, then, path):
    """Answers may gain fields. A step is worked out again, so its numbers may round differently."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value, f"{path}.{name}")
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for pair in zip(now, then, strict=True):
            assert_holds(*pair, path)
    elif isinstance(then, float) and "/steps/" in path:
        assert now == pytest.approx(then, rel=1e-3, abs=1e-4), path
    else:
        assert now == then, path


def test_every_run_upload_and_experiment_answers_as_it_did(lab, record):
    assert len(record["answers"]) > 40
    for path, then in record["answers"].items():
        assert_holds(lab.ok("GET", f"/api/{path}"), then, path)


def test_the_presenter_and_a_runs_key_are_still_known(lab, record):
    stranger, run = lab.visitor(), f"/api/runs/{record['runs']['students']}"
    assert not stranger.ok("GET", run)["editable"]
    assert stranger.ok("GET", run, headers={"Authorization": f"Bearer {record['key']}"})["editable"]
    presenter = {"Authorization": f"Bearer {record['presenter']}"}
    assert record["runs"]["changed"] in stranger.get("/api/runs", headers=presenter).text


def test_a_paused_run_trains_on_from_where_it_stood(lab, record):
    path = f"runs/{record['runs']['students']}"
    fork = lab.ok("POST", f"/api/{path}/fork", 201)["id"]
    assert lab.wait(f"/api/runs/{fork}")["step"] == 600
    then = record["answers"][f"{path}/metrics"]["dropout"]["test_loss"]
    assert lab.ok("GET", f"/api/runs/{fork}/metrics")["dropout"]["test_loss"][: len(then)] == then


def test_an_experiment_that_was_under_way_finishes(lab, record):
    assert lab.wait(f"/api/experiments/{record['unfinished']}")["status"] == "finished"


def test_the_export_opens_with_its_upload(release, record, tmp_path):
    old = f"runs/{record['runs']['upload']}"
    parts = {path.removeprefix(old): then for path, then in record["answers"].items() if path.startswith(old)}
    described = parts.pop("")
    assert len(parts) == 4
    with open_lab(tmp_path) as lab:
        run = lab.ok("POST", "/api/runs/import", 201, content=(release / "upload.dropout").read_bytes())
        for name in ("step", "initial_settings", "changes"):
            assert_holds(run[name], described[name], name)
        for part, then in parts.items():
            assert_holds(lab.ok("GET", f"/api/runs/{run['id']}{part}"), then, part)


@pytest.mark.parametrize("longest_replay", [7, 124, 180, 249, 250, 333, 499, 500, 50_000])
@pytest.mark.parametrize(("quota", "released"), [(Limits().student, 500), (Limits().presenter, 250)])
def test_a_stored_runs_checkpoints_stay_on_its_grid(quota, released, longest_replay, monkeypatch):
    monkeypatch.setattr(replay, "REPLAY_STEPS", longest_replay)
    history = replay.History(None, "", Recipe(Settings()), architecture(Settings(), 2, 2), 0)
    assert min(released, longest_replay) % history.spacing(quota).every == 0
