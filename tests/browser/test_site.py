"""What the static site alone does. Tests marked `both_hosts` cover what it shares with the server."""

import re
import shutil

import pytest
from playwright.sync_api import expect

import dropout_lab
from benchmarks.static_host import StaticHost
from tests.api.test_workbooks import TYPED, xlsx
from tests.browser.lab import FINISHED, at_step, button, crosses, dropped_by, run_id
from tests.browser.site import api_of, build_site, started
from tests.lesson_answers import RIGHT_ANSWERS, right_answers

on_the_site = pytest.mark.parametrize("host", ["site"])
NO_SHARED_WORKERS = "delete window.SharedWorker"


def test_a_first_visit_shows_a_marked_recording_and_then_works_offline(visit, site, server_api):
    with StaticHost(site.folder) as own:
        own.held = "packages.zip"
        page = visit(f"{own.url}/index.html{FINISHED}&seed=5", allow=["ERR_", "Failed to fetch"])
        at_step(page, 3000)
        expect(page.locator("#starting")).to_contain_text(
            "This is a recording of the default run. The connection"
        )
        assert crosses(page) == dropped_by(server_api, server_api.post("examples/default").json()["id"], 3000)

        own.held = None
        at_step(started(page), 300)
        expect(page.locator("#starting")).to_be_hidden()
        run, api = run_id(page), api_of(page, own.url)
        api.patch(f"runs/{run}", json={"name": "Kept"})
        curves = api.get(f"runs/{run}/metrics").json()
        expect(page.locator("html")).to_contain_class("kept-offline")
        assert [path for path in own.asked if not path.startswith("/course/lab/")] == []

    # With the host gone, and in a worker of its own, which has only what the browser has stored.
    later = page.context.new_page()
    later.add_init_script(NO_SHARED_WORKERS)
    later.goto(page.url)
    at_step(started(later), 300)
    expect(later).to_have_title("Kept · Dropout Lab")
    assert api_of(later, own.url).get(f"runs/{run}/metrics").json() == curves
    expect(page.locator("#starting")).to_contain_text("opened anew in another tab")
    later.goto(f"{own.url}/lesson/coin")
    expect(later.locator("#scene-coin h1")).to_be_visible()


def test_a_new_build_is_picked_up_with_its_own_lesson_and_the_old_runs(visit, site, tmp_path):
    shutil.copytree(site.folder, tmp_path / "site")
    (lesson := tmp_path / "lesson").mkdir()
    (lesson / "1-mine.md").write_text("# My own scene\n\nWords.\n\n## Notes\n\nA secret.\n", encoding="utf-8")
    with StaticHost(tmp_path / "site") as own:
        page = started(visit(f"{own.url}/?steps=5&name=Mine"))
        build_site(own.folder, "--lesson", lesson)
        page.get_by_role("link", name="Lesson", exact=True).click()
        expect(page.get_by_role("heading", name="My own scene")).to_be_visible()
        assert "Mine" in [run["name"] for run in api_of(started(page), own.url).get("runs").json()]


@on_the_site
def test_two_tabs_show_one_run_and_moving_between_pages_starts_nothing_again(visit):
    first = visit("?paused=true")
    run_id(first)
    second = visit(first.url)
    at_step(second, 0)
    button(second, "One step").click()
    at_step(first, 1)
    first.get_by_role("link", name="Experiments").click()
    expect(first.locator("#result")).to_have_attribute("data-status", "finished")
    expect(first.get_by_role("link", name="API")).to_have_count(0)
    expect(first.locator(".kinds")).not_to_contain_text("paper")


@on_the_site
@pytest.mark.parametrize("settings", [{"mask_per": "example"}, {"method": "gaussian"}, {"preset": "digits"}])
def test_masks_and_batches_are_the_servers_and_files_move_both_ways(api, settings, tmp_path):
    native = dropout_lab.train(steps=20, seed=9, **settings)
    run = api.post("runs", json={"steps": 20, "seed": 9, "speed": None} | settings).json()["id"]
    api.get(f"runs/{run}/events", params={"include": "metrics"})  # which ends with the run
    theirs, ours = api.get(f"runs/{run}/steps/20").json(), native.numbers(20)
    assert [theirs[name] for name in ("masks", "gates", "targets")] == [
        ours[name] for name in ("masks", "gates", "targets")
    ]
    assert theirs["loss"] == pytest.approx(ours["loss"], rel=1e-3)

    (file := tmp_path / "site.dropout").write_bytes(api.get(f"runs/{run}/export").content)
    assert dropout_lab.load(file).metrics == api.get(f"runs/{run}/metrics").json()
    opened = api.post("runs/import", content=native.save(tmp_path / "native").read_bytes()).json()["id"]
    assert api.get(f"runs/{opened}/metrics").json() == native.metrics


@on_the_site
def test_every_scene_has_the_answer_that_it_teaches(api):
    assert right_answers(api) == RIGHT_ANSWERS


def test_a_panel_and_a_scene_embed_alone_in_another_sites_page(visit, site, shared_site, tmp_path):
    codes = []
    for path, choice in ((f"{FINISHED}&seed=4", "Remove neurons"), ("lesson/coin", None)):
        page = shared_site.new_tab()
        page.goto(f"{site.url}/{path}")
        page.wait_for_url(re.compile("run=|coin$"))
        button(page, "Share").click()
        if choice:
            page.get_by_label("What to show").select_option(label=choice)
        expect(page.get_by_label("Embed code")).to_have_value(re.compile(f"#embed{'=' * bool(choice)}"))
        codes.append(page.get_by_label("Embed code").input_value())
        page.close()

    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{"".join(codes)}', encoding="utf-8")
    with StaticHost(tmp_path) as course:
        page = visit(f"{course.url}/", size=(1000, 1400))
        panel, scene = (page.locator("iframe").nth(i).content_frame for i in (0, 1))
        expect(
            started(panel).locator("[data-tab=ablation] [data-part=curve] .js-plotly-plot")
        ).to_be_visible()
        expect(panel.locator(".card:visible")).to_have_count(1)
        expect(panel.get_by_role("link", name="Open in Dropout Lab")).to_have_attribute(
            "href", re.compile("seed=4")
        )
        scene.get_by_role("button", name="Reveal").click()
        expect(scene.locator("[data-verdict=right]")).to_be_visible()
        expect(scene.locator(".scene")).to_have_count(1)
        expect(scene.locator(".top")).to_be_hidden()


@on_the_site
def test_a_workbook_is_read_in_the_browser(api):
    assert api.post("datasets", content=xlsx(All=TYPED)).json()["rows"] == 24


@on_the_site
def test_the_embed_code_is_copied(visit):
    page = visit("?paused=true&keep=0.6")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    run_id(page)
    button(page, "Share").click()
    expect(page.locator("#share")).to_contain_text("Devices round numbers differently")
    page.get_by_label("What to show").select_option("network")
    page.get_by_label("Embed code").click()
    expect(page.get_by_label("Embed code")).to_have_value(re.compile("embed=network"))
    button(page, "Copy embed code").click()
    expect(page.locator("#notice")).to_contain_text("Copied")
    assert re.match(
        r'<iframe src="http.*/lab/\?keep=0.6&amp;seed=0.*#embed=network"',
        page.evaluate("navigator.clipboard.readText()"),
    )
