import re

import pytest
from playwright.sync_api import expect

from documents.models import Figure, Panel, Paper
from tests.browsing import serious_axe_findings
from tests.factories import add_figure


@pytest.fixture
def figure(transactional_db):
    paper = Paper.objects.create(title="Limbs")
    add_figure(paper, "A blot.", ["gel_blot"])
    return add_figure(paper, "Shh in embryos.", ["histogram", "gel_blot", "other"])


def test_a_caption_only_figure_has_a_card_and_its_text_stays_text(client_for):
    figure = Figure.objects.create(paper=Paper.objects.create(), position=0, caption="p < 0.05 <script>")
    card = client_for("viewer").get(f"/figures/{figure.pk}/card/").text
    assert "Caption only" in card
    assert "p &lt; 0.05 &lt;script&gt;" in card
    assert "<img" not in card


def test_a_curator_corrects_by_mouse_or_keyboard_and_takes_it_back(figure, page_for):
    page = page_for("curator")
    page.goto("/figures/?q=Shh")
    word = page.locator(".figure-word .badge")
    page.get_by_role("button", name="Bar chart, 90% sure").click()
    assert serious_axe_findings(page) == []
    page.get_by_role("menuitemradio", name="Whole mount").click()
    expect(word).to_have_text(["Whole mount", "Gel or blot", "Other"])
    expect(page.get_by_role("button", name="Whole mount, corrected")).to_be_focused()
    expect(page.locator("figcaption mark")).to_have_text("Shh")

    for key in "ArrowRight", "Enter", "p", "Enter":
        page.keyboard.press(key)
    expect(word).to_have_text(["Whole mount", "Plate", "Other"])
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Figure-word")).to_be_focused()

    page.get_by_role("button", name="Plate, corrected").click()
    page.get_by_role("menuitem", name="Take the correction back").click()
    expect(word).to_have_text(["Whole mount", "Gel or blot", "Other"])
    assert [panel.type for panel in figure.panels.all()] == ["whole_mount", "gel_blot", "other"]


def test_a_failed_save_says_so_and_changes_nothing(figure, page_for):
    page = page_for("curator")
    page.goto("/figures/?q=Shh")
    Panel.objects.filter(type="histogram").delete()
    page.get_by_role("button", name="Bar chart").click()
    page.get_by_role("menuitemradio", name="Plate").click()
    expect(page.get_by_role("alert")).to_contain_text("not saved. There is no such panel")
    expect(page.locator(".figure-word .badge")).to_have_text(["Bar chart", "Gel or blot", "Other"])
    assert "404" in page.errors.pop()


def test_a_viewer_zooms_and_finds_look_alikes_but_cannot_correct(figure, page_for):
    page = page_for("viewer")
    page.goto("/figures/")
    page.evaluate("import('/static/gallery.js').then((gallery) => gallery.toggleZoom(document.body))")
    zoom = page.get_by_role("dialog")
    expect(zoom).to_contain_text("Shh in embryos.")
    expect(zoom.get_by_role("img")).to_have_attribute("src", re.compile(f"/{figure.pk}/zoom.jpg"))
    page.keyboard.press("ArrowRight")
    expect(zoom).to_contain_text("A blot.")
    assert serious_axe_findings(page) == []
    page.keyboard.press("Escape")

    page.locator(f"#figure-{figure.pk}").get_by_role("button", name="Gel or blot").click()
    expect(page.get_by_role("menuitemradio")).to_have_count(0)
    page.get_by_role("menuitem", name="Find panels like this").click()
    expect(page.get_by_role("heading", name="Panels that look like this one")).to_be_visible()
    expect(page.locator("figcaption")).to_have_text("A blot.")


def test_a_figure_word_is_chosen_by_ticking_types(figure, page_for):
    page = page_for("viewer")
    page.goto("/figures/?word=10000000101")
    expect(page.locator("figcaption")).to_have_text("Shh in embryos.")
    page.get_by_role("button", name="Figure-word").click()
    for name in "Bar chart", "Other":
        page.get_by_role("checkbox", name=name, exact=True).click()
    page.locator("#ticked-types").get_by_role("button", name="Search").click()
    expect(page.locator("figcaption")).to_have_text("A blot.")


def test_a_panel_shows_its_part_of_the_caption_and_the_reverse(transactional_db, page_for):
    paper = Paper.objects.create()
    add_figure(paper, "Limbs. (A) A blot. (B) Two <b> embryos.", ["gel_blot", "whole_mount", "whole_mount"], "ABB")
    page = page_for("viewer")
    page.goto(f"/papers/{paper.pk}/")
    expect(page.locator("figcaption span:visible")).to_have_text(["Limbs.", "(A) A blot."])
    page.mouse.move(5, 5)
    page.get_by_role("button", name="B: Whole mount").first.hover()
    expect(page.locator("figcaption span:visible")).to_have_text(["Limbs.", "(B) Two <b> embryos."])
    page.keyboard.press("c")
    page.get_by_text("(A) A blot.").hover()
    expect(page.locator(".panel[data-lit]")).to_have_attribute("data-type", "gel_blot")
