"""What happens at each limit, on a server whose limits are tiny."""

import io
import time
import zipfile
from contextlib import ExitStack
from dataclasses import replace

import pytest

from dropout_lab.app.quotas import Limits, Quota
from dropout_lab.app.runs import replay
from tests.api.conftest import open_lab
from tests.api.test_classroom import TABLE

PRESENTER = replace(Limits().presenter, runs=3, checkpoint_bytes=0)
TINY = Limits(
    Quota(runs=2, upload_bytes=1000),
    PRESENTER,
    class_runs=5,
    class_training_runs=2,
    large_runs=1,
    viewers=3,
    viewers_each=2,
    class_uploads=2,
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("limits"), classroom=True, limits=TINY) as presenter:
        yield presenter


@pytest.fixture
def lab(server):
    """With no run but the current one."""
    for run in server.services.runs:
        if run is not server.services.runs.current:
            server.ok("DELETE", f"/api/runs/{run.id}", 204)
    return server


def let_idle(lab):
    for run in lab.services.runs:
        run.touched -= 3600


def ids(client):
    return [f"/api/runs/{run['id']}" for run in client.ok("GET", "/api/runs")]


@pytest.mark.parametrize(
    ("settings", "field", "limit"),
    [
        ({"hidden": [300, 300]}, "hidden", "50,000"),
        ({"steps": 100_001}, "steps", "100,000"),
        ({"changes": [{"step": 5, "steps": 100_001}]}, "steps", "100,000"),
        ({"hidden": [200, 200], "batch_size": 1024}, "batch_size", "97"),
    ],
)
def test_a_students_run_has_a_size_limit(student, settings, field, limit):
    refusal = student.ok("POST", "/api/runs", 413, json=settings)
    assert refusal["field"] == field
    assert limit in refusal["detail"]


def test_a_student_cannot_get_round_the_size_limit(presenter, student):
    student.ok("PATCH", student.start(paused=True), 413, json={"steps": 100_001})
    student.ok("POST", f"{presenter.start(hidden=[300, 300], paused=True)}/fork", 413)


def test_too_many_masks_at_once_are_refused_with_the_number_that_fits(student):
    run = student.train(mask_per="example", batch_size=1024, steps=16)
    assert "at most 15 steps" in student.ok("GET", f"{run}/masks", 413)["detail"]
    student.get(f"{run}/masks?first=2&format=npz").raise_for_status()


def test_a_step_is_refused_by_the_numbers_that_it_holds(student):
    run = student.train(hidden=[600], batch_size=1024, steps=1)
    assert "1,241,972 numbers" in student.ok("GET", f"{run}/steps/1", 413)["detail"]


def test_a_students_idle_unnamed_run_makes_way_for_the_next(lab):
    student = lab.visitor()
    named, _ = student.start(paused=True, name="keep me"), student.start(paused=True)
    assert "You have 2 runs" in student.ok("POST", "/api/runs", 429)["detail"]
    let_idle(lab)
    newest = student.start(paused=True)
    assert ids(student) == [newest, named]
    with student.websocket_connect(f"{newest}/live") as socket:
        socket.receive_json()
        let_idle(lab)
        student.ok("POST", "/api/runs", 429)


def test_the_presenters_runs_are_never_evicted(lab):
    made = ids(lab)
    lab.ok("PATCH", made[0], json={"name": None})
    made += [lab.start(paused=True) for _ in range(2)]
    let_idle(lab)
    assert "3 unnamed runs" in lab.ok("POST", "/api/runs", 429)["detail"]
    made += [lab.start(paused=True, name=f"week {week}") for week in range(4)]
    assert ids(lab) == made[::-1]


def test_a_classmates_run_makes_way_only_when_it_is_a_day_old(lab):
    early = lab.visitor()
    kept = early.start(paused=True)
    for _ in range(4):
        lab.visitor().start(paused=True, name="mine")
    let_idle(lab)
    lab.visitor().ok("POST", "/api/runs", 429)
    assert ids(early) == [kept]
    for run in lab.services.runs:
        run.created -= 2 * 24 * 3600
    lab.visitor().start(paused=True)
    assert ids(early) == []


def test_a_loop_without_cookies_leaves_half_of_everything(lab):
    curl = lab.visitor()

    def statuses(path, times, **body):
        for _ in range(times):
            curl.cookies.clear()
            yield curl.post(path, **body).status_code

    assert list(statuses("/api/runs", 4, json={"paused": True})) == [201, 201, 201, 429]
    assert list(statuses("/api/runs/current/fork", 1)) == [429]
    assert list(statuses("/api/datasets", 2, content=TABLE)) == [201, 429]
    student = lab.visitor()
    student.start(paused=True)
    student.ok("POST", "/api/datasets", 201, content=TABLE)


def test_students_with_many_named_runs_leave_room_for_those_with_few(new_lab):
    lab = new_lab(classroom=True, limits=Limits(class_runs=8))
    keen = lab.visitor()
    for _ in range(6):
        keen.start(paused=True, name="mine")
    assert "presenter can make room" in keen.ok("POST", "/api/runs", 429)["detail"]
    lab.visitor().start(paused=True)


