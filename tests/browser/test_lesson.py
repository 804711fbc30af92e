"""Every scene of the lesson, on a small projector."""

from math import comb

from playwright.sync_api import expect

from dropout_lab.app.lesson.folder import Lesson
from tests.browser.looks import overflow, serious_findings, smallest_text
from tests.lesson_answers import RIGHT_ANSWERS, right_answers

RACES = ("overfitting", "race", "hurts")
DIAGRAMS = ("transformer",)
# The facts that a revealed figure prints too.
IN_THE_FIGURE = {
    "overfitting": ["twin_error"],
    "scaling": ["scaling_scaled", "scaling_draws"],
    "race": ["dropout_error", "twin_error"],
    "test-time": ["train_answers"],
    "removal": ["intact_dropout", "quarter_dropout", "intact_twin", "quarter_twin"],
    "pairs": ["relative_dependence_dropout", "relative_dependence_twin"],
    "ensemble": ["agreement", "ensemble_error", "full_error"],
    "hurts": ["dropout_error", "twin_error"],
    "pytorch": ["dropout_error", "correct_error"],
    "sensors": ["stopping_dropout", "stopping_stopped"],
    "monte-carlo": ["twin_calibration", "monte_carlo_calibration"],
    "variance": ["variance_ratio", "variance_spread"],
    "channels": ["pixel_wobble", "channel_wobble"],
}


def each_tile_shows_its_step_and_error(scene):
    expect(scene.locator(".tile .value:visible")).to_have_count(8)
    tile = scene.locator(".tile:visible").first
    step, error = (tile.locator(part).bounding_box() for part in (".name", ".value"))
    assert error["y"] >= step["y"] + step["height"] - 1  # too narrow for one line


def test_the_clicker_alone_brings_up_each_answer_and_its_evidence(visit, api):
    page = visit("lesson", size=(1024, 768), projector=True)
    said = {}
    for name in Lesson().files():
        scene, answer = page.locator(f"#scene-{name}"), api.get(f"lesson/{name}").json()
        page.wait_for_url(f"**/lesson/{name}")
        expect(scene).not_to_contain_class("waiting")
        expect(scene.locator(".words")).not_to_contain_text("…", use_inner_text=True)
        expect(scene.locator(".answer")).to_be_hidden()
        assert overflow(page) == [], name
        page.keyboard.press("PageDown")
        if name in RACES:
            expect(page.locator(".pager .next")).to_have_text("Finish")
            page.keyboard.press("PageDown")
        expect(scene.locator("[data-verdict=right]")).to_have_attribute("value", str(answer["right"]))
        expect(scene.locator(".answer")).to_be_visible()
        if name not in DIAGRAMS:
            expect(scene.locator(".figure:last-child .js-plotly-plot:visible").first).to_be_visible()
        for fact in IN_THE_FIGURE.get(name, ()):
            expect(scene.locator(".stage")).to_contain_text(answer["facts"][fact], use_inner_text=True)
        if name == "ensemble":
            each_tile_shows_its_step_and_error(scene)
        assert overflow(page) == [], name
        assert smallest_text(page, ".words p:not(.chapter)") >= 24, name
        assert smallest_text(page, ".stage text") >= 18, name
        said[name] = scene.locator("[data-fact]").evaluate_all(
            "(facts) => Object.fromEntries(facts.map((fact) => [fact.dataset.fact, fact.textContent]))"
        )
        page.keyboard.press("PageDown")
    assert serious_findings(page) == []
    assert right_answers(api) == RIGHT_ANSWERS

    def last(preset, network, series):
        run = api.post(f"examples/{preset}").json()["id"]
        return api.get(f"runs/{run}/metrics").json()[network][series][-1]

    assert said["overfitting"]["twin_error"] == f"{last('default', 'twin', 'test_error'):.1%}"
    assert said["race"]["dropout_error"] == f"{last('default', 'dropout', 'test_error'):.1%}"
    assert said["hurts"]["dropout_error"] == f"{last('hurts', 'dropout', 'test_error'):.1%}"
    assert said["pytorch"]["correct_error"] == f"{last('swapped_keep', 'correct', 'test_error'):.1%}"
    losses = said["two-losses"]
    assert losses["train_loss"] == f"{last('default', 'dropout', 'train_loss'):.2f}"
    assert float(losses["batch_loss"]) > float(losses["train_loss"]) > float(losses["test_loss"])
    run = "runs/" + api.post("examples/default").json()["id"]
    kept = [
        sum(layer["mask"])
        for step in range(1, 41)
        for layer in api.get(f"{run}/mask?step={step}").json()["layers"][1:]
    ]
    assert int(said["coin"]["exactly_half"]) == kept.count(10) < 2 * 120 * comb(20, 10) / 2**20
    assert said["ensemble"]["agreement"] == f"{api.get(f'{run}/ensemble').json()['agreement']:.1%}"
    ablation = api.get(f"{run}/ablation").json()
    assert said["removal"]["quarter_twin"] == f"{ablation['twin'][ablation['fraction'].index(0.25)]:.1%}"


def test_a_scene_opens_by_its_address_and_going_back_works(visit):
    page = visit("lesson/hurts")
    expect(page.locator("#scene-hurts .idea")).to_contain_text("200 points")
    page.get_by_role("link", name="Is more training better?").click()
    expect(page.locator("#scene-overfitting .idea")).to_contain_text("150 points")
    page.get_by_role("button", name="It keeps falling").click()
    page.get_by_role("button", name="Finish").click()
    page.get_by_role("button", name="Next").click()
    page.wait_for_url("**/lesson/bagging")
    page.go_back()
    expect(page.locator("#scene-overfitting .question")).to_contain_text("your guess")
    page.go_back()
    expect(page.locator("#scene-hurts .idea")).to_contain_text("200 points")


def test_the_answer_does_not_depend_on_where_the_timeline_is(visit):
    page = visit("lesson/coin")
    scene = page.locator("#scene-coin")
    expect(scene.locator(".plot.main")).to_have_attribute("data-step", "40")
    scene.get_by_role("slider", name="Step").fill("0")
    scene.get_by_role("button", name="Yes, always").click()
    expect(scene.locator("[data-verdict=right]")).to_contain_text("No, it varies")
    scene.get_by_role("slider", name="Step").fill("0")
    expect(scene.locator(".plot.main")).to_have_attribute("data-step", "0")
    expect(scene.locator("[data-verdict=right]")).to_contain_text("No, it varies")
    page.get_by_role("button", name="Back", exact=True).click()
    expect(scene.locator(".answer")).to_be_hidden()


def test_a_visit_to_the_lab_keeps_the_scene_its_step_and_its_answer(visit):
    page = visit("lesson/race")
    scene = page.locator("#scene-race")
    scene.get_by_role("button", name="The twin").click()
    page.get_by_role("button", name="Finish").click()
    scene.get_by_role("slider", name="Step").fill("700")
    page.get_by_role("link", name="Lab", exact=True).click()
    page.wait_for_url("**/runs/**")
    page.get_by_role("link", name="Lesson", exact=True).click()
    expect(scene.locator("[data-panel=maps]")).to_have_attribute("data-step", "700")
    expect(scene.locator("[data-verdict=wrong]")).to_contain_text("The twin")


def test_an_unknown_scene_gives_a_page_with_a_way_on(visit):
    page = visit("lesson/<b>nonsense", allow=["404"])
    expect(page.get_by_role("heading", name="Scene not found")).to_be_visible()
    page.get_by_role("link", name="Open the lesson").click()
    expect(page.locator("#scene-overfitting")).to_be_visible()
