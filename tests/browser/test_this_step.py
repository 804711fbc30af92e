"""The panel "This step", used as a student would and checked against the API and a calculator."""

import pytest
from playwright.sync_api import expect

from benchmarks.rest import train
from tests.browser.lab import trace
from tests.browser.looks import serious_findings
from tests.calculator import NUMBER, calculate, miscalculated

STEPS = 300
PICTURE = "[data-panel=step] .plot"
READ_LINES = """(rows) => rows.map((row) => ({
    role: row.className,
    label: row.querySelector("th").textContent,
    expression: row.querySelector(".expression").textContent.slice(0, -2),
    result: row.querySelector(".result").textContent,
}))"""


def this_step(page):
    page.locator(".tabs [value=step]").click()
    panel = page.locator("[data-panel=step]")
    expect(panel.locator(".says")).to_contain_text("flips a coin")
    return panel


def numbers(text):
    return [calculate(each) for each in NUMBER.findall(text)]


def checked_working(panel, title):
    """The results on screen by their names, once they have been through the calculator."""
    expect(panel.locator(".working .title").first).to_have_text(title)
    lines = panel.locator(".working tr:not(.title)").evaluate_all(READ_LINES)
    assert miscalculated(lines) == []
    return {line["label"].split(": ")[0]: calculate(line["result"]) for line in lines}


def click_neuron(panel, neuron):
    dots = trace(panel.page, "neurons", PICTURE)
    at = dots["ids"].index(neuron)
    panel.locator(".plot").click(position={"x": dots["x"][at], "y": dots["y"][at]})


def test_the_walk_through_follows_one_step_with_its_real_numbers(server, api, visit):
    run = train(server.url, hidden=[8, 6], keep=0.6, seed=1, steps=STEPS)
    panel = this_step(visit(run.replace("/api", "")))
    walk, figure, says = api.get(f"{run}/walkthrough").json(), panel.locator(".plot"), panel.locator(".says")
    masks = [layer["mask"] for layer in api.get(f"{run}/mask").json()["layers"]]
    dropped = [f"{i}:{unit}" for i, mask in enumerate(masks) for unit, stays in enumerate(mask) if not stays]
    expect(says).to_contain_text(f"Dropped: {len(dropped)} of 14")
    expect(figure).to_have_attribute("data-step", str(STEPS))
    assert trace(panel.page, "dropped", PICTURE)["ids"] == dropped

    for way, i, before, after in [
        ("Forward", 1, "value", "sent"),
        ("Forward", 2, "value", "sent"),
        ("scored", None, None, None),
        ("Backward", 2, "arriving", "gradient"),
        ("Backward", 1, "arriving", "gradient"),
    ]:
        panel.locator(".next").press("Enter")
        expect(says).to_contain_text(f"{way} through hidden layer {i}" if i else way)
        if i is None:
            shown = numbers(panel.locator(".sums td").last.inner_text())
            assert shown == pytest.approx([api.get(f"{run}/steps/{STEPS}").json()["loss"]], rel=0.006)
            continue
        for fate, gate in (("kept", 0.6), ("dropped", 0)):
            _, unit, *shown = numbers(panel.locator(f".sums .{fate}").inner_text())
            expected = [walk["layers"][i][before][int(unit)], gate, walk["layers"][i][after][int(unit)]]
            assert shown == pytest.approx(expected, rel=0.006)
            assert (shown[-1] == 0) == (fate == "dropped")

    figure.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Enter"):
        figure.press(key)
    expect(panel.locator(".sums")).to_contain_text("Neuron 1:2,")
    panel.locator(".next").click()
    expect(says).to_contain_text("Even those of dropped neurons move, because Adam")
    panel.get_by_role("button", name="Next step").click()
    expect(panel).to_have_attribute("data-step", str(STEPS + 1))
    expect(says).to_contain_text("flips a coin")


