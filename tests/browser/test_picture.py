"""The picture is what trained."""

import re
from itertools import pairwise

import numpy as np
from playwright.sync_api import expect

from tests.browser.lab import FINISHED, all_controls, at_step, crosses, dropped_by, run_id, trace

NOTE_STEPS_SHOWN_TOGETHER = """() => {
    const figures = [...document.querySelectorAll("#network, [data-panel=maps]")];
    window.shown = new Set();
    const note = () => shown.add(figures.map((figure) => figure.dataset.step).join(" "));
    new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["data-step"] });
    note();
}"""


def drawn_edges(page):
    """The neurons at the ends of each path, and how close any path comes to the middle of a cross."""
    paths = page.locator("#network").evaluate("(figure) => figure.layout.shapes.map((shape) => shape.path)")
    curves = np.array(re.findall(r"-?[\d.]+", "".join(paths)), float).reshape(-1, 4, 2)
    neurons, dropped = trace(page, "neurons"), trace(page, "dropped")
    centres = np.column_stack([neurons["x"], neurons["y"]])
    rim = np.column_stack([neurons["marker"]["size"], np.zeros(len(centres))]) / 2

    def neuron(point, rims):
        distances = np.linalg.norm(rims - point, axis=1)
        assert distances.min() < 0.2
        return neurons["ids"][distances.argmin()]

    t = np.linspace(0, 1, 60)[:, None]
    points = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ curves
    to_crosses = np.linalg.norm(points[:, :, None] - np.column_stack([dropped["x"], dropped["y"]]), axis=-1)
    ends = sorted((neuron(curve[0], centres + rim), neuron(curve[3], centres - rim)) for curve in curves)
    return ends, (to_crosses / dropped["marker"]["size"]).min()


def test_crosses_are_the_mask_and_no_edge_touches_one(visit, api):
    page = visit(f"{FINISHED}&input_keep=0.8")
    run = run_id(page)
    at_step(page, 300)
    page.evaluate(NOTE_STEPS_SHOWN_TOGETHER)
    for step in (300, 299, 298):
        at_step(page, step)
        assert crosses(page) == dropped_by(api, run, step) != set()
        expect(page.locator("#network .scatterlayer .trace").nth(1).locator(".point")).to_have_count(
            len(crosses(page))
        )
        edges, clearance = drawn_edges(page)
        graph = api.get(f"runs/{run}/graph", params={"step": step}).json()
        assert edges == sorted((edge["source"], edge["target"]) for edge in graph["edges"])
        assert clearance > 0.75  # a cross's arms reach 0.71 of its size
        page.keyboard.press("ArrowLeft")

    assert set(page.evaluate("[...shown]")) - {"297 297"} == {"300 300", "299 299", "298 298"}
    page.keyboard.press("t")
    expect(page.locator("[data-panel=network] h2").first).to_contain_text("Test time")
    assert crosses(page) == set()


def test_while_playing_each_picture_is_its_steps_mask_and_at_most_three_come_a_second(visit, api):
    page = visit("?steps=100000&seed=5")
    run = run_id(page)
    expect(page.locator("#network")).to_have_attribute("data-step", re.compile("[1-9]"))
    seen = page.locator("#network").evaluate("""(figure) => new Promise((resolve) => {
        const seen = [];
        new MutationObserver(() => {
            const step = Number(figure.dataset.step);
            const ids = figure.data.find((trace) => trace.name === "dropped").ids;
            if (step !== seen.at(-1)?.step) seen.push({ step, ids, time: performance.now() });
            if (seen.length === 5) resolve(seen);
        }).observe(figure, { attributeFilter: ["data-step"] });
    })""")
    api.patch(f"runs/{run}", json={"paused": True})
    assert all(set(each["ids"]) == dropped_by(api, run, each["step"]) for each in seen)
    assert np.mean([b["time"] - a["time"] for a, b in pairwise(seen[1:])]) > 300


def test_each_example_has_its_own_mask_also_in_a_layer_drawn_as_a_grid(visit, api):
    page = visit(f"{FINISHED}&mask_per=example&hidden=100,8")
    run = run_id(page)
    at_step(page, 300)
    assert crosses(page) == dropped_by(api, run, 300)
    all_controls(page)
    page.locator("[data-panel=network] [name=example]").fill("7")
    expect(page.locator("[data-panel=network] h2").first).to_contain_text("example 7")
    assert crosses(page) == dropped_by(api, run, 300, 7) != dropped_by(api, run, 300)


def test_pointing_at_a_neuron_gives_its_value_and_its_map(visit, api):
    page = visit(FINISHED)
    at_step(page, 300)
    step = api.get(f"runs/{run_id(page)}/steps/300").json()
    values = np.maximum(0, np.array(step["inputs"][0]) @ step["weights"][0] + step["biases"][0])
    unit = int((values * step["masks"][1][0]).argmax())
    neurons = trace(page, "neurons")
    at = neurons["ids"].index(f"1:{unit}")
    page.locator("#network").hover(position={"x": neurons["x"][at], "y": neurons["y"][at]})
    expect(page.locator(".tip .caption")).to_contain_text("Where it responds")
    value, sent = map(float, re.findall(r"\d+\.?\d*", page.locator(".tip .value").inner_text()))
    np.testing.assert_allclose([value, sent], [values[unit], values[unit] / 0.7], atol=0.001)


def test_a_map_is_coloured_as_the_network_decides(visit, api):
    page = visit(FINISHED)
    at_step(page, 300)
    run = run_id(page)
    step = api.get(f"runs/{run}/steps/300").json()
    (left, right), (bottom, top) = api.get(f"runs/{run}/data").json()["extent"]
    places = np.random.default_rng(0).random((200, 2))
    h = places * [right - left, top - bottom] + [left, bottom]
    for weights, biases in zip(step["weights"], step["biases"], strict=True):
        z = h @ weights + biases
        h = np.maximum(z, 0)
    page.keyboard.press("ArrowLeft")  # the weights that step 300 found are those after step 299
    at_step(page, 299)
    redness = page.locator("[data-panel=maps] [data-network=dropout] canvas").evaluate(
        """(canvas, places) => places.map(([x, y]) => {
            const [left, top] = [x * canvas.width, (1 - y) * canvas.height];
            const [r, , b] = canvas.getContext("2d").getImageData(left, top, 1, 1).data;
            return r - b;
        })""",
        places.tolist(),
    )
    margin = z[:, 1] - z[:, 0]
    clear = np.abs(margin) > 0.2
    assert clear.sum() > 100
    assert (np.sign(redness) == np.sign(margin))[clear].all()
