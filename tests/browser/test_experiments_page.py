"""The Experiments page, as a user goes through it."""

import re

from playwright.sync_api import expect


def test_an_experiment_on_a_run_leads_back_to_one_of_its_networks(visit, api):
    run = api.post("runs", json={"dataset": "xor", "hidden": [7, 5], "steps": 150, "paused": True}).json()
    page = visit(f"experiments?run={run['id']}&name=paper", allow=["422"])
    form, result = page.locator("#request"), page.locator("#result")
    expect(form.get_by_role("alert")).to_contain_text("mnist is not on this computer")

    page.get_by_role("button", name="Keep").click()
    form.get_by_label("Keeps").fill("0.6, 2")
    expect(form.get_by_role("alert")).to_contain_text("from 0.01 to 1")
    form.get_by_label("Keeps").fill("0.6, 1")
    form.get_by_label("Seeds").fill("3")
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

    page.wait_for_url("**/runs/*")
    opened = api.get(f"runs/{re.search('runs/([0-9a-f]+)', page.url)[1]}").json()
    assert opened["initial_settings"] == highest["settings"]


def test_an_experiment_can_be_cancelled_and_deleted(visit, api):
    started = api.post("experiments", json={"name": "keep", "settings": {"steps": 500_000}}).json()
    page = visit(f"experiments?id={started['id']}")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#result").get_by_role("status")).to_contain_text("Nothing is concluded")
    page.get_by_role("button", name="Delete Keep, cancelled").click()
    expect(page.locator("#result .tag")).to_have_text("Example")
    assert api.get(f"experiments/{started['id']}").status_code == 404
