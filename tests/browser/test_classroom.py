"""A presenter and a student, each in a browser of their own."""

import re

from playwright.sync_api import expect

from tests.browser.lab import FINISHED, at_step, crosses, run_id


def test_a_student_follows_forks_and_returns(visit, start_server):
    server = start_server("--classroom")
    presenter = visit(server.presenter_link)
    presenter.goto(f"{server.url}/{FINISHED}")
    at_step(presenter, 300)
    student = visit(server.url, size=(390, 844), has_touch=True)
    at_step(student, 300)
    expect(presenter.locator("#watching")).to_have_text("1 watching")
    expect(student.locator(".play")).to_be_disabled()
    expect(student.locator(".edits:visible")).to_have_count(0)

    presenter.get_by_role("button", name="Share").click()
    expect(presenter.locator("#share img")).to_be_visible()
    presenter.keyboard.press("Escape")
    presenter.get_by_role("slider", name="Step").fill("120")
    presenter.get_by_role("button", name="Scaling").click()
    at_step(presenter, 120)
    at_step(student, 120)
    assert crosses(student) == crosses(presenter)
    expect(student.locator("[data-tab=scaling]")).to_be_visible()

    student.get_by_role("button", name="Try it myself").tap()
    assert run_id(student) != run_id(presenter)
    at_step(student, 300)
    student.get_by_role("button", name="Back to the class").tap()
    at_step(student, 120)

    presenter.goto(f"{server.url}/lesson/coin")
    student.wait_for_url(re.compile("/lesson/coin"))
    student.get_by_role("button", name="Yes, always").tap()
    expect(student.locator("#scene-coin .question")).to_contain_text("your guess")
    expect(student.locator("#scene-coin .answer")).to_be_hidden()
    presenter.keyboard.press("PageDown")
    expect(student.locator("#scene-coin [data-verdict=wrong]")).to_contain_text("Yes, always")
    presenter.keyboard.press("PageDown")
    expect(student.locator("#scene-scaling")).to_be_visible()
    presenter.goto(server.url)
    at_step(student, 300)


def test_ten_tabs_in_one_browser_all_stay_live(visit, api):
    first = visit("?paused=true")
    run = run_id(first)
    tabs = [first, *(first.context.new_page() for _ in range(9))]
    for tab in tabs[1:]:
        tab.goto(first.url, wait_until="commit")
    for tab in tabs:
        at_step(tab, 0)
    tabs[-1].get_by_role("button", name="One step").click()
    for tab in tabs:
        at_step(tab, 1)
    assert api.get(f"runs/{run}").json()["step"] == 1