def test_a_full_class_is_told_so_and_the_presenter_goes_on(lab):
    training = [lab.visitor().start(speed=1) for _ in range(2)]
    assert "training" in lab.visitor().ok("POST", "/api/runs", 429)["detail"]
    student = lab.visitor()
    waiting = student.start(paused=True)
    student.ok("PATCH", waiting, 429, json={"paused": False})
    lab.ok("PATCH", training[0], json={"paused": True})
    student.ok("PATCH", waiting, json={"paused": False, "speed": 1})
    for _ in range(2):
        lab.visitor().start(paused=True)
    assert (
        "The class has 5 runs" in lab.visitor().ok("POST", "/api/runs", 429, json={"paused": True})["detail"]
    )
    lab.train(steps=1)


def test_a_class_past_its_disk_share_stores_nothing_more(lab, monkeypatch):
    monkeypatch.setattr(lab.services.store, "bytes_used", lambda: TINY.class_bytes + 1)
    assert "4,000 MB" in lab.visitor().ok("POST", "/api/runs", 429)["detail"]
    lab.start(paused=True)


def test_viewers_past_a_limit_are_turned_away_but_never_the_presenter(lab):
    path, greedy, curl = "/api/runs/current/live?include=mask", lab.visitor(), lab.visitor()
    curl.cookies.clear()
    with ExitStack() as stack:

        def is_let_in(client):
            return stack.enter_context(client.websocket_connect(path)).receive().get("code") != 4429

        assert [is_let_in(each) for each in (greedy, greedy, greedy, curl)] == [True, True, False, False]
        assert [is_let_in(lab.visitor()) for _ in range(2)] == [True, False]
        lab.visitor().ok("GET", "/api/runs/current/events", 429)
        assert is_let_in(lab)


def test_an_import_is_held_to_the_budget_of_checkpoints(lab):
    student = lab.visitor()
    exported = zipfile.ZipFile(io.BytesIO(lab.get(f"{lab.train(preset='tiny', steps=1200)}/export").content))
    with zipfile.ZipFile(padded := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        members = dict.fromkeys(
            (f"checkpoints/{n}" for n in range(1, 1200)), exported.read("checkpoints/1200")
        )
        for name, content in (members | {name: exported.read(name) for name in exported.namelist()}).items():
            file.writestr(name, content)
    run = student.ok("POST", "/api/runs/import", 201, content=padded.getvalue())["id"]
    stored = lab.services.store.read("SELECT step FROM checkpoints WHERE run = ? ORDER BY step", [run])
    assert [step for (step,) in stored] == [250, 500, 750, 1000, 1200]


def test_an_imports_data_is_held_to_the_budget_of_an_upload(lab, client):
    table = "x,y\n" + "".join(f"{n * 0.37},{n % 2}\n" for n in range(2000))
    run = client.train(dataset=client.ok("POST", "/api/datasets", 201, content=table)["id"], steps=1)
    refusal = lab.visitor().ok("POST", "/api/runs/import", 413, content=client.get(f"{run}/export").content)
    assert "an upload of yours" in refusal["detail"]


def test_checkpoints_are_thinned_and_every_step_can_still_be_had(lab, client):
    run, roomy = lab.train(preset="tiny", steps=3600), client.train(preset="tiny", steps=1999)
    stored = lab.services.store.read("SELECT step FROM checkpoints WHERE run = ?", [run.rpartition("/")[2]])
    assert sorted(step for (step,) in stored) == [1000, 2000, 3000, 3600]
    assert lab.ok("GET", f"{run}/steps/1999") == client.ok("GET", f"{roomy}/steps/1999")


def test_a_replay_past_the_limit_is_refused_with_the_nearest_checkpoint(lab, monkeypatch):
    run = lab.train(preset="tiny", steps=400)
    monkeypatch.setattr(replay, "REPLAY_STEPS", 100)
    assert "at step 250" in lab.ok("POST", f"{run}/fork", 413, json={"step": 374})["detail"]


def test_the_number_of_large_runs_is_limited(lab):
    large = {"hidden": [400, 400], "speed": 1}
    first = lab.start(**large, name="first")
    assert "large runs" in lab.ok("POST", "/api/runs", 429, json=large)["detail"]
    lab.ok("PATCH", first, json={"paused": True})
    lab.ok("DELETE", lab.start(**large), 204)


def test_an_unwatched_students_run_sleeps_until_it_is_asked_for(new_lab):
    lab = new_lab(classroom=True, limits=Limits(idle_seconds=0.1))
    student, runs = lab.visitor(), lab.services.runs
    presenters, students = lab.start(speed=50), student.start(speed=50)
    deadline = time.monotonic() + 30
    while any(run.is_students for run in runs.training.awake):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert presenters.rpartition("/")[2] in [run.id for run in runs.training.awake]
    asleep = student.ok("GET", students)
    assert (asleep["status"], asleep["real_speed"]) == ("running", 0)
    student.wait(students, lambda run: run["step"] > asleep["step"])
