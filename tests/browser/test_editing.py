"""Touching the maps: editing points, pointing at a place, and choosing inputs."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.browser.lab import at_step, button, run_id, trace

SMALL = "?speed=null&steps=20&hidden=4&samples=8&label_noise=0"
MAP = "[data-panel=maps] [data-network=dropout] .frame"


def pixel(page, across, down):
    box = page.locator(MAP).bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def edits_become(page, pattern):
    """Waits until the run on screen has such edits, and its address says so."""

    def edits(url):
        return parse_qs(urlsplit(url).query).get("edits", [""])[0]

    page.wait_for_url(lambda url: re.fullmatch(pattern, edits(url)) is not None)
    at_step(page, 20)
    return edits(page.url)


def test_points_are_added_moved_flipped_and_removed_and_undo_outlasts_a_reload(visit, api):
    page = visit(SMALL)
    at_step(page, 20)
    first = run_id(page)
    button(page, "Edit points").click()
    button(page, "Add B").click()
    page.mouse.dblclick(*pixel(page, 0.97, 0.03))
    edits_become(page, r"B[^_]+")
    between = run_id(page)
    button(page, "Move").click()
    page.mouse.move(*pixel(page, 0.97, 0.03))
    page.mouse.down()
    page.mouse.move(*pixel(page, 0.03, 0.97), steps=3)
    page.mouse.up()
    moved = edits_become(page, r"B-[\d.]+,-[\d.]+")
    button(page, "Flip").click()
    page.mouse.click(*pixel(page, 0.03, 0.97))
    edits_become(page, f"A{moved[1:]}")
    data = api.get(f"runs/{run_id(page)}/data").json()
    assert sorted(trace(page, "training points", f"{MAP} .plot")["x"]) == sorted(data["points"]["x"][0])

    button(page, "Remove").click()
    (left, right), (bottom, top) = data["extent"]
    x, y = (axis[data["points"]["ids"].index(5)] for axis in data["points"]["x"])
    page.mouse.click(*pixel(page, (x - left) / (right - left), (top - y) / (top - bottom)))
    edits_become(page, f"A{moved[1:]}_5x")
    before_reset = run_id(page)
    button(page, "Reset").click()
    edits_become(page, "")
    emptied = run_id(page)
    button(page, "Undo").click()
    edits_become(page, f"A{moved[1:]}_5x")
    while {between, emptied} & (stored := {run["id"] for run in api.get("runs").json()}):
        page.wait_for_event("requestfinished", lambda request: request.method == "DELETE")
    assert {first, before_reset} <= stored

    page.reload()
    at_step(page, 20)
    button(page, "Edit points").click()
    button(page, "Undo").click()
    edits_become(page, f"A{moved[1:]}")
    button(page, "Done").click()
    expect(page.locator("[data-panel=curves]")).to_be_visible()
    page.go_back()
    edits_become(page, f"A{moved[1:]}_5x")


def test_a_set_is_drawn_by_finger_and_scrolling_over_the_map_draws_nothing(visit, api):
    page = visit(f"{SMALL}&dataset=blobs&classes=6", size=(390, 844), has_touch=True, is_mobile=True)
    at_step(page, 20)
    button(page, "Edit points").tap()
    button(page, "Empty map").tap()
    expect(page.locator(".editor .hint")).to_contain_text("Training starts")
    before, (x, y) = page.evaluate("scrollY"), pixel(page, 0.5, 0.2)
    touch = page.context.new_cdp_session(page)
    for kind, down in (("touchStart", 0), ("touchMove", 40), ("touchMove", 80), ("touchEnd", None)):
        fingers = [] if down is None else [{"x": x, "y": y + down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function("(before) => scrollY !== before", arg=before)
    expect(button(page, "Empty map")).to_be_disabled()
    for row, name in enumerate("CDEFAB"):
        button(page, f"Add {name}").click()
        for column in range(1, 5 if name in "AB" else 2):
            box = page.locator(MAP).bounding_box()
            place = {"x": column * box["width"] / 5, "y": (row + 1) * box["height"] / 7}
            page.locator(MAP).click(position=place)
        if name == "C":  # too few to train on, so no run holds them yet
            run_id(page)
            page.reload()
            expect(button(page, "Empty map")).to_be_enabled()
    edits = edits_become(page, r".*_b[^_]+")
    assert "".join(entry[0] for entry in edits.split("_")) == "CDEFAAAaBBBb"
    expect(page.locator("[data-panel=maps] .about")).to_contain_text("the 2 hollow points")
    assert len(trace(page, "test points", f"{MAP} .plot")["x"]) == 2


def test_the_pictures_example_is_marked_and_a_place_pointed_at_takes_its_place(visit, api):
    page = visit(SMALL)
    at_step(page, 20)
    run, title = run_id(page), page.locator("[data-panel=network] h2")
    data = api.get(f"runs/{run}/data").json()
    (left, right), (bottom, top) = data["extent"]
    x, y = api.get(f"runs/{run}/steps/20").json()["inputs"][0]
    mark = page.locator(f"{MAP} .example")
    expect(mark).to_be_visible()
    box, (across, down) = (
        mark.bounding_box(),
        pixel(page, (x - left) / (right - left), (top - y) / (top - bottom)),
    )
    assert abs(box["x"] + box["width"] / 2 - across) + abs(box["y"] + box["height"] / 2 - down) < 3

    with page.expect_response(re.compile("/probe")) as asked:
        page.mouse.click(*pixel(page, 0.1, 0.1))
    page.mouse.move(0, 0)
    expect(title).to_have_text("Your point, at step 20")
    expect(page.locator("[data-panel=network]")).to_contain_text("not trained on")
    shares = asked.value.json()["picture"]["layers"][-1]["values"]
    shown = next(text for text in trace(page, "labels")["text"] if text.startswith("A: "))
    assert abs(int(shown[3:-1]) - 100 * shares[0]) <= 1
    button(page, "Clear your point").click()
    expect(title).to_contain_text("Step 20")


def test_every_neuron_has_a_map_and_a_ticked_input_is_named_in_the_picture(visit):
    page = visit(SMALL)
    at_step(page, 20)
    page.locator(".tabs [value=neurons]").click()
    expect(page.locator("[data-panel=neurons] figure canvas")).to_have_count(8)
    page.get_by_role("checkbox", name="x₁x₂").check()
    page.wait_for_url(re.compile("features=x1,x2,x1x2"))
    expect(page.locator("#network")).to_contain_text("x₁x₂")
