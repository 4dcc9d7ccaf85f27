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
    remove_from_topic(topic, [topic.current_memberships.get().paper_id], None)
    run_if_due(due_at=timezone.now())
    assert not topic.current_memberships.exists() and topic.imports.count() == 1


def test_an_admin_saves_a_query_and_sees_pubmeds_warnings(topic, client_for, work, literature):
    result = {"count": "0", "idlist": [], "querytranslation": "mice[mh]", "errorlist": {"phrasesnotfound": ["<b>x"]}}
    literature.scripted = [(200, json.dumps({"esearchresult": result}))]
    client, address = client_for("admin"), f"/topics/{topic.pk}/queries/"
    client.post(address, {"term": "mouse <b>x", "since": days_ago(5), "every_days": 7, "active": "on"})
    work()
    page = client.get(address).text
    assert "mice[mh]" in page and "did not find or use “&lt;b&gt;x”" in page
    assert client_for("curator").get(address).status_code == 403


def test_each_run_shows_its_new_hits_with_a_link(topic, query, run_if_due, literature, client_for):
    for pmids in ("12", "12", "123"):
        literature.articles = [Article(pmid, "mouse", entered=days_ago(3)) for pmid in pmids]
        run_if_due(due_at=timezone.now())
    client, (first, last) = client_for("admin"), topic.imports.order_by("pk")
    page = client.get(f"/topics/{topic.pk}/queries/").text
    assert f'import_id={first.pk}">2 new' in page and "none new" in page and f'import_id={last.pk}">1 new' in page
    runs = client.get(f"/api/topics/{topic.pk}/queries/{query.pk}/").json()["runs"]
    assert [(run["hits"], run["new_hits"], run["in_import"]) for run in runs] == [
        (3, 1, last.pk),
        (2, 0, None),
        (2, 2, first.pk),
    ]


def test_the_dates_are_those_of_creation_and_bind_the_whole_query(query, run_if_due, literature):
    run_if_due(term="mouse OR rat", searched_until=days_ago(10))
    ((_, asked),) = literature.requests
    first, last = (f"{days_ago(days):%Y/%m/%d}" for days in (100, -1))
    assert [asked[name] for name in ("term", "datetype", "mindate", "maxdate")] == ["mouse OR rat", "crdt", first, last]


def test_a_window_with_too_many_hits_is_split_without_losing_a_day(topic, run_if_due, literature, monkeypatch):
    monkeypatch.setattr("documents.sources.services.pubmed.REACHABLE_HITS", 2)
    days = [400, 399, 201, 200, 199, 1, 0, -1]
    literature.articles = [Article(str(n), "mouse", entered=days_ago(day)) for n, day in enumerate([*days, 401], 1)]
    run_if_due(active=True)
    assert sorted(decisions(topic)) == list("12345678")
