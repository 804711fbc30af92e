"""A rival and dropout's relatives, through the API."""

import csv
import io

import numpy as np
import pytest

SMALL = {"hidden": [4, 3], "keep": 0.7, "batch_size": 3, "steps": 12}
NAMES = ["input", "hidden_1", "hidden_2"]


def redone(step):
    """The loss, from what `steps/{n}` gives."""
    h = np.array(step["inputs"])
    for i, (weights, biases) in enumerate(zip(step["weights"], step["biases"], strict=True)):
        used = np.multiply(weights, step["weight_gates"][i] if step["weight_gates"] else 1)
        z = ((h * step["gates"][i])[:, None] @ used)[:, 0] + biases
        h = np.maximum(z, 0)
    return np.mean(np.log(np.exp(z).sum(axis=1)) - z[range(len(z)), step["targets"]])


@pytest.mark.parametrize("mask_per", ["batch", "example"])
@pytest.mark.parametrize(("method", "field"), [("gaussian", "gates"), ("dropconnect", "weight_mask")])
def test_every_route_gives_the_noise_that_trained(client, method, field, mask_per):
    run = client.train(method=method, mask_per=mask_per, changes=[{"step": 5, "keep": 0.6}], **SMALL)
    step, row = client.ok("GET", f"{run}/steps/6"), 2 * (mask_per == "example")
    curves = client.ok("GET", f"{run}/metrics")
    assert redone(step) == pytest.approx(curves["dropout"]["batch_loss"][curves["step"].index(6)], rel=1e-5)
    assert all(
        np.shape(a) == np.shape(b) and np.all(b) for a, b in zip(step["gates"], step["masks"], strict=True)
    )
    used = [np.array(each[row]) for each in step["weight_gates"] or step["gates"]]
    used = [each > 0 if method == "dropconnect" else each for each in used]

    one = client.ok("GET", f"{run}/mask?step=6&example={row}")["layers"]
    many = client.ok("GET", f"{run}/masks?first=4&last=6")["layers"]
    saved = np.load(io.BytesIO(client.get(f"{run}/masks?first=4&last=6&format=npz").content))
    table = [*csv.DictReader(io.StringIO(client.get(f"{run}/masks?first=4&last=6&format=csv").text))][-1]
    for i, name in enumerate(NAMES):
        last = (-1, row) if mask_per == "example" else -1
        cells = [float(cell) for column, cell in table.items() if column.startswith(f"{name}_{field}:")]
        for found in (one[i][field], np.array(many[i][field])[last], saved[f"{name}_{field}"][last], cells):
            np.testing.assert_allclose(np.ravel(found), used[i].ravel(), rtol=1e-6)

    noise = client.ok("GET", f"{run}/view?step=6&example={row}")["picture"]["noise"]
    edges = client.ok("GET", f"{run}/graph?step=6&example={row}")["edges"]
    if method == "gaussian":
        assert noise["gates"][1] == pytest.approx(used[1], abs=1e-3)
        assert len(edges) == 2 * 4 + 4 * 3 + 3 * 2
    else:
        assert noise["connections"][1] == "".join(str(int(each)) for each in used[1].ravel())
        assert len(edges) == sum(kept for kept, _ in noise["kept"]) == sum(each.sum() for each in used)


def test_dropouts_gates_are_its_masks_over_keep(client):
    step = client.ok("GET", f"{client.train(**SMALL)}/steps/3")
    np.testing.assert_allclose(step["gates"][1], np.divide(step["masks"][1], 0.7), rtol=1e-6)
    assert redone(step) == pytest.approx(step["loss"], rel=1e-5)


def test_a_rival_and_a_method_travel_in_addresses_forks_and_exports(client):
    rival = {"method": "dropconnect", "keep": [0.9, 0.6], "l1": 0.001}
    run = client.train(method="gaussian", rival=rival, **SMALL)
    about, curves = client.ok("GET", run), client.ok("GET", f"{run}/metrics")
    assert about["settings"]["rival"] == rival
    assert about["names"]["twin"]["short"] == "DropConnect at keep 0.9/0.6 + L1 0.001"
    assert client.ok("GET", f"{client.train(**SMALL | rival)}/metrics")["dropout"] == curves["twin"]
    exported = client.get(f"{run}/export").content
    copies = [
        client.train(**client.ok("GET", f"/api/settings?{about['query']}")),
        f"/api/runs/{client.ok('POST', f'{run}/fork', 201, json={'step': 4, 'speed': None})['id']}",
        f"/api/runs/{client.ok('POST', '/api/runs/import', 201, content=exported)['id']}",
    ]
    for copy in copies:
        assert client.wait(copy)["names"] == about["names"]
        assert client.ok("GET", f"{copy}/metrics") == curves
        assert client.ok("GET", f"{copy}/steps/7") == client.ok("GET", f"{run}/steps/7")


@pytest.mark.parametrize(
    ("body", "field", "reason"),
    [
        ({"rival": {"optimizer": "sgd"}}, "rival", "one stack"),
        ({"rival": {"l2": -1}}, "rival", "l2 must be a number from 0 to 1"),
        ({"method": "dropconnect", "mask_per": "example", "hidden": [300, 300]}, "mask_per", "must be batch"),
    ],
)
def test_what_cannot_train_is_refused_before_it_starts(client, body, field, reason):
    refusal = client.ok("POST", "/api/runs", 422, json=body)
    assert (refusal["field"], reason in refusal["detail"]) == (field, True)


@pytest.mark.parametrize("method", ["gaussian", "dropconnect"])
def test_break_it_offers_just_the_mistakes_that_a_method_can_make(client, method):
    for mistake in client.ok("GET", f"/api/mistakes?method={method}"):
        made = client.post("/api/runs", json={"method": method, "mistake": mistake["name"], "paused": True})
        assert made.status_code == (422 if mistake["refusal"] else 201)
        example = client.ok("POST", "/api/runs", 201, json=mistake["example"] | {"paused": True})["settings"]
        assert example["mistake"] == mistake["name"]
        assert example["method"] == ("bernoulli" if mistake["refusal"] else method)


def test_dropconnects_example_shows_what_masks_at_test_time_cost(client):
    """On dropout's own preset it does not: one mask on the weights is nearly as good as none."""
    mistakes = {each["name"]: each for each in client.ok("GET", "/api/mistakes?method=dropconnect")}
    run = client.train(**mistakes["dropout_at_test"]["example"])
    assert client.ok("GET", f"{run}/verdict")["test_error"] == "higher"
