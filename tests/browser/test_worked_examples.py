"""The last chapter's figures answer to their controls."""

from playwright.sync_api import expect

from tests.browser.lab import button


def test_each_figure_of_the_last_chapter_can_be_tried(visit, api):
    page = visit("lesson/relatives")

    def go_to(title, name):
        page.get_by_role("link", name=title).click()
        page.locator(f"#scene-{name} .question button").first.click()
        return page.locator(f"#scene-{name} .figure:last-child")

    first = page.locator("[data-panel=relatives] [data-part=gaussian] .plot")
    expect(first).to_contain_text("×")
    before = first.get_attribute("aria-label")
    button(page, "New draw").click()
    expect(first).not_to_have_attribute("aria-label", before)

    figure = go_to("Dropout in a linear model", "ridge")
    figure.get_by_role("slider", name="Keep").fill("0.8")
    with page.expect_response("**/api/ridge?keep=0.8&seed=1") as trained:
        button(page, "Train again").click()
    expect(figure).to_contain_text(trained.value.json()["finding"]["detail"])

    figure = go_to("The mean, and the spread", "variance")
    figure.get_by_role("slider", name="Keep").fill("1")
    expect(figure).to_contain_text("The variance is the same in training and at test time.")

    figure = go_to("Dropout on images", "channels")
    figure.get_by_role("button", name="New masks").click()
    lost = sum(not mask[0][0] for mask in api.get("channels?seed=1").json()["by_channel"]["masks"])
    expect(figure.get_by_label(f"A coin for each channel: {lost} of 4")).to_be_visible()

    places = go_to("Dropout in transformers", "transformer").locator(".place:visible")
    button(page, "PyTorch").click()
    expect(places).to_have_count(4)
    button(page, "The paper").click()
    expect(places).to_have_count(3)
