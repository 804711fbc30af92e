"""Files that come out of a run, and runs that come in from a file."""

import csv
import io
import json
import zipfile

import numpy as np
import pytest

TABLE = "width,colour,kind\n" + "".join(f"{i * 7 % 23},{'rgb'[i % 3]},{'ab'[i % 2]}\n" for i in range(40))


def rows(answer):
    return list(csv.DictReader(io.StringIO(answer.raise_for_status().text)))


def arrays(answer):
    with np.load(io.BytesIO(answer.raise_for_status().content)) as file:
        return dict(file)


@pytest.fixture(scope="module")
def run(client):
    return client.train(steps=300, name="Monday", changes=[{"step": 12, "keep": 0.8}])


@pytest.mark.parametrize("mask_per", ["batch", "example"])
def test_masks_are_the_same_in_every_format(client, mask_per):
    run = client.train(steps=20, mask_per=mask_per, batch_size=3, changes=[{"step": 12, "keep": 0.8}])
    path, example = f"{run}/masks?first=10&last=13", 2 if mask_per == "example" else 0
    one_by_one = [
        client.ok("GET", f"{run}/mask?step={n}&example=2")["layers"][2]["mask"] for n in range(10, 14)
    ]
    as_json, as_npz = client.ok("GET", path), arrays(client.get(f"{path}&format=npz"))
    assert as_json["step"] == as_npz["step"].tolist() == [10, 11, 12, 13]
    assert as_json["layers"][2]["keep"] == as_npz["keep"][:, 2].tolist() == [0.5, 0.5, 0.8, 0.8]
    assert as_json["layers"][2]["mask"] == as_npz["hidden_2"].tolist()
    assert as_npz["hidden_2"].reshape(4, -1, 20)[:, example].tolist() == one_by_one
    chosen = [row for row in rows(client.get(f"{path}&format=csv")) if row["example"] == str(example)]
    assert [[int(row[f"hidden_2:{unit}"]) for unit in range(20)] for row in chosen] == one_by_one


def test_the_curves_as_csv_are_the_curves(client, run):
    curves, table = client.ok("GET", f"{run}/metrics"), rows(client.get(f"{run}/metrics?format=csv"))
    assert [int(row["step"]) for row in table] == curves["step"]
    assert [float(row["twin_test_loss"]) for row in table] == curves["twin"]["test_loss"]


def test_the_weights_after_a_step_are_those_the_next_one_finds(client, run):
    saved, following = arrays(client.get(f"{run}/weights?step=99")), client.ok("GET", f"{run}/steps/100")
    np.testing.assert_array_equal(saved["dropout_weights_2"], np.float32(following["weights"][2]))
    np.testing.assert_array_equal(saved["dropout_biases_3"], np.float32(following["biases"][3]))
    assert not np.array_equal(saved["dropout_weights_2"], saved["twin_weights_2"])


def move(run, source, target):
    file = source.get(f"{run}/export").raise_for_status().content
    return f"/api/runs/{target.ok('POST', '/api/runs/import', 201, content=file)['id']}"


def test_an_export_opens_on_another_server_and_goes_on(client, run, presenter):
    copy = move(run, client, presenter)
    assert presenter.ok("GET", copy)["name"] == "Monday"
    for part in ("metrics", "masks", "steps/100", "steps/300"):
        assert presenter.ok("GET", f"{copy}/{part}") == client.ok("GET", f"{run}/{part}")
    presenter.ok("PATCH", copy, json={"steps": 320, "paused": False})
    assert presenter.wait(copy)["step"] == 320


def test_a_run_exported_before_its_first_step_trains_the_same(client, student):
    copy = move(client.start(steps=10, paused=True), client, student)
    student.ok("PATCH", copy, json={"paused": False})
    student.wait(copy)
    assert student.ok("GET", f"{copy}/metrics") == client.ok("GET", f"{client.train(steps=10)}/metrics")


def test_an_export_carries_its_upload(client, student):
    run = client.train(dataset=client.ok("POST", "/api/datasets", 201, content=TABLE)["id"], steps=10)
    for _ in range(2):
        assert student.ok("GET", f"{move(run, client, student)}/steps/10") == client.ok(
            "GET", f"{run}/steps/10"
        )
    assert len(student.ok("GET", "/api/datasets")["uploads"]) == 1


def rewritten(content, members=(), **about):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        contents = {name: old.read(name) for name in old.namelist()} | dict(members)
        contents["run.json"] = json.dumps(json.loads(contents["run.json"]) | about)
        for name, member in contents.items():
            new.writestr(name, member)
    return file.getvalue()


@pytest.mark.parametrize(
    ("spoil", "status", "hint"),
    [
        (lambda file: b"", 422, "not a run"),
        (lambda file: file[: len(file) // 2], 422, "damaged"),
        (lambda file: rewritten(file, format=2), 422, "newer"),
        (lambda file: rewritten(file, step=299), 422, "damaged"),
        (lambda file: rewritten(file, points=[1]), 422, "damaged"),
        (lambda file: rewritten(file, name=7), 422, "name"),
        (lambda file: rewritten(file, changes=[{"step": 1, "keep": 2}]), 422, "keep"),
        (lambda file: rewritten(file, {"checkpoints/300": b"short"}), 422, "damaged"),
        (lambda file: rewritten(file, {"checkpoints/300": b"\xff" * 30_144}), 422, "damaged"),
        (lambda file: rewritten(file, {"curves": bytes(41_000_000)}), 413, "unpacks"),
        (lambda file: bytes(10_000_001), 413, "10 MB"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(client, run, student, spoil, status, hint):
    file = spoil(client.get(f"{run}/export").content)
    assert hint in student.ok("POST", "/api/runs/import", status, content=file)["detail"]
    assert student.ok("GET", "/api/runs") == []
