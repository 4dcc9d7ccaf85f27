import pytest
from playwright.sync_api import expect

from classification.models import Topic
from classification.topics.deciding import decide
from tests.browsing import log_in
from tests.factories import add_paper

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_form_is_sent_once_however_often_it_is_clicked(topic, page_for):
    decide(topic, {add_paper(topic).pk: verdict for verdict in ("relevant", "irrelevant")}, None, "imported")
    page, sent = page_for("admin"), []
    page.goto(f"/topics/{topic.pk}/models/")
    page.route("**/models/**", lambda route: (sent.append(route.request.method), route.fulfill(status=204)))
    page.get_by_role("button", name="Train", exact=True).dblclick(delay=200)
    page.goto("/")
    assert sent.count("POST") == 1


def test_a_form_opened_before_logging_in_again_is_accepted(page_for):
    page = page_for("admin")
    page.goto("/topics/new/")
    page.get_by_label("Name", exact=True).fill("Limbs")
    page.get_by_label("What is relevant").fill("The limb bud")
    expect(page.get_by_label("Target recall")).to_have_value("95.0")
    page.get_by_label("Target recall").fill("97.5")
    log_in(page.context.new_page(), "admin")
    page.get_by_role("button", name="Create topic").click()
    page.wait_for_url("**/queue/")
    assert Topic.objects.get(name="Limbs").target_recall == 0.975


def test_the_login_page_never_replaces_part_of_another(topic, page_for):
    page, row = page_for("curator"), add_paper(topic)
    row.tags.create(name="limb")
    page.goto(f"/topics/{topic.pk}/papers/{row.paper_id}/")
    page.context.clear_cookies(name="figtriage_session")
    page.get_by_role("button", name="Remove the tag limb").click()
    expect(page.locator("#toast")).to_contain_text("You are logged out")
    expect(page.get_by_role("heading", name="History and notes")).to_be_visible()


def test_an_archived_topic_offers_no_way_to_add_papers(topic, page_for):
    page = page_for("curator")
    Topic.objects.update(archived=True)
    page.goto(f"/topics/{topic.pk}/add/")
    expect(page.get_by_text("This topic is archived")).to_be_visible()
    expect(page.get_by_role("button", name="Add papers")).to_have_count(0)
