"""The Lab's controls, address and downloads."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import FINISHED, all_controls, at_step, button, crosses, dropped_by, run_id, trace

CURVES = "[data-panel=curves] .plot"


@pytest.mark.both_hosts
def test_stepping_and_changing_keep_then_rewinding_across_the_change(visit, api):
    page = visit("?paused=true&steps=400&speed=null&seed=3")
    run = run_id(page)
    at_step(page, 0)
    for step in (1, 2):
        button(page, "One step").click()
        at_step(page, step)
    page.locator("[data-panel=controls] [name=keep]").fill("0.9")
    page.wait_for_url(re.compile("changes="))
    button(page, "Play").click()
    at_step(page, 400)
    expect(page.locator(CURVES)).to_contain_text("keep 0.9")

    metrics = api.get(f"runs/{run}/metrics").json()
    for step, keep in ((2, "keep 0.5 (drop 0.5)"), (3, "keep 0.9 (drop 0.1)")):
        page.get_by_role("slider", name="Step").fill(str(step))
        at_step(page, step)
        assert crosses(page) == dropped_by(api, run, step)
        expect(page.locator(".keep output").first).to_have_text(keep)
        error = metrics["twin"]["test_error"][metrics["step"].index(step)]
        expect(page.locator("[data-panel=maps] [data-network=twin] .error b")).to_have_text(f"{error:.1%}")

    page.locator("[data-panel=controls] [name=keep]").fill("0.2")  # while rewound, this forks
    page.wait_for_url(lambda url: run not in url)
    assert [(each["step"], each["keep"]) for each in api.get("runs/current").json()["changes"]] == [
        (3, 0.9),
        (4, 0.2),
    ]
    assert api.get(f"runs/{run}").json()["settings"]["keep"] == 0.9


def test_clicking_the_strip_or_a_curve_rewinds(visit):
    page = visit(FINISHED)
    all_controls(page)
    at_step(page, 300)
    page.locator("[data-panel=strip] .plot").click(position={"x": 1, "y": 10})
    at_step(page, 261)
    area = page.locator(f"{CURVES} .nsewdrag").bounding_box()
    page.mouse.click(area["x"] + area["width"] / 2, area["y"] + 20)
    expect(page.locator("#network")).to_have_attribute("data-step", re.compile("^(149|150|151)$"))
    button(page, "Back to latest").click()
    at_step(page, 300)


def test_reloading_makes_no_run_and_the_address_remakes_a_lost_one(visit, api):
    page = visit(f'{FINISHED}&dataset=spirals&hidden=6&changes=[{{"step":9,"keep":0.4}}]')
    at_step(page, 300)
    run, before, count = run_id(page), crosses(page), len(api.get("runs").json())
    page.reload()
    at_step(page, 300)
    assert (run_id(page), len(api.get("runs").json())) == (run, count)

    elsewhere = visit(page.url.replace(run, "0" * len(run)) + "&speed=null", allow=["404"])
    at_step(elsewhere, 300)
    assert crosses(elsewhere) == before
    assert api.get("runs/current/metrics").json() == api.get(f"runs/{run}/metrics").json()


@pytest.mark.both_hosts
def test_settings_name_what_is_wrong_and_start_a_run(visit, api):
    page = visit(FINISHED, allow=["422"])
    all_controls(page)
    at_step(page, 300)
    button(page, "Settings").click()
    form = page.locator("#settings")
    expect(form.locator("[name=keep]")).to_have_value("0.7")
    form.locator("[name=keep]").fill("1.5")
    label = form.locator("label:focus-within")
    assert label.get_attribute("title") in label.evaluate("row => getComputedStyle(row, '::after').content")
    button(page, "Start a new run").click()
    expect(form.locator(".problem")).to_contain_text("keep must be a number from 0.01 to 1")
    form.locator("[name=keep]").fill("0.9, 0.6")
    form.locator("[name=hidden]").fill("7, 5")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("hidden=7,5.*keep=0.9,0.6"))
    button(page, "More neurons in hidden layer 2").click()
    page.wait_for_url(re.compile("hidden=7,6"))
    assert api.get(f"runs/{run_id(page)}").json()["settings"]["hidden"] == [7, 6]
    page.go_back()
    expect(page.locator("#network")).to_have_attribute("aria-label", re.compile(r"of 7, \d of 5"))


def test_a_diverged_run_and_a_mistake_say_so(visit):
    page = visit("?optimizer=sgd&learning_rate=1000&mistake=no_scaling")
    expect(page.locator("#alert")).to_contain_text(
        re.compile("Broken on purpose: no scaling.*exploded", re.I)
    )
    expect(page.locator("[data-panel=verdict]")).to_contain_text("No result")
    expect(page.locator("[data-panel=maps] h2:visible")).to_have_count(3)


@pytest.mark.both_hosts
def test_a_name_stays_text_and_figures_and_numbers_download(visit):
    page = visit(FINISHED)
    all_controls(page)
    at_step(page, 300)
    name = "<img src=x onerror=alert(1)>"
    button(page, "Your runs").click()
    page.locator("#runs li[aria-current=true] input").fill(name)
    page.keyboard.press("Enter")
    expect(page).to_have_title(f"{name} · Dropout Lab")
    page.keyboard.press("Escape")

    button(page, "Download").click()
    expect(page.locator("#downloads .pytorch")).to_contain_text(re.compile(r"Dropout\((p=)?0.3\)"))
    files = {
        b"<svg": button(page, "SVG"),
        b"\x89PNG": button(page, "PNG"),
        b"step,": page.locator("#downloads li", has_text="Curves").get_by_role("link"),
        b"PK": page.locator("#downloads li", has_text="Weights").get_by_role("link"),
    }
    for start, control in files.items():
        with page.expect_download() as download:
            control.click()
        assert download.value.path().read_bytes().startswith(start)


def test_a_lost_connection_is_shown_and_mends_with_no_gap(visit, start_server):
    server = start_server()
    page = visit(f"{server.url}/?steps=900&speed=150", allow=["WebSocket", "ERR_"])
    run = run_id(page)
    page.wait_for_load_state("networkidle")  # a page that still lacked a script would reload itself
    expect(page.locator("#network")).to_have_attribute("data-step", re.compile("[1-9]"))
    server.kill()
    expect(page.locator("#offline")).to_be_visible()
    page.keyboard.press("0")  # a step that cannot be fetched, so the maps are another step's
    expect(page.locator("[data-panel=maps]")).to_have_css("opacity", "0.3")
    server.start()
    expect(page.locator("#offline")).to_be_hidden()
    at_step(page, 0)
    expect(page.locator("[data-panel=maps]")).to_have_css("opacity", "1")
    page.keyboard.press("l")
    at_step(page, 900)
    metrics = page.request.get(f"{server.url}/api/runs/{run}/metrics").json()
    expect(page.locator(CURVES)).to_have_attribute("data-points", str(len(metrics["step"])))
    curve = trace(page, "no dropout: test", CURVES)
    assert curve["x"] == metrics["step"]
    assert curve["y"] == pytest.approx(metrics["twin"]["test_loss"], rel=1e-3)
