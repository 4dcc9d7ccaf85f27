import csv

import pytest
from playwright.sync_api import expect

from classification.models import Decision
from classification.topics.deciding import decide
from jobs.running import work_off
from tests.browsing import log_in
from tests.factories import add_figure, add_papers

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def papers(topic):
    for membership in add_papers(topic, 4, relevant=True) + add_papers(topic, 4, relevant=False):
        add_figure(membership.paper)
    work_off()


def shown(page):
    return page.locator("article.paper:visible")


def press_for_another_paper(page, key):
    """Gives the id of the paper that was left."""
    left = shown(page).get_attribute("data-paper")
    page.keyboard.press(key)
    expect(page.locator(f'article[data-paper="{left}"]')).to_be_hidden()
    return int(left)


def decisions(topic):
    return dict(topic.current_memberships.exclude(decision="").values_list("paper", "decision"))


def test_keyboard_review_with_undo(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    place = page.get_by_role("button", name="Next", exact=True).bounding_box()
    first, second, _skipped, fourth = (press_for_another_paper(page, key) for key in "rinm")
    expect(page.locator("#status")).to_contain_text("Saved as maybe")
    assert decisions(topic) == {first: "relevant", second: "irrelevant", fourth: "maybe"}

    press_for_another_paper(page, "u")
    expect(shown(page)).to_have_attribute("data-paper", str(fourth))
    expect(shown(page).locator(".steps")).to_contain_text("took back")
    assert decisions(topic) == {first: "relevant", second: "irrelevant"}

    for key in "pp":
        press_for_another_paper(page, key)
    expect(page.get_by_role("button", name="Irrelevant")).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("z")
    expect(page.locator("#zoom")).to_be_visible()
    page.keyboard.press("z")
    shown(page).get_by_label("Add a note").press_sequentially("rim")
    shown(page).get_by_role("button", name="Save").click()
    expect(shown(page).locator(".steps")).to_contain_text("curator: rim")
    assert len(decisions(topic)) == 2
    assert page.get_by_role("button", name="Next", exact=True).bounding_box() == place


def test_a_decision_that_fails_to_save_says_so_and_is_kept(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    page.route("**/decisions/", lambda route: route.abort())
    first, second = (press_for_another_paper(page, key) for key in "ri")
    expect(page.locator("#unsaved")).to_contain_text("Not saved: relevant")
    assert decisions(topic) == {}
    page.unroute("**/decisions/")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#unsaved")).to_be_hidden()
    assert decisions(topic) == {first: "relevant", second: "irrelevant"}
    page.errors[:] = [error for error in page.errors if "ERR_FAILED" not in error]


def test_a_save_whose_reply_is_cut_is_recorded_once_and_can_be_undone(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    page.route("**/decisions/", lambda route: (route.fetch(), route.abort()), times=1)
    press_for_another_paper(page, "r")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#status")).to_contain_text("Saved as relevant")
    page.keyboard.press("u")
    expect(page.locator("#status")).to_contain_text("Undone")
    assert decisions(topic) == {}
    page.errors[:] = [error for error in page.errors if "ERR_FAILED" not in error]


def test_a_tag_that_is_refused_costs_neither_the_note_nor_later_saves(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    shown(page).get_by_label("Add a note").fill("See Fig. 2")
    shown(page).get_by_label("Add tags").fill("x" * 51)
    page.keyboard.press("Escape")
    first, second = (press_for_another_paper(page, key) for key in "ri")
    expect(page.locator("#status")).to_contain_text("Saved as irrelevant")
    expect(page.locator("#toast")).to_contain_text("A tag can have 50 characters")
    assert decisions(topic) == {first: "relevant", second: "irrelevant"}
    assert topic.current_memberships.get(paper=first).notes.get().text == "See Fig. 2"
    page.errors[:] = [error for error in page.errors if "400" not in error]


def test_enter_on_a_ticked_paper_decides_nothing(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/queue/")
    page.locator("[name=paper]").first.check()
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Mark maybe").click()
    expect(page.get_by_text("1 paper marked maybe.")).to_be_visible()
    assert Decision.objects.get().verdict == "maybe"


def test_closing_a_page_hands_its_papers_to_a_teammate_who_waits(topic, page_for):
    decide(topic, dict.fromkeys(topic.current_memberships.values_list("pk", flat=True)[2:], "maybe"), None)
    ann, bo = (page_for("curator", name) for name in ("ann", "bo"))
    ann.goto(f"/topics/{topic.pk}/review/")
    expect(ann.locator("article.paper")).to_have_count(2)
    bo.goto(f"/topics/{topic.pk}/review/")
    expect(bo.get_by_text("ann has papers open")).to_be_visible()
    ann.goto("/")
    expect(shown(bo)).to_be_visible()


def test_the_controls_stay_on_a_phones_screen_after_a_decision(topic, page_for):
    page = page_for("curator")
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"/topics/{topic.pk}/review/")
    press_for_another_paper(page, "r")
    expect(page.locator("#status")).to_contain_text("Saved as relevant")
    for control in page.locator("#controls button").all():
        expect(control).to_be_in_viewport(ratio=1)


def test_two_curators_share_a_queue(topic, page_for):
    pages = [page_for("curator", name) for name in ("ann", "bo")]
    for page in pages:
        page.goto(f"/topics/{topic.pk}/review/")
        expect(page.locator("article.paper")).to_have_count(3)
    seen = [press_for_another_paper(page, "r") for _ in range(3) for page in pages]
    assert len(set(seen)) == 6
    for page in pages:
        page.keyboard.press("u")
        expect(page.locator("#status")).to_contain_text("Undone")
    assert set(decisions(topic)) == set(seen[:4])


def test_search_bulk_decision_and_export(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/queue/")
    page.get_by_role("searchbox").fill("figure")
    page.keyboard.press("Enter")
    page.wait_for_url("**/queue/?q=figure")
    for box in page.locator("[name=paper]").all()[:3]:
        box.check()
    page.get_by_role("button", name="Mark relevant").click()
    expect(page.get_by_text("3 papers marked relevant.")).to_be_visible()
    page.get_by_role("link", name="Relevant", exact=True).click()
    page.get_by_role("button", name="Export 3").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert [row["decision"] for row in csv.DictReader(file)] == ["relevant"] * 3


def test_a_double_click_decides_one_paper(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    expect(page.locator("article.paper")).to_have_count(3)
    page.get_by_role("button", name="Irrelevant").dblclick()
    press_for_another_paper(page, "m")
    expect(page.locator("#status")).to_contain_text("Saved as maybe")
    assert sorted(decisions(topic).values()) == ["irrelevant", "maybe"]


def test_what_is_typed_is_saved_with_the_decision(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    shown(page).get_by_label("Add a note").fill("See Fig. 2")
    shown(page).get_by_label("Add tags").fill("limb")
    page.keyboard.press("Escape")
    row = topic.current_memberships.get(paper=press_for_another_paper(page, "r"))
    expect(page.locator("#status")).to_contain_text("Saved as relevant")
    assert (row.notes.get().text, row.tags.get().name) == ("See Fig. 2", "limb")


def test_work_is_saved_after_logging_in_again_in_another_tab(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/review/")
    expect(page.locator("article.paper")).to_have_count(3)
    page.context.clear_cookies(name="figtriage_session")
    shown(page).get_by_label("Add a note").fill("See Fig. 2")
    page.keyboard.press("Escape")
    paper_id = press_for_another_paper(page, "r")
    expect(page.locator("#unsaved")).to_contain_text("You are logged out")
    log_in(page.context.new_page(), "curator")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#unsaved")).to_be_hidden()
    assert decisions(topic) == {paper_id: "relevant"}
    assert topic.current_memberships.get(paper=paper_id).notes.get().text == "See Fig. 2"
    page.errors[:] = [error for error in page.errors if "401" not in error]


def test_going_back_to_the_queue_shows_what_was_decided(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/queue/?decision=undecided")
    page.locator(".about > a").first.click()
    page.wait_for_url("**/papers/**")  # until it has loaded, its buttons do nothing
    page.get_by_role("button", name="Maybe").click()
    expect(page.locator("#status")).to_contain_text("Saved as maybe")
    page.go_back(wait_until="commit")
    expect(page.locator("#ticked")).to_have_text("7 papers")


def test_sorting_stays_in_the_list_to_read_and_a_search_looks_beyond_it(topic, page_for):
    page = page_for("curator")
    page.goto(f"/topics/{topic.pk}/queue/?reading=to_read")
    page.get_by_label("Sort").select_option("oldest")
    page.wait_for_url(lambda url: "sort=oldest" in url)
    assert "reading=to_read" in page.url
    page.get_by_role("searchbox").fill("figure")
    page.keyboard.press("Enter")
    page.wait_for_url("**/queue/?q=figure&sort=oldest")
