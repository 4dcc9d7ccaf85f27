"""What one group sees of another, and sends to it."""

import pytest

from classification.models import Pile, Prediction, Topic
from classification.topics.deciding import decide
from classification.topics.membership import add_to_topic
from curation.intake.merging.merges import merge
from curation.review.actions import add_note
from curation.routing.handling import set_handling
from curation.routing.models import Referral
from tests.factories import add_paper


@pytest.fixture
def ann(client_for):
    return client_for("curator", "ann")


@pytest.fixture
def paper(topic, tumours, person):
    """It is also in Tumours, where it scores 0.73 and bo has accepted and curated it."""
    paper, bo = add_paper(topic, pmid="1", title="Gliomas in mice"), person("curator", "bo")
    there = tumours.current_memberships.get(pk=add_to_topic(tumours, [paper.paper_id])[paper.paper_id])
    Prediction.objects.filter(pk=there.pk).update(
        score=0.73, model=tumours.trained_models.create(method="nb", cutoff=0.5)
    )
    decide(tumours, {there.pk: "relevant"}, bo.pk)
    set_handling(tumours, "stage", {there.pk: "curated"}, bo.pk)
    set_handling(tumours, "accession", {there.pk: "MTB:9"}, bo.pk)
    add_note(there, bo, "Splendid")
    return paper


def page(client, paper):
    return client.get(f"/topics/{paper.topic_id}/papers/{paper.paper_id}/").text


def send(client, paper, to, note="Has a tumour"):
    return client.post(f"/topics/{paper.topic_id}/papers/{paper.paper_id}/send/", {"to": to.pk, "note": note})


def found(client, text):
    results = client.get("/search/", {"q": text}).context["results"]
    return [(paper.pmid, [row.topic.name for row in rows]) for paper, rows in results]


def test_a_papers_standing_shows_in_the_persons_other_topics(ann, paper, tumours):
    tumours.team.add(ann.user)
    assert "0.73 · relevant, curated" in " ".join(page(ann, paper).split())
    for text in ("glioma", "PMID: 1", "mtb:9", "splendid"):
        assert found(ann, text) == [("1", ["Mouse development", "Tumours"])]


def test_a_paper_stands_as_set_aside_until_it_is_sent_there(ann, topic, tumours):
    tumours.team.add(ann.user)
    here = add_paper(topic)
    add_to_topic(tumours, [here.paper_id])
    tumours.current_memberships.update(pile=Pile.ASIDE)
    assert "set aside" in page(ann, here)
    send(ann, here, tumours)
    assert "set aside" not in page(ann, here)


@pytest.mark.parametrize("hidden_by", ["being closed", "being blind"])
def test_nothing_of_a_closed_or_blind_topic_shows_in_another(ann, paper, tumours, hidden_by):
    if hidden_by == "being blind":
        tumours.team.add(ann.user)
        Topic.objects.filter(pk=tumours.pk).update(blind=True)
    pages = [page(ann, paper), *(ann.get(url).text for url in (f"/papers/{paper.paper_id}/", "/search/?q=glioma"))]
    assert not [text for text in pages if "0.73" in text or "relevant, curated" in " ".join(text.split())]
    assert any("Tumours" in text for text in pages) == (hidden_by == "being blind")
    assert found(ann, "splendid") == found(ann, "MTB:9") == []


def test_in_a_blind_topic_no_other_topic_gives_the_answer(ann, paper, tumours, topic):
    tumours.team.add(ann.user)
    Topic.objects.filter(pk=topic.pk).update(blind=True)
    assert "0.73" not in page(ann, paper)


def test_a_closed_topic_takes_papers_only_if_it_asks_for_them(ann, topic, tumours, client_for):
    paper = add_paper(topic)
    assert "Send to a group" not in page(ann, paper)
    assert "It was not sent" in send(ann, paper, tumours).text and not tumours.current_memberships.exists()
    Topic.objects.filter(pk=tumours.pk).update(takes_referrals=True)
    assert "Sent to Tumours" in send(ann, paper, tumours).text
    send(ann, paper, tumours)
    assert Referral.objects.get().membership == tumours.current_memberships.get()
    receiver = client_for("curator", "cy")
    receiver.user.topics.set([tumours])
    assert "Has a tumour" in (text := page(receiver, tumours.current_memberships.get())) and topic.name not in text


def test_a_paper_that_was_rejected_waits_for_a_second_look(ann, topic, tumours, listed):
    tumours.team.add(ann.user)
    paper = add_paper(tumours, pmid="1")
    [here] = add_to_topic(topic, [paper.paper_id]).values()
    decide(topic, {here: "irrelevant"}, ann.user.pk)
    reply = ann.post(f"/api/topics/{tumours.pk}/papers/{paper.paper_id}/referrals/", {"to": topic.pk})
    assert (reply.status_code, listed(ann, "sent=unanswered")) == (204, "1")
    decide(topic, {here: "irrelevant"}, ann.user.pk)
    assert (listed(ann, "sent=unanswered"), listed(ann, "sent=ever")) == ("", "1")


def test_a_referral_follows_a_merge(ann, topic, tumours):
    tumours.team.add(ann.user)
    kept, absorbed = add_paper(tumours, pmid="1"), add_paper(topic)
    send(ann, absorbed, tumours)
    merge(kept.paper_id, absorbed.paper_id)
    send(ann, absorbed, tumours, "From a card that was still on screen")
    assert kept.referrals.count() == 2


def test_the_search_goes_on_to_earlier_papers(ann, topic, monkeypatch):
    monkeypatch.setattr("curation.routing.views.RESULTS_A_PAGE", 2)
    for pmid in "123":
        add_paper(topic, pmid=pmid)
    first = ann.get("/search/?q=paper").context
    second = ann.get(f"/search/?q=paper&before={first['before']}").context
    assert [[paper.pmid for paper, _ in one["results"]] for one in (first, second)] == [["3", "2"], ["1"]]
    assert second["before"] is None
