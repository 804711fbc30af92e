"""A lecture from a lecturer's own folder, to phones that vote."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.hall import open_hall
from tests.browser.looks import overflow, serious_findings
from tests.browser.wifi import WiFi

PHONE = (390, 844)
FILES = {
    "01-welcome.md": "# Welcome\n\nWe keep $p$."
    + "\n\nA long opening." * 18
    + "\n\n## Figure\n\n![A coin](my coin.svg)\n\n## Notes\n\nSmile first.",
    "02-sent.md": """---
preset: tiny
---
# Survivors

## Question

Keep is {{keep}}. What is $\\frac{0.2}{0.8}$?

- [ ] Less
- [keep < 1] More

## Figure

```panel
network parts=picture
```

## Notes

Ask twice, at keep {{keep}}.
""",
    "03-broken.md": "# Broken\n\n```panel\nmap\n```",
    "04-extra.md": "---\nchapter: Extra\noptional: true\n---\n# More\n## Question\nEnough?\n- [x] Yes\n- No",
    "my coin.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><circle r="80"/></svg>',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("lesson")
    for name, text in FILES.items():
        (made / name).write_text(text, encoding="utf-8")
    return made


@pytest.fixture(scope="module")
def hall(tmp_path_factory, folder):
    with open_hall(tmp_path_factory, "--lesson", str(folder)) as opened:
        yield opened


def votes(phone, option):
    phone.get_by_role("button", name=option).tap()
    expect(phone.get_by_text("Your vote is counted")).to_be_visible()


def test_a_lecture_to_three_phones_with_two_rounds_of_votes(visit, hall, folder):
    projector = hall.present(visit, "lesson")
    projector.wait_for_url("**/lesson/welcome")
    phones = ann, ben, cy = [visit(f"{hall.url}/lesson?follow", size=PHONE, has_touch=True) for _ in range(3)]
    expect(ann.locator("#scene-welcome math")).to_have_text("p")
    ann.get_by_alt_text("A coin").scroll_into_view_if_needed()
    expect(ann.get_by_alt_text("A coin")).to_have_js_property("naturalWidth", 80)

    projector.keyboard.press("PageDown")
    question = projector.locator("#scene-sent .question")
    votes(ann, "More")
    votes(ben, "More")
    votes(ben, "Less")
    expect(question).to_contain_text("2 of 3 answered")
    ben.reload()
    expect(ben.get_by_role("button", name="Less")).to_contain_text("your guess")
    expect(projector.locator(".bar")).to_have_count(0)

    projector.get_by_role("button", name="Ask again").click()
    for phone in phones:
        expect(phone.get_by_text("Round 2: vote again")).to_be_visible()
        votes(phone, "Less" if phone is cy else "More")
    expect(question).to_contain_text("Round 2: 3 of 3 answered")
    expect(ann.locator(".bar")).to_have_count(0)
    projector.keyboard.press("PageDown")
    for page in (projector, cy):
        expect(page.locator("#scene-sent [data-verdict=right] .bar")).to_have_text(["50%", "67%"])
        expect(page.locator("#scene-sent .js-plotly-plot")).to_be_visible()
    assert serious_findings(projector) == []

    projector.keyboard.press("PageDown")
    expect(ann.locator("#scene-broken")).to_contain_text("03-broken.md, line 4: There is no panel “map”")
    (folder / "03-broken.md").write_text("# Mended", encoding="utf-8")
    projector.reload()
    expect(ann.get_by_role("heading", name="Mended")).to_be_visible()

    projector.keyboard.press("PageDown")
    projector.get_by_role("link", name="Skip").click()
    expect(projector.get_by_text("67% of the votes were right.")).to_be_visible()
    expect(ann.get_by_text("1 of 1 right.")).to_be_visible()
    expect(cy.get_by_text("0 of 1 right.")).to_be_visible()
    assert "Smile" not in ann.content() + projector.content()

    projector.get_by_role("button", name="Presenter").click()
    with projector.expect_download() as download:
        projector.get_by_role("link", name="Download CSV").click()
    assert ",2,1,More,yes,2" in download.value.path().read_text(encoding="utf-8")
    for choice in ("Keep them", "Delete them"):
        projector.get_by_role("button", name="Start afresh").click()
        projector.get_by_role("button", name=choice).click()
    expect(projector.get_by_text("No votes have been revealed.")).to_be_visible()


def test_a_lecturers_long_lesson_fits_and_their_picture_is_not_exported_as_a_step(visit, hall, folder):
    earlier = [folder / f"00-before-{number}.md" for number in range(80)]
    for file in earlier:
        file.write_text("# Before", encoding="utf-8")
    projector = hall.present(visit, "lesson/welcome")
    for file in earlier:
        file.unlink()
    expect(projector.locator(".pager [aria-current]")).to_be_in_viewport()
    assert len({dot.bounding_box()["y"] for dot in projector.locator(".pager a").all()[::40]}) == 1
    expect(projector.get_by_text("A long opening.").last).to_be_in_viewport(ratio=1)
    assert overflow(projector) == []
    projector.keyboard.press("s")
    with projector.expect_download() as download:
        projector.get_by_role("button", name="SVG").click()
    assert download.value.suggested_filename == "welcome.svg"


def test_neither_a_rehearsal_nor_a_double_click_gives_the_answer_away(visit, hall):
    projector = hall.present(visit, "lesson/sent")
    scene, forward = projector.locator("#scene-sent"), projector.locator(".pager .next")
    scene.get_by_role("button", name="More").click()
    expect(scene).to_contain_class("is-revealed")
    projector.get_by_role("link", name="1. Welcome").click()
    expect(forward).to_have_text("Next")
    forward.dblclick()
    expect(scene).to_be_visible()
    expect(scene.locator(".asks")).to_contain_text("Keep is 0.8")
    expect(forward).to_have_text("Reveal")
    expect(scene.locator(".question")).not_to_contain_text("your guess")


def test_the_lecturers_phone_has_the_notes_and_moves_the_projector(visit, hall):
    projector = hall.present(visit, "lesson/welcome")
    remote = visit(f"{hall.url}/presenter", size=PHONE, has_touch=True, allow=["403"])
    projector.get_by_role("button", name="Presenter").click()
    with projector.expect_popup() as second_screen:
        projector.get_by_role("link", name="Open the presenter view").click()
    expect(second_screen.value.get_by_text("Smile first.")).to_be_visible()
    second_screen.value.get_by_role("button", name="Votes").click()
    second_screen.value.close()
    projector.get_by_label("The code on your phone").fill(remote.locator(".code").inner_text())
    projector.get_by_role("button", name="Let it in").click()
    projector.get_by_role("button", name="Close").click()
    expect(remote.locator(".upcoming:visible")).to_contain_text("Survivors")

    with remote.expect_request("**/moves") as first:
        remote.get_by_role("button", name="Next").tap()
    # As from a second tap, made before the phone had heard of the first one's effect.
    assert remote.request.post(first.value.url, data=first.value.post_data_json).ok
    expect(remote.get_by_text("Ask twice, at keep 0.8.")).to_be_visible()
    student = visit(hall.url, size=PHONE, has_touch=True)
    votes(student, "Less")
    expect(remote.locator(".bar:visible")).to_have_text(["100%", "0%"])
    remote.get_by_role("button", name="Reveal").tap()
    expect(student.locator("[data-verdict=wrong]")).to_contain_text("Less")
    remote.get_by_role("button", name="Ask again").tap()
    expect(projector.locator("#scene-sent")).not_to_contain_class("is-revealed")
    expect(remote.locator(".bar:visible")).to_have_text(["100%", "0%", "0%", "0%"])
    votes(student, "More")
    assert serious_findings(remote) == []

    remote.get_by_role("button", name="Back", exact=True).tap()
    expect(student.locator("#scene-welcome")).to_be_visible()
    remote.get_by_label("Go to a scene").select_option("extra")
    projector.wait_for_url("**/lesson/extra")
    remote.get_by_role("button", name="Restart the timer").tap()
    projector.get_by_role("link", name="Lab", exact=True).click()
    expect(remote.get_by_text("The class sees the Lab.")).to_be_visible()
    remote.get_by_label("Go to a scene").select_option("welcome")
    expect(remote.get_by_text("Smile first.")).to_be_visible()

    projector.get_by_role("link", name="Lesson", exact=True).click()
    expect(projector.locator(".scene:visible")).to_have_count(1)  # so its script has started
    projector.get_by_role("button", name="Presenter").click()
    projector.get_by_role("button", name="Sign my phones out").click()
    expect(remote.get_by_role("heading", name="For the presenter only")).to_be_visible()


def test_open_pages_take_up_options_that_are_reordered_mid_lecture(visit, hall, folder):
    projector = hall.present(visit, "lesson/extra")
    expect(projector.locator("#scene-extra")).to_be_visible()
    phone = visit(f"{hall.url}/lesson?follow", size=PHONE, has_touch=True)
    votes(phone, "Yes")
    reordered = FILES["04-extra.md"].replace("- [x] Yes\n- No", "- No\n- [x] Yes")
    (folder / "04-extra.md").write_text(reordered, encoding="utf-8")
    for page in (projector, phone):
        expect(page.locator("#scene-extra .label")).to_have_text(["No", "Yes"])
    expect(phone.get_by_text("Tap an answer to vote.")).to_be_visible()
    expect(phone.locator("#scene-extra")).not_to_contain_text("your guess")
    with phone.expect_request(lambda request: request.method == "PUT") as sent:
        votes(phone, "Yes")
    assert sent.value.post_data_json["version"] == sent.value.response().json()["version"]
    expect(projector.locator("#scene-extra .turnout")).to_contain_text("1 of")
    projector.keyboard.press("PageDown")
    expect(projector.locator("#scene-extra [data-verdict=right]")).to_contain_text(re.compile("Yes.*100%"))
    assert projector.request.delete(f"{hall.url}/api/votes").ok  # the other tests count the class's score


def test_alone_the_lesson_ends_with_the_score_of_first_guesses(visit):
    page = visit("lesson/coin")
    page.get_by_role("button", name="Yes, always").click()
    page.get_by_role("button", name="Back", exact=True).click()
    page.get_by_role("button", name="No, it varies").click()
    page.get_by_role("link", name="The scaling problem").click()
    page.get_by_role("button", name="0.25").click()
    page.get_by_role("link", name="Your score").click()
    expect(page.locator(".ending")).to_contain_text("1 of 2 right.")
    expect(page.locator(".ending")).to_contain_text("The answer: No, it varies")
    page.get_by_role("button", name="Start again").click()
    page.get_by_role("link", name="Your score").click()
    expect(page.locator(".ending")).to_contain_text("not answered")


def test_a_phone_can_vote_after_150_kb_and_its_figure_says_that_it_is_loading(visit, tmp_path_factory):
    with open_hall(tmp_path_factory) as hall, WiFi(hall.server.port) as wifi:
        projector = hall.present(visit, "static/icon.svg")
        with projector.expect_response(lambda response: response.request.method == "PUT"):
            projector.goto(f"{hall.url}/lesson/coin")
        phone = visit(f"{hall.url}/static/icon.svg", size=PHONE, has_touch=True, allow=["404"])
        held, arrived = [], []
        phone.on("response", lambda response: arrived.append(response.url))
        phone.route(re.compile("plotly|/fonts/|/panels/"), lambda route: held.append((route, len(arrived))))
        phone.goto(wifi.url, wait_until="commit")
        expect(phone.get_by_text("Keep is 0.5. Do exactly half")).to_be_visible()
        votes(phone, "No, it varies")
        loading = phone.get_by_text("Loading the figure…").filter(visible=True)
        expect(loading).to_be_visible()
        assert 20_000 < sum(wifi.delivered) < 150_000
        assert len(arrived) < 45
        # What was held back was not asked for before the question was there, so it took none of the line.
        assert min(after for _, after in held) > arrived.index(f"{wifi.url}/api/lesson/coin")

        phone.unroute_all()
        expect(phone.locator("#scene-coin .plot.main")).to_have_attribute("data-step", "40")
        expect(loading).to_have_count(0)
