"""The network and the server fail in the middle of a lecture, and every screen comes back to where it was."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.hall import open_hall
from tests.browser.lab import at_step
from tests.browser.wifi import WiFi

FAILURES = ["net::ERR_", "WebSocket", "status of 50"]


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    with open_hall(tmp_path_factory) as opened:
        yield opened


@pytest.fixture
def lecture(visit, hall):
    """A presenter at the scene `coin`, and a phone that has guessed wrongly there."""
    with WiFi(hall.server.port) as wifi:
        presenter = hall.present(visit, "lesson/coin", allow=FAILURES)
        phone = visit(wifi.url, size=(390, 844), allow=FAILURES)
        phone.get_by_role("button", name="Yes, always").click()
        shows([presenter, phone], "coin", 40)
        yield hall.server, wifi, presenter, phone


def shows(pages, name, step):
    for page in pages:
        scene = page.locator(f"#scene-{name}")
        expect(scene).to_be_visible()
        expect(scene).not_to_contain_class("waiting")
        expect(scene.locator("[data-step]").first).to_have_attribute("data-step", str(step))
        expect(page.locator("#offline")).to_be_hidden()


def kill(server, *pages):
    server.kill()
    for page in pages:
        expect(page.locator("#offline")).to_be_visible()


def test_the_server_is_killed_before_an_answer_between_scenes_and_after_a_race(lecture):
    server, _, presenter, phone = lecture
    both = [presenter, phone]
    presenter.get_by_role("slider", name="Step").fill("77")
    shows(both, "coin", 77)
    kill(server, *both)
    server.start()
    shows(both, "coin", 77)
    phone.reload()
    shows(both, "coin", 77)
    expect(phone.get_by_role("button", name="Yes, always")).to_contain_text("your guess")

    kill(server, *both)
    presenter.get_by_role(
        "link", name="A small network, clean data"
    ).click()  # whose run the page has never had
    server.start()
    shows(both, "hurts", 1)

    phone.get_by_role("button", name="The dropout network").click()
    presenter.keyboard.press("PageDown")
    presenter.get_by_role("button", name="Finish").click()
    presenter.get_by_role("slider", name="Step").fill("900")
    shows(both, "hurts", 900)
    kill(server, *both)
    server.start()
    for page in both:
        page.reload()
        shows([page], "hurts", 900)
        expect(page.locator("#scene-hurts [data-verdict=right]")).to_contain_text("The twin")
    expect(phone.locator("#scene-hurts [data-verdict=wrong]")).to_contain_text("The dropout network")


def test_a_phone_notices_a_silent_cut_and_catches_up(lecture):
    _, wifi, presenter, phone = lecture
    wifi.cut()
    presenter.get_by_role("link", name="Two networks, one difference").click()
    expect(phone.get_by_text("Out of touch with the class")).to_be_visible()
    expect(phone.get_by_text("Following the class")).to_be_hidden()
    wifi.mend()
    shows([presenter, phone], "race", 200)
    presenter.get_by_role("link", name="Every neuron flips a coin").click()
    shows([presenter, phone], "coin", 40)
    expect(phone.get_by_role("button", name="Yes, always")).to_contain_text("your guess")


def test_a_step_that_does_not_arrive_never_gives_the_answer_away(visit):
    page = visit("lesson/two-losses", allow=FAILURES)
    shows([page], "two-losses", 3000)
    page.route("**/view?*", lambda route: route.fulfill(status=502))
    page.get_by_role("link", name="Two networks, one difference").click()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("#scene-race [data-panel=maps]")).to_have_css("opacity", "0")
    page.unroute("**/view?*")
    shows([page], "race", 200)


@pytest.mark.parametrize("file", ["plotly.js", "state/store.js", "panels/maps.js", "lesson.css"])
def test_a_file_that_does_not_arrive_is_fetched_again(visit, server, file):
    page = visit("docs", allow=[*FAILURES, "Infinity"])  # Plotly complains of a box without its style
    page.route(re.compile(file), lambda route: route.abort())
    page.goto(f"{server.url}/lesson/race")
    expect(page.locator("#incomplete")).to_be_visible()
    page.unroute_all()
    expect(page.locator("#incomplete")).to_be_hidden()
    shows([page], "race", 200)


def test_an_action_whose_answer_is_lost_is_not_done_twice(visit, api):
    page = visit("?paused=true", allow=FAILURES)
    at_step(page, 0)

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/step", lose_the_answer, times=1)
    page.get_by_role("button", name="One step").click()
    expect(page.locator("#notice")).to_contain_text("did not answer")
    at_step(page, 1)
    assert api.get("runs/current").json()["step"] == 1
