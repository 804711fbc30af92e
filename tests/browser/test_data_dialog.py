"""From a dropped file to a network training on it."""

import re

import pytest
from playwright.sync_api import expect

from tests.api.test_workbooks import TYPED, xlsx

PAUSED = "?seed=5&paused=true"
FILE = "id;width;depth;price;<i>kind</i>;batch\n" + "".join(
    f"{i + 1};{i % 2 * 5 + i % 3},5;{i % 7 or 'NA'};{i * 7 % 41},25;{['<b>oak</b>', 'elm'][i % 2]};A\n"
    for i in range(40)
)


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, bytes]) => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([new Uint8Array(bytes)], name));
            return dropped;
        }""",
        [name, list(content)],
    )
    page.dispatch_event("#network", "drop", {"dataTransfer": files})


@pytest.mark.both_hosts
def test_a_dropped_file_is_previewed_changed_and_trained_on(visit):
    page = visit(PAUSED)
    expect(page.locator("#network")).to_have_attribute("data-step", "0")
    dialog = page.locator("#data")
    drop(page, "wood.csv", FILE.encode())
    expect(dialog.locator(".guess")).to_contain_text("“<i>kind</i>” is a guess")
    dialog.get_by_role("checkbox", name="width").uncheck()
    dialog.locator("[name=target]").select_option("price")
    expect(dialog.get_by_role("button", name="Regression", exact=True)).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(dialog.locator("tr", has_text="row numbers")).to_contain_text("id")
    expect(dialog.locator("tr", has_text="depth")).to_contain_text("6 filled")

    dialog.locator("[name=target]").select_option("<i>kind</i>")
    expect(dialog.locator(".classes li")).to_have_text(["<b>oak</b>20", "elm20"])
    expect(dialog.get_by_role("checkbox", name="width")).not_to_be_checked()
    dialog.get_by_role("checkbox", name="width").check()
    dialog.get_by_role("checkbox", name="id", exact=True).check()
    expect(dialog.locator(".summary")).to_contain_text("4 features")
    dialog.get_by_role("button", name="Train on this").click()
    matrix = page.locator("[data-panel=maps] [data-network=dropout] .predictions[data-kind=confusion]")
    expect(matrix.locator(".heatmap-label").filter(has_text="5")).to_have_count(2)
    expect(matrix.locator(".ytick").last).to_have_text("elm")
    expect(matrix.locator(".ytick").first).to_contain_text("<b>oak")


@pytest.mark.both_hosts
def test_choosing_digits_shows_features_and_wrong_images(visit, api, host):
    page = visit(PAUSED, size=(390, 844))
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Change or upload").click()
    expect(page.locator("#data [value=digits]")).to_be_visible()
    expect(page.locator("#data [value=mnist]")).to_contain_text(["Download, 12 MB"] * (host == "server"))
    page.locator("#data [value=digits]").click()
    maps = page.locator("[data-panel=maps]")
    expect(maps.locator("[data-network=twin] .features canvas").first).to_be_visible()
    run = api.get("runs/current").json()["id"]
    step = api.patch(f"runs/{run}", json={"paused": True}).json()["step"]
    expect(maps).to_have_attribute("data-step", str(step))
    error = api.get(f"runs/{run}/view").json()["portrait"]["networks"]["twin"]["scores"]["test_error"]
    expect(maps.locator("[data-network=twin] .wrong p")).to_have_text(f"Wrong: {round(600 * error)} of 600")


def open_dialog(visit, **options):
    page = visit(PAUSED, **options)
    expect(page.locator("#network")).to_have_attribute("data-step", "0")
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Change or upload").click()
    expect(page.locator("#data [value=moons]")).to_be_visible()
    return page, page.locator("#data")


def choose_file(dialog, name, content):
    with dialog.page.expect_file_chooser() as chooser:
        dialog.locator(".dropzone").click()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def runs_on(api, name):
    (upload,) = (each for each in api.get("datasets").json()["uploads"] if each["name"] == name)
    return api.get(f"datasets/{upload['id']}").json()["runs"]


def test_each_doubt_about_a_file_can_be_settled(visit):
    _, dialog = open_dialog(visit, allow=["422"])
    rows = "".join(f"{i % 3};{'né' if i % 2 else 'là'};1.{200 + i}\n" for i in range(20))
    choose_file(dialog, "rents.csv", f"0;né;1.500\n{rows}".encode("cp1252"))
    expect(dialog.locator(".classes li").last).to_have_text("highest1.5")
    dialog.get_by_label("Decimal mark").select_option(",")
    expect(dialog.locator(".classes li").last).to_have_text("highest1,500")
    dialog.get_by_label("Read column 1 as").select_option("category")
    expect(dialog.locator(".summary")).to_contain_text("4 inputs")
    dialog.get_by_label("Text encoding").select_option("cp1251")
    expect(dialog.locator("tbody")).to_contain_text("né".encode("cp1252").decode("cp1251"))
    dialog.get_by_label("A row names the columns").check()
    expect(dialog.locator(".summary")).to_contain_text("20 rows")
    dialog.locator("[name=target]").select_option("0")
    dialog.get_by_role("button", name="Regression", exact=True).click()
    expect(dialog.locator(".preview .problem")).to_contain_text("needs numbers")
    dialog.get_by_role("button", name="Classes").click()
    expect(dialog.locator(".preview .problem")).to_be_empty()


def test_a_worksheet_is_chosen_and_the_question_of_keep_is_one_click_away(visit):
    page, dialog = open_dialog(visit)
    choose_file(dialog, "birds.xlsx", xlsx(Few=TYPED[:11], All=TYPED))
    expect(dialog.locator(".summary")).to_contain_text("10 rows")
    expect(dialog.get_by_label("Decimal mark")).to_be_hidden()
    dialog.get_by_label("Worksheet").select_option("All")
    expect(dialog.locator(".summary")).to_contain_text("24 rows")
    page.route("**/experiments?*", lambda route: route.fulfill(body="", content_type="text/html"))
    dialog.get_by_role("link", name="Which dropout should I use?").click()
    expect(page).to_have_url(re.compile(r"experiments\?name=choose&dataset=[0-9a-f]{16}&start=1$"))


def test_a_double_click_makes_one_run_and_a_later_change_makes_a_named_copy(visit, api):
    page, dialog = open_dialog(visit, allow=["409"])
    choose_file(dialog, "once.csv", FILE.encode())
    dialog.get_by_role("button", name="Train on this").dblclick()
    expect(page.locator("[data-panel=maps] .legend")).to_contain_text("once.csv")
    assert runs_on(api, "once.csv") == 1
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("button", name="Change or upload").click()
    dialog.get_by_role("button", name="once.csv").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(dialog.locator(".preview .problem")).to_contain_text("used by a run of yours")
    dialog.get_by_label("Name", exact=True).fill("Wood")
    page.keyboard.press("Tab")
    expect(page.locator("[data-panel=maps] .legend")).to_contain_text("Wood")
    expect(page.locator("#settings .dataset")).to_have_text("Wood")
    dialog.locator("[name=target]").select_option("price")
    expect(dialog.get_by_label("Name", exact=True)).to_have_value("Wood (2)")


def test_deleting_an_upload_can_be_undone(visit, api):
    # A stopped clock stays with the browser context. Any option gets this test a context that is not reused.
    page, dialog = open_dialog(visit, reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # so that the offer to undo does not run out on a busy machine
    choose_file(dialog, "spare.csv", FILE.encode())
    dialog.get_by_role("button", name="All data").click()
    row = dialog.get_by_role("button", name="spare.csv")
    row.click()
    dialog.get_by_role("button", name="Delete").click()
    expect(dialog.locator(".library")).to_be_visible()
    expect(row).to_have_count(0)
    dialog.get_by_role("button", name="Undo").click()
    row.click()
    dialog.get_by_role("button", name="Delete").click()
    choose_file(dialog, "next.csv", FILE.encode())
    expect(dialog.get_by_label("Name", exact=True)).to_have_value("next.csv")
    assert "spare.csv" not in api.get("datasets").text


@pytest.mark.both_hosts
def test_a_dropped_export_opens_as_a_run(visit, api):
    run = api.post("runs", json={"dataset": "xor", "seed": 77, "paused": True}).json()["id"]
    page, dialog = open_dialog(visit)
    drop(page, "run.dropout", api.get(f"runs/{run}/export").content)
    expect(dialog).to_be_hidden()
    opened = api.get("runs/current").json()
    assert (opened["settings"]["seed"], opened["id"] != run) == (77, True)


def test_the_real_sets_point_to_the_presets_in_which_dropout_helps(visit):
    page, dialog = open_dialog(visit)
    dialog.locator(".helps").get_by_role("button", name="Penguins").click()
    expect(page.locator("[data-panel=maps] .legend")).to_contain_text("30 mislabelled")


def test_a_failed_download_is_explained_once(visit, api):
    page, dialog = open_dialog(visit)
    sets = api.get("datasets").json()
    (mnist,) = (each for each in sets["built_in"] if each["id"] == "mnist")
    mnist["problem"] = "There is no connection."
    page.route("**/api/datasets/mnist/download", lambda route: route.fulfill(json=mnist))
    page.route("**/api/datasets", lambda route: route.fulfill(json=sets | {"folder_problem": "Reopened."}))
    dialog.locator("[value=mnist]").click()
    expect(dialog.locator(".advice")).to_have_text(mnist["problem"])
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Change or upload").click()
    expect(dialog.locator(".folder")).to_have_text("Reopened.")
    expect(dialog.locator(".advice")).to_be_empty()