def test_a_tiny_step_can_be_checked_by_hand_from_input_to_new_weight(server, api, visit):
    run = train(server.url, preset="tiny", steps=7)
    walk = api.get(f"{run}/walkthrough").json()
    panel = this_step(visit(run.replace("/api", "")))
    expect(panel.get_by_label("Show the working")).to_be_checked()
    panel.get_by_role("button", name="Forward").click()
    click_neuron(panel, "0:1")
    found = checked_working(panel, "x₂")
    click_neuron(panel, "1:4")  # which moves on to its layer
    found |= checked_working(panel, "The sum of 1:4")
    assert found["Sent"] == pytest.approx(walk["layers"][1]["sent"][4], rel=1e-3)
    assert found["Sent"] > 0
    click_neuron(panel, "2:0")
    for title in ("The sum of 2:0", "Softmax", "The gradient at 2:0", "What arrives at 1:4"):
        found |= checked_working(panel, title)
        panel.locator(".next").click()
    assert found["Loss"] == pytest.approx(walk["loss"], rel=1e-3)
    found |= checked_working(panel, "The weight from 0:1 to 1:4")
    assert found["Gradient"] == found["Gradient at 1:4"]
    expect(panel.locator(".chosen .neuron-ring")).to_have_count(2)

    api.patch(run, json={"steps": 8, "paused": True}).raise_for_status()
    api.post(f"{run}/step").raise_for_status()
    expect(panel).to_have_attribute("data-step", "8")
    expect(panel.locator(".plot")).to_have_attribute("data-step", "8")
    olds = [numbers(each)[0] for each in panel.locator("tr:has-text('New ') .expression").all_inner_texts()]
    assert olds == pytest.approx([found["New weight"], found["New bias"]], rel=1e-3)


def test_on_a_phone_any_connection_of_a_large_run_can_be_typed_in(server, visit):
    run = train(server.url, dataset="digits", hidden=[40], steps=30, l2=0.01, max_norm=1)
    page = visit(run.replace("/api", ""), size=(390, 844))
    panel = this_step(page)
    panel.get_by_label("Show the working").check()
    expect(panel).to_contain_class("worked")
    panel.get_by_role("button", name="Update").click()
    panel.locator("[name=source]").fill("20")
    panel.locator("[name=neuron]").fill("39")
    assert "New weight, within max-norm" in checked_working(panel, "The weight from 0:20 to 1:39")
    panel.locator("[name=neuron]").fill("40")  # there is none
    panel.get_by_role("button", name="Go back a stage").click()
    assert "The other 5 add up to" in checked_working(panel, "What arrives at 1:39")
    panel.get_by_role("button", name="Loss").click()
    first = checked_working(panel, "Softmax")
    shown = panel.locator(".working").text_content()
    panel.locator("[name=example]").fill("3")
    expect(panel.locator(".working")).not_to_have_text(shown)
    fourth = checked_working(panel, "Softmax")
    assert (fourth["Loss"] == first["Loss"], fourth["Batch loss"] == first["Batch loss"]) == (False, True)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert serious_findings(page) == []

    panel.get_by_role("button", name="Backward").click()
    says = panel.locator(".says")
    expect(says).to_contain_text("Backward from the loss")
    panel.get_by_label("Show the working").uncheck()
    expect(says).to_contain_text("Backward through hidden layer 1")
    expect(panel.locator(".sums")).to_contain_text("Neuron 1:39,")
    panel.get_by_role("button", name="Coins").click()
    expect(says).to_contain_text("flips a coin")


@pytest.mark.both_hosts
def test_continue_stays_on_the_step_whose_coins_were_read(visit):
    page = visit("?speed=50&steps=100000")
    panel = this_step(page)
    read = panel.evaluate("(panel) => (panel.querySelector('.next').click(), panel.dataset.step)")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(page.locator("#network")).to_have_attribute("data-step", read)
    expect(panel).to_have_attribute("data-step", read)
    expect(panel.locator(".says")).to_contain_text("Forward through hidden layer 1")
