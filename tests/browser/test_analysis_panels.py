"""The panels below the fold, used as a student would and checked against the API."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.looks import overflow, serious_findings

STEPS = 300
TABS = ("step", "scaling", "predict", "mistake", "ensemble", "ablation", "coadaptation")
SHOW_ALL = "tabs => tabs.forEach((tab) => Object.assign(tab, { hidden: false, style: 'flex: 0 0 24rem' }))"


class Lab:
    def __init__(self, page, api, run):
        self.page, self.api, self._run = page, api, run

    def get(self, path):
        return self.api.get(f"{self._run}/{path}").raise_for_status().json()

    def open(self, name):
        self.page.locator(f".tabs [value={name}]").click()
        panel = self.page.locator(f"[data-panel={name}]")
        expect(panel.locator(".summary" if name == "mistake" else ".says span").last).not_to_be_empty()
        return panel


@pytest.fixture
def lab(api, visit):
    """Opens the page of a finished run."""

    def open_lab(page=None, **settings):
        asked = {"hidden": [8, 6], "keep": 0.7, "steps": STEPS, "speed": None} | settings
        run = api.post("runs", json=asked).raise_for_status().json()["id"]
        api.get(f"runs/{run}/events", params={"include": "metrics"})  # which ends with the run
        return Lab(visit(f"?run={run}", reduced_motion="reduce", **page or {}), api, f"runs/{run}")

    return open_lab


def trace(figure, name):
    return figure.evaluate("(figure, name) => figure.data.find((each) => each.name === name)", name)


def percent(share):
    return re.compile("|".join(re.escape(f"{share + nudge:.1%}") for nudge in (-1e-9, 1e-9)))


@pytest.mark.both_hosts
def test_the_panels_on_scaling_prediction_and_mistakes(lab):
    lab = lab()  # loading a page is the slow part, so one serves several panels
    scaling_starts_from_the_lessons_numbers(lab)
    only_training_varies(lab)
    a_mistake_shows_its_line_trains_for_real_and_can_be_mended(lab)


def scaling_starts_from_the_lessons_numbers(lab):
    panel = lab.open("scaling")
    expect(panel.locator(".sent td")).to_have_text(["0.25", "0", "0.625", "0", "0.125"])
    expect(panel.locator(".mean td")).to_have_text(["0.2", "0.901", "0.5", "0.699", "0.1"])
    expect(panel.locator("[data-part=layers] .says")).to_contain_text(
        re.compile(r"gets 1\.4\d× as much input .* With scaling it gets (0\.99|1\.0[01])×")
    )
    panel.get_by_label("Value of neuron 0").fill("3")
    panel.get_by_label("Keep", exact=True).fill("0.6")
    expect(panel.locator(".sent td").first).to_have_text("5")
    panel.get_by_label("Draws averaged").press("Home")
    expect(panel.locator(".mean th")).to_have_text("Mean of 1")
    panel.get_by_role("button", name="New draw").click()
    drawn = lab.api.get("scaling?activations=3,.9,.5,.7,.1&keep=0.6&seed=2").json()["mask"]
    expect(panel.locator(".gate td")).to_have_text(["÷ 0.6" if stays else "× 0" for stays in drawn])
    for i in range(1, 5):
        panel.get_by_label(f"Value of neuron {i}").fill(str(i))
    panel.get_by_label("Value of neuron 4").fill("5000")
    panel.get_by_label("Value of neuron 3").fill("")
    expect(lab.page.locator("#notice")).to_contain_text("from −1000 to 1000")
    expect(panel.get_by_label("Value of neuron 4")).to_have_value("4")
    panel.get_by_role("button", name="Reset").click()
    expect(panel.get_by_label("Value of neuron 3")).to_have_value("0.7")
    expect(panel.locator(".sent td")).to_have_text(["0.25", "0", "0.625", "0", "0.125"])


def only_training_varies(lab):
    panel = lab.open("predict")
    panel.get_by_role("button", name="Ask again").click()
    expect(panel.locator("[data-part=train] .says")).to_contain_text("different answers in 11 tries")
    expect(panel.locator("[data-part=test] .says")).to_contain_text("Always the same answer in 11 tries")
    answer = lab.get("predictions?count=11")
    for mode in ("train", "test"):
        drawn = trace(panel.locator(f"[data-part={mode}] .plot"), mode)["y"]
        assert drawn == [each[answer["target"]] for each in answer[mode]]


def a_mistake_shows_its_line_trains_for_real_and_can_be_mended(lab):
    panel = lab.open("mistake")
    for name in ("swapped_keep", "no_backward_mask", "no_scaling"):
        panel.locator(f"[value={name}]").click()
        (mistake,) = (each for each in lab.api.get("mistakes").json() if each["name"] == name)
        expect(panel.locator(".pytorch code")).to_have_text(list(mistake["pytorch"].values()))
        expect(panel.locator(".gate")).to_have_text("mask / keep")
    panel.get_by_role("button", name="Dropout at test").click()
    expect(panel.locator("mark")).to_have_text(["return False", "return True"])
    panel.get_by_role("button", name="Try it on my settings").click()
    expect(panel).to_have_attribute("data-step", str(STEPS))
    expect(panel.locator("[data-network=correct] .value")).to_have_text(
        percent(lab.get("ablation")["dropout"][0])
    )
    expect(lab.open("predict").locator("[data-part=test] .says")).to_contain_text("different answers")
    expect(lab.open("ablation").locator(".scoring")).to_contain_text("tests with dropout off")
    lab.open("mistake").get_by_role("button", name="Mend it").click()
    expect(lab.page.locator("#notice")).to_contain_text("Mended")
    expect(panel.get_by_role("button", name="Dropout at test")).to_have_attribute("aria-pressed", "true")
    before = {run["id"] for run in lab.api.get("runs").json()}
    panel.get_by_role("button", name="Try it where it shows").dblclick()
    expect(panel.locator(".masks-on")).to_be_visible()
    expect(panel.locator(".says")).to_contain_text("done right")
    started = [run["preset"] for run in lab.api.get("runs").json() if run["id"] not in before]
    assert started == ["dropout_at_test"]


def test_the_panels_on_why_dropout_helps_on_a_phone(lab):
    lab = lab(page={"size": (390, 844), "has_touch": True}, hidden=[6])
    a_tapped_neuron_leaves_both_networks(lab)
    pairs_are_mapped(lab)
    a_tile_of_the_ensemble_is_drawn_in_the_main_picture(lab)


def test_on_a_phone_the_ensembles_wrong_images_stay_inside_their_boxes(lab):
    panel = lab(page={"size": (390, 844)}, dataset="digits", steps=8).open("ensemble")
    boxes = panel.locator(".images")
    expect(boxes).to_have_count(10)  # eight tiles, the mean and the full network
    assert max(boxes.evaluate_all("boxes => boxes.map((box) => box.scrollHeight - box.clientHeight)")) <= 2


def a_tile_of_the_ensemble_is_drawn_in_the_main_picture(lab):
    panel, answer = lab.open("ensemble"), lab.get("ensemble")
    expect(panel).to_contain_text(f"visited {answer['visited']['distinct']} thinned networks, out of 26 = 64")
    expect(panel.locator("sup")).to_have_text("6")
    expect(panel).to_contain_text("Averaging 200 draws from all 64 ")
    expect(panel).to_contain_text("It equals the geometric mean.")
    expect(panel.locator("[data-mean=arithmetic] .value")).to_have_text(percent(answer["ensemble_error"]))
    tile, network = panel.locator(".tile").nth(2), lab.page.locator("#network")
    tile.click()
    expect(network).to_have_attribute("data-step", str(STEPS - 5))
    expect(network).to_be_in_viewport()
    expect(tile).to_have_attribute("aria-pressed", "true")
    cells = tile.locator(".mask i").evaluate_all("cells => cells.map((cell) => cell.className)")
    assert trace(network, "dropped")["ids"] == [f"1:{unit}" for unit, kept in enumerate(cells) if not kept]


def a_tapped_neuron_leaves_both_networks(lab):
    panel = lab.open("ablation")
    figure, maps = panel.locator("[data-part=pick] .plot"), panel.locator("[data-part=maps]")
    neurons = trace(figure, "neurons")
    for name in ("1:3", "0:0", "1:5"):  # an input cannot be removed
        figure.tap(position={axis: neurons[axis][neurons["ids"].index(name)] for axis in "xy"})
    expect(maps).to_have_attribute("data-removed", "2")
    assert trace(figure, "removed")["ids"] == ["1:3", "1:5"]
    for name, outcome in lab.get("ablation?remove=1:3,1:5")["removed"]["networks"].items():
        expect(maps.locator(f"[data-network={name}] .value")).to_have_text(percent(outcome["error"]))
    expect(maps).to_contain_text("This choice: 2 removed")
    expect(panel.locator(".draws")).to_contain_text("means of 40 random choices")
    panel.get_by_role("button", name="Restore").tap()
    expect(maps).to_have_attribute("data-removed", "0")
    panel.get_by_role("button", name="Remove a quarter").tap()
    expect(maps).to_have_attribute("data-removed", "2")


def pairs_are_mapped(lab):
    pairs = lab.open("coadaptation").locator("[data-part=pairs]")
    for name, network in lab.get("coadaptation")["networks"].items():
        drawn = pairs.locator(f"[data-network={name}] .js-plotly-plot").evaluate("figure => figure.data[0].z")
        assert drawn == [[abs(change) for change in row] for row in network["pairs"]]


def test_of_a_run_that_has_broken_down_the_panels_show_only_that(visit):
    page = visit("?speed=null&dataset=curve&optimizer=sgd&learning_rate=1")
    for name in ("scaling", "ensemble", "ablation", "coadaptation"):
        page.locator(f".tabs [value={name}]").click()
        panel = page.locator(f"[data-panel={name}]")
        expect(panel.locator(".problem")).to_contain_text("has broken down")
        assert "%" not in panel.inner_text()


def test_on_a_regression_every_panel_fits_a_projector_and_passes_axe(lab):
    lab = lab(dataset="curve")
    lab.open(TABS[-1])
    lab.page.get_by_role("button", name="Projector").click()
    for name in TABS:
        lab.open(name)
        assert overflow(lab.page) == [], name
    spread = lab.page.locator("[data-mean=spread] .plot").evaluate(
        "figure => figure.data.map((each) => each.name)"
    )
    assert (spread.count("spread"), spread.count("thinned")) == (1, 24)
    lab.page.locator("[data-tab]").evaluate_all(SHOW_ALL)
    assert serious_findings(lab.page) == []
