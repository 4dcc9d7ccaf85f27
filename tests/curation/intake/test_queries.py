import json
from datetime import timedelta

import pytest
from django.utils import timezone

from curation.intake.models import SavedQuery
from curation.intake.queries import start_due_queries
from curation.intake.removing import remove_from_topic
from tests.curation.intake.reading import decisions
from tests.literature import Article


def days_ago(days):
    return timezone.localdate() - timedelta(days)


@pytest.fixture
def query(topic):
    return topic.saved_queries.create(term="mouse", since=days_ago(400))


@pytest.fixture
def run_if_due(work, query):
    def run(**state):
        SavedQuery.objects.update(**state)
        start_due_queries()
        work()
        query.refresh_from_db()

    return run


def test_a_query_adds_its_hits_and_then_waits_for_its_schedule(topic, query, run_if_due, literature):
    literature.articles = [Article("1", "mouse", entered=days_ago(3)), Article("2", "mouse", entered=days_ago(500))]
    run_if_due(active=True)
    assert list(decisions(topic)) == ["1"] and query.translation == '"mouse"[All Fields]'
    literature.articles.append(Article("3", "mouse", entered=days_ago(0)))
    run_if_due(active=True)
    assert list(decisions(topic)) == ["1"]


def test_it_catches_up_after_downtime_and_a_failure_skips_nothing(topic, query, run_if_due, literature):
    literature.articles = [Article("1", "mouse", entered=days_ago(199)), Article("2", "mouse", entered=days_ago(230))]
    literature.down = {"eutils"}
    run_if_due(searched_until=days_ago(200))
    assert "503" in query.error and query.searched_until == days_ago(200)
    literature.down = set()
    run_if_due(due_at=timezone.now())
    assert sorted(decisions(topic)) == ["1", "2"] and not query.error  # the second was indexed late


def test_a_removed_paper_does_not_come_back(topic, run_if_due, literature):
    literature.articles = [Article("1", "mouse", entered=days_ago(3))]
    run_if_due(active=True)
    remove_from_topic(topic, [topic.papers.get().paper_id], None)
    run_if_due(due_at=timezone.now())
    assert not topic.papers.exists() and topic.imports.count() == 1


def test_an_admin_saves_a_query_and_sees_pubmeds_warnings(topic, client_for, work, literature):
    result = {"count": "0", "idlist": [], "querytranslation": "mice[mh]", "errorlist": {"phrasesnotfound": ["<b>x"]}}
    literature.scripted = [(200, json.dumps({"esearchresult": result}))]
    client, address = client_for("admin"), f"/topics/{topic.pk}/queries/"
    client.post(address, {"term": "mouse <b>x", "since": days_ago(5), "every_days": 7, "active": "on"})
    work()
    page = client.get(address).text
    assert "mice[mh]" in page and "did not find or use “&lt;b&gt;x”" in page
    assert client_for("curator").get(address).status_code == 403
