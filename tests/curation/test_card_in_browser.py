import pytest
from playwright.sync_api import expect

from documents.models import Panel
from jobs.running import work_off
from tests.browsing import serious_axe_findings
from tests.factories import add_figure, add_paper, some_text

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def paper(topic):
    paper = add_paper(topic, title=some_text(True, 0, 20), abstract=some_text(True, 1, 400)[:2200]).paper
    for number in range(6):
        add_figure(paper, f"Limbs {number}. {some_text(True, number, 250)}", ["gel_blot", "plate"], "AB")
    work_off()
    return paper


@pytest.fixture
def page(topic, paper, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/papers/{paper.pk}/")
    return page


def test_six_figures_share_one_screen_with_the_abstract_and_the_keys(page):
    expect(page.locator(".sheet img")).to_have_count(6)
    for element in page.locator(".sheet img, .abstract, .plate:visible, [data-does=relevant]").all():
        expect(element).to_be_in_viewport(ratio=0.99)
    assert serious_axe_findings(page) == []
    page.keyboard.press("t")
    expect(page.get_by_label("Add a note")).to_be_focused()
    expect(page.get_by_label("Add a note")).to_have_value("")
    expect(page.locator(".abstract")).to_be_in_viewport(ratio=0.99)


def test_the_keyboard_reaches_figures_panels_and_the_zoom(page):
    large = page.locator(".figure:visible")
    for key in "ArrowRight", "ArrowRight", "ArrowLeft", "j", "j":
        page.keyboard.press(key)
    expect(large).to_contain_text("Limbs 1.")
    expect(large.get_by_role("button", name="Plate")).to_be_focused()
    for key in "z", "ArrowRight", "Escape":
        page.keyboard.press(key)
    expect(large).to_contain_text("Limbs 2.")
    expect(page.locator(".sheet [aria-current=true]")).to_have_text("Figure 3")


@pytest.mark.parametrize("width", [390, 1440])
def test_the_zoom_is_larger_than_the_page_and_its_buttons_are_in_reach(page, width):
    page.set_viewport_size({"width": width, "height": 844})
    on_page = page.locator(".figure:visible .plate").bounding_box()["width"]
    page.get_by_role("button", name="Zoom Figure 1").click()
    zoomed = page.locator("#zoom .plate").bounding_box()["width"]
    assert zoomed >= 1.2 * on_page
    for button in page.locator("#zoom form button").all():
        expect(button).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Larger").click()
    assert page.locator("#zoom .plate").bounding_box()["width"] > zoomed
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_one_key_stars_a_figure_or_a_panel_and_takes_it_back(page, topic):
    stars = page.locator(".stars [aria-controls]")
    for key in "s", "ArrowRight", "j", "s":
        page.keyboard.press(key)
    expect(stars).to_have_text(["Figure 1", "Figure 2A"])
    expect(page.locator(".panel[data-starred]")).to_be_focused()
    assert serious_axe_findings(page) == []
    page.keyboard.press("s")
    page.get_by_role("button", name="B: Plate").click()
    page.get_by_role("menuitem", name="Star this panel").click()
    expect(stars).to_have_text(["Figure 1", "Figure 2B"])
    page.get_by_role("button", name="Take the star off Figure 1").click()
    expect(stars).to_have_text(["Figure 2B"])

    page.goto(f"/topics/{topic.pk}/review/")
    expect(page.locator(".sheet [data-starred][aria-current=true]")).to_have_text("Figure 2")
    assert not Panel.objects.exclude(corrected_at=None).exists()
