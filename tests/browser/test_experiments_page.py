"""The Experiments page, as a user goes through it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import run_id


def stored(api):
    return {each["id"] for each in api.get("experiments").json()}


@pytest.mark.both_hosts
def test_an_experiment_on_a_run_leads_back_to_one_of_its_networks(visit, api, host):
    run = api.post("runs", json={"dataset": "xor", "hidden": [7, 5], "steps": 150, "paused": True}).json()
    page = visit(f"experiments?run={run['id']}&name=paper", allow=["422"])
    form, result = page.locator("#request"), page.locator("#result")
    if host == "server":  # the site has no MNIST, and no such experiment
        expect(form.get_by_role("alert")).to_contain_text("mnist is not on this computer")

    page.get_by_role("button", name="Keep").click()
    form.get_by_role("textbox", name="Keeps").fill("0.6, 2")
    expect(form.get_by_role("alert")).to_contain_text("from 0.01 to 1")
    form.get_by_role("textbox", name="Keeps").fill("0.6, 1")
    form.get_by_role("textbox", name="Seeds").fill("3")
    form.get_by_role("button", name="Train 6 networks").click()
    expect(result.locator(".setup")).to_contain_text("hidden 7-5")
    expect(result).to_have_attribute("data-status", "finished")

    page.reload()
    answer = api.get(f"experiments/{re.search('id=([0-9a-f]+)', page.url)[1]}").json()["result"]
    expect(result.get_by_role("status")).to_contain_text(answer["conclusion"][0])
    expect(page.locator("#history [aria-current=true]")).to_contain_text("xor")
    points = answer["conditions"][0]["points"]
    highest = max(points, key=lambda point: point["test_error"])
    marks = result.locator(".scatterlayer .trace").first.locator(".point")
    expect(marks).to_have_count(3)
    marks.nth(points.index(highest)).click(force=True)
    result.get_by_role("link", name="Open it as a live run").click()

    page.wait_for_url(lambda url: "experiments" not in url)
    opened = api.get(f"runs/{run_id(page)}").json()
    assert opened["initial_settings"] == highest["settings"]


@pytest.mark.both_hosts
def test_an_experiment_can_be_cancelled_and_deleted(visit, api):
    started = api.post("experiments", json={"name": "keep", "settings": {"steps": 100_000}}).json()
    page = visit(f"experiments?id={started['id']}")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#result").get_by_role("status")).to_contain_text("Nothing is concluded")
    before = stored(api)
    delete = page.locator("#history [aria-current=true]").get_by_role("button", name="Delete Keep, cancelled")
    delete.dblclick()
    expect(page.locator("#result .tag")).to_have_text("Example")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#result").get_by_role("status")).to_contain_text("Nothing is concluded")
    assert stored(api) == before

    delete.click()
    page.reload()
    expect(page.locator("#result .tag")).to_have_text("Example")
    assert stored(api) == before - {started["id"]}


def test_typed_values_are_shown_as_read_and_a_double_click_trains_once(visit, api):
    run = api.post("runs", json={"hidden": [3], "paused": True}).json()
    tiny = api.post("experiments", json={"name": "width", "settings": {"steps": 1}, "seeds": 1}).json()
    page = visit(f"experiments?id={tiny['id']}&run={run['id']}")  # in place of the example, which is slow
    expect(page.locator("#result")).to_have_attribute("data-status", "finished")
    form, before = page.locator("#request"), stored(api)
    form.get_by_role("textbox", name="Widths").fill("5, 1,024")
    form.get_by_role("textbox", name="Seeds").fill("1")
    form.get_by_role("textbox", name="Steps").fill("1,000")
    expect(form.locator(".read")).to_have_text("Read as 5 · 1024")
    expect(form.locator(".setup")).to_contain_text("1,000 steps")
    form.get_by_role("textbox", name="Steps").fill("10")
    form.get_by_role("button", name="Train 4 networks").dblclick()
    expect(page.locator("#result .setup")).to_contain_text("widths 5, 1024")
    expect(page.locator("#result")).to_have_attribute("data-status", "finished")
    assert len(stored(api) - before) == 1


def test_a_link_from_an_upload_starts_choose_once(visit, api):
    rows = "\n".join(f"{n % 13 / 7},{n * n % 11 / 3},{'ab'[n % 13 > 5]}" for n in range(80))
    upload = api.post("datasets", content=f"u,v,label\n{rows}", params={"name": "mine.csv"}).json()["id"]
    before = stored(api)
    page = visit(f"experiments?name=choose&dataset={upload}&start=1")
    conclusion = page.locator("#result").get_by_role("status")
    expect(conclusion).to_contain_text("cross-validation on 60 training rows", timeout=120_000)
    expect(page.locator("#request option:checked")).to_have_text("The defaults for mine.csv")
    page.reload()
    expect(conclusion).to_contain_text("On the 20 test rows")
    page.goto("about:blank")
    page.go_back()
    expect(conclusion).to_contain_text("a linear model")
    assert len(stored(api) - before) == 1


@pytest.mark.both_hosts
def test_a_result_from_the_list_can_be_taken_away_in_every_form(visit, api):
    request = {"name": "maxout", "settings": {"hidden": [4], "steps": 17}, "seeds": 1}
    api.post("experiments", json=request)
    page = visit("experiments?name=paper", allow=["422"])
    page.locator("#history .open", has_text="17 steps").click()
    result = page.locator("#result")
    expect(result).to_have_attribute("data-status", "finished")
    expect(result.locator(".point").first).to_be_visible()
    for name, ending in {"CSV": "csv", "Report": "html", "SVG": "svg", "PNG": "png"}.items():
        with page.expect_download() as download:
            result.locator(".files > *", has_text=name).click()
        assert download.value.suggested_filename == f"experiment-maxout.{ending}"
    page.get_by_label("Settings of").select_option(label="The defaults")
    expect(page.locator("#request .setup")).to_contain_text("hidden 20-20-20")
    page.locator("#numbers a").first.click()
    page.wait_for_url(lambda url: "experiments" not in url)
    assert api.get(f"runs/{run_id(page)}").json()["settings"]["hidden"] == [4]
