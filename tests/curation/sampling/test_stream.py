from datetime import timedelta

import pytest
from django.utils import timezone

from classification.models import Decision, Pile, Topic
from curation.routing.models import Referral
from curation.sampling.drawing import AUDIT_SHARE
from curation.sampling.models import Draw
from documents.models import Paper
from documents.summary import summarise
from jobs.running import work_off
from tests.curation.sampling.reading import arrive
from tests.factories import some_text


@pytest.fixture
def week(stream):
    arrive(stream, relevant=10, irrelevant=150)
    work_off()
    return stream


def change(lead, **settings):
    assert lead.client.patch(lead.url, settings, "application/json").status_code == 200
    work_off()
    lead.topic.refresh_from_db()


def test_a_batch_is_read_to_its_end_and_the_rest_teaches_nothing(week, ann):
    read = ann.read()
    assert sum(paper["journal"] == "relevant" for paper in read) >= 9 and len(read) < 40
    rest = 160 - len(read)
    assert ann.get("progress")["advice"] == f"The reading is done: set the other {rest} papers aside."
    assert [ann.post("set-aside").json()["set_aside"] for _ in range(2)] == [rest, 0]
    work_off()
    week.refresh_from_db()
    assert week.model.relevant + week.model.irrelevant == 50 + len(read)
    assert ann.get("papers", reading="set_aside")["count"] == ann.get("papers", decision="undecided")["count"] == rest
    assert ann.get("recall")["unread"] == rest


def test_each_draw_is_a_row_and_is_marked_only_once_it_is_decided(week, ann):
    draws = list(Draw.objects.select_related("membership"))
    assert draws and {draw.chance for draw in draws} == {AUDIT_SHARE}
    page = f"papers/{draws[0].membership.paper_id}"
    assert "audit" not in ann.page(page)
    ann.read()
    assert "when the audit drew it" in ann.page(page)
    audited = Decision.objects.filter(chance=AUDIT_SHARE, origin="sampled")
    assert {decision.membership_id for decision in audited} == {draw.pk for draw in draws}


@pytest.mark.parametrize("dodge", ["skip", "maybe", "bulk"])
def test_a_draw_without_a_firm_answer_counts_on_the_cautious_side(week, ann, dodge):
    dodged, skipped = Draw.objects.first().membership.paper_id, []
    if dodge == "bulk":
        ann.client.post(f"/topics/{week.pk}/queue/bulk/", {"action": "irrelevant", "paper": dodged})
        assert dodged in [paper["id"] for paper in ann.get("papers", reading="to_read")["results"]]
    while paper := ann.next(skip=skipped):
        if paper["id"] != dodged:
            ann.say(paper["id"], paper["journal"])
        elif dodge == "maybe":
            ann.say(dodged, "maybe")
        else:
            skipped.append(dodged)
    cautious = ann.get("recall")
    assert "whole interval" not in ann.page()
    ann.say(dodged, "irrelevant")
    answered = ann.get("recall")
    assert cautious["draws"] == answered["draws"] and cautious["most_left"] > answered["most_left"]


def test_papers_rejected_in_bulk_are_audited_too(stream, ann):
    arrive(stream, irrelevant=200)
    ticked = list(stream.current_memberships.filter(decision="").values_list("paper", flat=True))
    ann.client.post(f"/topics/{stream.pk}/queue/bulk/", {"action": "irrelevant", "paper": ticked})
    assert 0 < len(ann.read()) == ann.get("recall")["draws"] < 25


def test_a_paper_that_was_set_aside_returns_with_better_evidence_or_when_it_is_sent(week, ann, lead):
    change(lead, sets_aside_by_itself=True)
    ann.read()
    lifted, sent = week.current_memberships.filter(pile=Pile.ASIDE, decision="")[:2]
    Paper.objects.filter(pk=lifted.paper_id).update(title=some_text(True, 1, 8), abstract=some_text(True, 2, 200))
    summarise(lifted.paper_id)
    Referral.objects.create(membership=sent, user=lead.client.user)
    assert {paper["id"] for paper in ann.read()} == {lifted.paper_id, sent.paper_id}


def test_a_miss_in_the_audit_brings_its_like_back_and_the_lead_is_told(stream, ann, lead):
    arrive(stream, relevant=5, irrelevant=40, in_disguise=160)
    work_off()
    assert ann.get("progress")["below"] > 100
    ann.read()
    assert not stream.current_memberships.filter(decision="", paper__journal="relevant").exists()
    assert "came back to be read" in lead.page() and "the audit found" not in ann.page()


def test_the_cutoff_follows_the_target_while_the_model_is_pinned(week, lead):
    change(lead, target_recall=0.6)
    lead.post("models/pin")
    model, high, few = week.model, week.cutoff, lead.get("progress")["to_read"]
    change(lead, target_recall=0.999)
    assert week.model == model and week.cutoff < high and lead.get("progress")["to_read"] > few
    assert "aims at 99.9% recall" in lead.page("queue")
    assert "99%: about" in lead.page("settings")


def test_the_estimate_covers_the_dates_asked_for(week, ann):
    ann.read()
    week.current_memberships.update(added_at=timezone.now() - timedelta(days=40))
    earlier, yesterday = ann.get("recall"), timezone.localdate() - timedelta(days=1)
    arrive(week, relevant=4, irrelevant=100)
    ann.read()
    assert ann.get("recall", added_to=yesterday)["arrived"] == earlier["arrived"] == 160
    assert ann.get("recall", added_from=yesterday)["arrived"] == 104
    assert ann.get("recall")["draws"] > earlier["draws"]
    assert "added_to" in ann.get("recall", added_from="2020-02-01", added_to="2020-01-01")


def test_a_paper_without_a_score_is_never_left_unread(week, ann):
    (blank,) = arrive(week, irrelevant=1)
    Paper.objects.filter(memberships=blank).update(title="", abstract="")
    assert week.current_memberships.get(pk=blank).paper_id in [paper["id"] for paper in ann.read()]


def test_papers_come_back_once_the_topic_has_lost_its_ranking(topic, ann):
    Topic.objects.update(description="")
    arrive(topic, irrelevant=2)
    topic.memberships.update(pile=Pile.ASIDE)
    work_off()
    assert ann.get("progress")["to_read"] == 2


def test_a_skipped_paper_is_open_only_while_it_is_to_be_read(topic, ann):
    arrive(topic, irrelevant=1)
    ann.next(skip=[ann.next()["id"]])
    assert ann.get("progress")["open"] == 1 and "Maybes and disputes" not in ann.page()
    topic.memberships.update(pile=Pile.ASIDE)
    assert ann.get("progress")["advice"] == "Nothing is left to read until more papers arrive."
