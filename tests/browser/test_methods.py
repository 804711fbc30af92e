"""Gaussian dropout and DropConnect on screen, held against the API."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import all_controls, at_step, button, crosses, run_id, trace

SMALL = "speed=null&steps=30&hidden=5,4&keep=0.7"


def test_gaussian_dropout_shows_each_neurons_multiplier_in_place_of_a_cross(visit, api):
    page = visit(f"?method=gaussian&{SMALL}")
    at_step(page, 30)
    gates = [
        gate for layer in api.get(f"runs/{run_id(page)}/mask").json()["layers"][1:] for gate in layer["gates"]
    ]
    printed = [text for text in trace(page, "labels")["text"] if text[0] == "×"]
    assert [float(text[1:].replace("−", "-")) for text in printed] == pytest.approx(gates, abs=0.051)
    assert (len(trace(page, "gates")["ids"]), crosses(page)) == (9, set())

    all_controls(page)
    expect(page.locator("[data-panel=strip] .range")).to_contain_text("Multipliers of steps 1 to 30")
    page.locator(".tabs [value=step]").click()
    expect(page.locator("[data-panel=step] .says b")).to_have_text("Every neuron draws a multiplier.")
    page.locator(".tabs [value=scaling]").click()
    expect(page.locator("[data-part=layers] .says b")).to_have_text("Gaussian dropout has nothing to scale.")
    page.locator(".tabs [value=mistake]").click()
    expect(page.locator("[data-panel=mistake] .rule")).to_contain_text("Gaussian dropout multiplies")
    page.locator("[data-panel=mistake] [value=no_scaling]").click()
    expect(page.locator("[data-panel=mistake] .refusal")).to_contain_text("no scaling to leave out")
    expect(page.locator("[data-panel=mistake] .own")).to_be_disabled()


def test_dropconnect_crosses_out_the_connections_that_the_step_dropped(visit, api):
    page = visit(f"?method=dropconnect&{SMALL}")
    at_step(page, 30)
    layers = api.get(f"runs/{run_id(page)}/mask").json()["layers"]
    coins = [coin for layer in layers for row in layer["weight_mask"] for coin in row]
    shapes = page.locator("#network").evaluate("(figure) => figure.layout.shapes")
    strokes = {
        name: sum(shape["path"].count("M") for shape in shapes if shape.get("name") == name)
        for name in ("edges", "dropped edges", "crosses")
    }
    dropped = coins.count(0)
    assert strokes == {"edges": sum(coins), "dropped edges": dropped, "crosses": 2 * dropped}
    assert not crosses(page)
    expect(page.locator("[data-panel=network] h2")).to_have_text(f"Step 30: {dropped} of 28 weights dropped")

    all_controls(page)
    page.locator(".tabs [value=step]").click()
    expect(page.locator("[data-panel=step] .says")).to_contain_text(f"Dropped: {dropped} of 28.")
    page.locator(".phases [value=forward]").click()
    expect(page.locator("[data-panel=step] .sums .dropped td")).to_contain_text("× 0 = 0")
    page.locator(".tabs [value=mistake]").click()
    expect(page.locator("[data-panel=mistake] .rule")).to_contain_text("DropConnect multiplies each weight")
    with page.expect_request(lambda request: request.method == "POST") as started:
        page.locator("[data-panel=mistake] .preset").click()
    assert started.value.post_data_json["method"] == "dropconnect"


def test_a_phone_prints_a_sample_of_the_multipliers_beside_their_neurons(visit, api):
    page = visit("?method=gaussian&speed=null&steps=2", size=(390, 844))
    at_step(page, 2)
    layers = api.get(f"runs/{run_id(page)}/mask").json()["layers"][1:]
    rows, labels = trace(page, "gates")["y"][:20], trace(page, "labels")
    printed = [(y, text) for y, text in zip(labels["y"], labels["text"], strict=True) if text[0] == "×"]
    units = sorted({rows.index(y) for y, _ in printed})
    assert 3 < len(units) < 20
    gates = [layer["gates"][unit] for layer in layers for unit in units]
    assert [float(text[1:].replace("−", "-")) for _, text in printed] == pytest.approx(gates, abs=0.051)


def test_the_masks_on_offer_count_dropconnects_weights(visit):
    page = visit("?method=dropconnect&mask_per=example&speed=null&steps=40")
    at_step(page, 40)
    button(page, "Download").click()  # 32 examples of 880 weights and 62 neurons: 33 steps make a million
    expect(page.locator("#downloads .numbers")).to_contain_text("Masks, steps 8 to 40")
