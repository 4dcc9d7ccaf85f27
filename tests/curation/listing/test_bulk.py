import uuid

import pytest
from django.urls import reverse

from classification.models import Decision, Origin
from classification.topics.deciding import decide
from curation.intake.merging.merges import merge
from tests.factories import add_paper, add_papers


@pytest.fixture
def client(client_for):
    return client_for("curator")


def post(client, topic, query="", **fields):
    return client.post(f"{reverse('bulk', args=[topic.pk])}?{query}", fields, follow=True)


def verdicts(topic):
    return list(topic.current_memberships.order_by("pk").values_list("decision", flat=True))


def test_ticked_papers_that_were_merged_since_are_decided(topic, client):
    kept, absorbed, moved = add_paper(topic, pmid="1"), add_paper(topic), add_paper(topic)
    merge(kept.paper_id, absorbed.paper_id)
    elsewhere = type(kept.paper).objects.create(pmid="2")
    merge(elsewhere.pk, moved.paper_id)
    reply = post(client, topic, action="relevant", paper=[absorbed.paper_id, moved.paper_id])
    assert "2 papers marked relevant" in reply.text
    assert verdicts(topic) == ["relevant", "relevant"]


def test_no_caller_can_decide_an_absorbed_paper(topic):
    first, second, third = add_paper(topic, pmid="1"), add_paper(topic), add_paper(topic)
    merge(second.paper_id, third.paper_id)
    merge(first.paper_id, second.paper_id)
    decide(topic, {third.pk: "relevant"}, None)
    assert Decision.objects.get().membership == first


@pytest.mark.parametrize("query", ["decision=undecided", "decision=undecided&q=paper"])
def test_the_whole_list_is_refused_once_another_paper_has_taken_a_place_in_it(topic, client, query):
    first, _ = add_paper(topic), add_paper(topic)

    def shown():
        return client.get(f"/topics/{topic.pk}/queue/?{query}").context["checksum"]

    before = shown()
    decide(topic, {first.pk: "relevant"}, None)
    add_paper(topic)
    assert "The list changed" in post(client, topic, query, action="irrelevant", all_matching=before).text
    assert verdicts(topic) == ["relevant", "", ""]
    post(client, topic, query, action="irrelevant", all_matching=shown())
    assert verdicts(topic) == ["relevant", "irrelevant", "irrelevant"]


def test_a_form_that_is_sent_twice_decides_once_and_is_recorded_as_bulk(topic, client):
    ticked, batch = [row.paper_id for row in add_papers(topic, 2, relevant=True)], uuid.uuid4()
    for _ in range(2):
        post(client, topic, action="relevant", paper=ticked, batch=batch)
    assert list(Decision.objects.values_list("origin", flat=True)) == [Origin.BULK] * 2


def test_an_act_stays_listed_and_its_undo_restores_what_stood_before(topic, client):
    first, second = (row.paper_id for row in add_papers(topic, 2, relevant=True))
    post(client, topic, action="relevant", paper=[first])
    post(client, topic, action="irrelevant", paper=[first, second])
    latest, _ = client.get(f"/topics/{topic.pk}/queue/").context["acts"]
    assert latest.summary == "2 papers marked irrelevant"
    for expected in ("2 of your decisions are undone", "None of your decisions"):
        assert expected in client.post(reverse("undo-act", args=[topic.pk]), {"batch": latest.batch}, follow=True).text
    assert verdicts(topic) == ["relevant", ""]


def test_undoing_on_ticked_papers_goes_back_one_step(topic, client):
    ticked = [add_paper(topic).paper_id]
    for action in ("relevant", "irrelevant", "undo"):
        post(client, topic, action=action, paper=ticked)
    assert verdicts(topic) == ["relevant"]
