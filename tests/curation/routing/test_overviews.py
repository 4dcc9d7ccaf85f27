"""The person's day, and the numbers of a period."""

import csv
import io
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.utils import timezone

from classification.models import Membership, Pile, Topic
from classification.topics.deciding import decide
from curation.routing.handling import set_handling
from curation.routing.sending import send
from tests.factories import add_paper, add_papers


def ago(days):
    return timezone.now() - timedelta(days=days)


@pytest.fixture
def ann(client_for):
    return client_for("curator", "ann")


def day_of(client):
    context = client.get("/").context
    lists = [[row["paper"].pk for row in rows] for _, rows, _ in context["lists"]]
    return {card.pop("topic").name: card for card in context["cards"]}, *lists


def test_with_one_topic_and_no_handing_on_the_day_is_only_reading(topic, ann):
    accepted, _ = add_papers(topic, 2, relevant=True)
    decide(topic, {accepted.pk: "relevant"}, ann.user.pk)
    assert day_of(ann) == ({topic.name: {"to_read": 1, "long_unread": 0, "assigned": 0, "sent": 0}}, [], [])
    assert not [word for word in ("curated", "Assigned", "all your topics") if word in ann.get("/").text]
    assert not [
        word for word in ("Stage", "Assigned to", "Sent by") if word in ann.get(f"/topics/{topic.pk}/queue/").text
    ]


def test_a_topic_that_is_read_to_its_end_shows_a_zero(topic, ann):
    assert f'href="/topics/{topic.pk}/">0</a>' in ann.get("/").text


def test_the_day_has_what_is_assigned_sent_and_overdue(topic, tumours, ann, person):
    bo, (stuck, urgent, done, history, unread, low) = person("curator", "bo"), add_papers(topic, 6, relevant=True)
    with patch.object(timezone, "now", return_value=ago(40)):
        decide(topic, dict.fromkeys([stuck.pk, urgent.pk, done.pk], "relevant"), bo.pk)
        decide(topic, {history.pk: "relevant"}, bo.pk, "imported")
    set_handling(topic, "assignee", dict.fromkeys([stuck.pk, urgent.pk, done.pk], "ann"), bo.pk)
    set_handling(topic, "stage", {urgent.pk: "in progress", done.pk: "curated"}, bo.pk)
    set_handling(topic, "priority", {urgent.pk: "high"}, bo.pk)
    Membership.objects.filter(pk=unread.pk).update(added_at=ago(40))
    Membership.objects.filter(pk=low.pk).update(pile=Pile.ASIDE)
    assert day_of(ann)[0][topic.name]["to_read"] == 1

    send(low.paper_id, tumours, topic.pk, bo, "Look again")
    cards, assigned, sent = day_of(ann)
    assert (assigned, sent) == ([urgent.paper_id, stuck.paper_id], [low.paper_id])
    assert cards == {
        topic.name: {"to_read": 2, "long_unread": 1, "sent": 1, "to_curate": 2, "long_uncurated": 1, "assigned": 2}
    }
    Topic.objects.update(blind=True)
    assert day_of(ann)[1:] == ([], []) and "to_curate" not in day_of(ann)[0][topic.name]


def downloaded(client, **period):
    dates = {name: timezone.localdate(ago(days)) for name, days in period.items()}
    text = client.get("/numbers/", dates | {"download": "csv"}).content.decode("utf-8-sig")
    return {row[1]: ",".join(row[2:8]) for row in list(csv.reader(io.StringIO(text)))[1:]}


def test_the_numbers_of_a_period_by_group_and_curator(topic, tumours, ann, person):
    bo, papers = person("curator", "bo"), [paper.pk for paper in add_papers(topic, 7, relevant=True)]
    Membership.objects.filter(pk__in=papers[:5]).update(added_at=ago(10))
    Membership.objects.filter(pk=papers[4]).update(pile=Pile.ASIDE)
    with patch.object(timezone, "now", return_value=ago(8)):
        decide(topic, {papers[0]: "maybe", papers[1]: "relevant", papers[2]: "irrelevant"}, ann.user.pk)
    decide(topic, {papers[0]: "relevant"}, ann.user.pk)
    decide(topic, {papers[1]: "relevant"}, bo.pk)
    decide(topic, {papers[3]: "irrelevant"}, bo.pk, "bulk")
    sheet = {papers[5]: {"sheet_curator": "J. Smith", "sheet_date": ago(400)}}
    decide(topic, dict.fromkeys(papers[5:], "relevant"), ann.user.pk, "imported", details=sheet)
    set_handling(topic, "stage", {papers[1]: "curated", papers[0]: "in progress"}, bo.pk)
    set_handling(topic, "stage", {papers[6]: "curated"}, ann.user.pk, imported=True)
    decide(tumours, {add_paper(tumours).pk: "relevant"}, bo.pk)

    # Arrived, read, set aside, accepted, curated, days
    assert downloaded(ann) == {topic.name: "5,3,1,2,1,2.0", "ann": ",3,,2,0,2.0", "bo": ",1,,1,1,10.0"}
    assert downloaded(ann, start=1)[topic.name] == "0,0,0,0,1,10.0"
    assert downloaded(ann, start=401, end=399) == {topic.name: "1,1,0,1,0,", "J. Smith": ",1,,1,0,"}
    assert "J. Smith" in ann.get("/numbers/?start=0001-01-01&end=9999-12-31").text
    assert "ends before it starts" in ann.get("/numbers/?start=2020-01-02&end=2020-01-01").text
    Topic.objects.update(blind=True)
    assert downloaded(ann) == {}
