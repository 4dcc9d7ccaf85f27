"""One upload's way through two groups."""

import pytest
from playwright.sync_api import expect

from classification.models import Topic
from jobs.running import work_off
from tests.browsing import faults_on_a_phone, serious_axe_findings

pytestmark = pytest.mark.django_db(transaction=True)

SHEET = b"""title,abstract
Shh expression in the mouse embryo limb,Gene expression in the mouse embryo was mapped by in situ hybridization.
Gliomas in ageing rats,Tumours grew in the brain.
"""


def test_from_upload_by_referral_and_curation_to_the_feed(topic, tumours, page_for):
    ann, bo = page_for("curator", "ann"), page_for("curator", "bo")
    bo.user.topics.set([tumours])
    Topic.objects.filter(pk=topic.pk).update(rejection_reasons="No expression\nNot mouse")
    Topic.objects.filter(pk=tumours.pk).update(takes_referrals=True, follows=topic, follows_accepted=True)
    ann.goto(f"/topics/{topic.pk}/add/")
    ann.locator("input[type=file]").first.set_input_files({"name": "week.csv", "mimeType": "text/csv", "buffer": SHEET})
    expect(ann.get_by_text("Reading week.csv")).to_be_visible()
    work_off()

    ann.goto("/")
    ann.get_by_role("link", name=f"Review {topic}").click()
    card = ann.locator("article.paper:visible")
    expect(card).to_contain_text("Shh expression")
    expect(card).to_contain_text(topic.description)
    ann.wait_for_load_state()
    ann.keyboard.press("r")
    expect(card).to_contain_text("Gliomas")
    ann.keyboard.press("g")
    expect(ann.get_by_role("radio", name="Tumours")).to_be_focused()
    assert not serious_axe_findings(ann)
    ann.keyboard.press("Tab")
    ann.keyboard.type("Rat glioma, figure 2\n")
    expect(card).to_contain_text("Sent to Tumours")
    ann.keyboard.press("2")
    expect(ann.locator("#status")).to_contain_text("Saved as irrelevant (Not mouse): Gliomas")
    work_off()
    assert tumours.current_memberships.count() == 2

    bo.goto("/")
    expect(bo.get_by_text("From ann: Rat glioma, figure 2")).to_be_visible()
    bo.get_by_role("link", name="Gliomas in ageing rats").click()
    expect(bo.get_by_role("main")).not_to_contain_text(topic.name)
    bo.wait_for_load_state()
    bo.keyboard.press("r")
    expect(bo.get_by_role("heading", name="Curation")).to_be_visible()
    bo.goto(f"/topics/{tumours.pk}/queue/?decision=relevant")
    bo.get_by_label("Tick every paper").check()
    bo.get_by_role("button", name="Assign or move").click()
    bo.get_by_label("Assign to").select_option("bo")
    assert not serious_axe_findings(bo)
    bo.get_by_role("button", name="Hand on").click()
    expect(bo.get_by_text("1 paper assigned to bo. Undo")).to_be_visible()

    bo.goto("/")
    expect(bo.get_by_role("heading", name="Assigned to you")).to_be_visible()
    expect(bo.get_by_role("heading", name="Sent to you")).to_be_hidden()
    bo.get_by_role("link", name="Gliomas in ageing rats").click()
    bo.get_by_label("Stage").select_option("curated")
    bo.get_by_label("Accession").fill("MTB:1")
    bo.keyboard.press("Enter")
    expect(bo.get_by_text("bo set the stage to curated")).to_be_visible()
    bo.set_viewport_size({"width": 390, "height": 844})
    assert not faults_on_a_phone(bo)

    changes = bo.request.get("/api/changes/").json()["changes"]
    assert [(change["kind"], change["value"], change["user"]) for change in changes] == [
        ("decision", "relevant", "bo"),
        ("assignee", "bo", "bo"),
        ("stage", "curated", "bo"),
        ("accession", "MTB:1", "bo"),
    ]
    assert [change["value"] for change in ann.request.get("/api/changes/").json()["changes"]] == [
        "relevant",
        "irrelevant",
    ]
