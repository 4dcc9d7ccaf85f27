"""Imports must not tell a curator what a blind topic hides."""

import pytest
from django.urls import reverse

from classification.models import Topic
from classification.topics.deciding import decide
from tests.curation.intake.reading import decisions


@pytest.fixture(autouse=True)
def blind(topic):
    Topic.objects.update(blind=True)


def test_other_peoples_imports_are_for_admins(add, topic, client_for):
    this_import = add(b"pmid,title,label\n1,One,yes\n1,One,no", name="keepers.csv")
    curator, admin = client_for("curator"), client_for("admin")
    for name in ("intake:import", "intake:api-imports-rows"):
        url = reverse(name, args=[topic.pk, this_import.pk])
        assert curator.get(url).status_code == 404 and "Labelled irrelevant" in admin.get(url).text
    for name in ("intake:add", "intake:attention", "intake:api-imports-list", "ranked-list"):
        url = reverse(name, args=[topic.pk])
        assert "keepers" not in curator.get(url).text and "keepers" in admin.get(url).text
    url = f"{reverse('api-ranked-papers', args=[topic.pk])}?import_id={this_import.pk}"
    assert [client.get(url).json()["count"] for client in (curator, admin)] == [0, 1]


def test_a_curators_own_labels_do_not_sound_out_other_peoples(add, work, topic, client_for, admin):
    add(b"pmid,title,label\n1,One,\n2,Two,no")
    decide(topic, {topic.current_memberships.get(paper__pmid="1").pk: "irrelevant"}, admin.pk)
    curator = client_for("curator")
    sent = curator.post(reverse("intake:api-imports-list", args=[topic.pk]), {"text": "1 2", "label": "relevant"})
    work()
    rows = curator.get(reverse("intake:api-imports-rows", args=[topic.pk, sent.json()["id"]])).json()["results"]
    assert [(row["status"], row["reason"], row["note"]) for row in rows] == [("already_here", "", "")] * 2
    assert decisions(topic)["1"] == "irrelevant"
