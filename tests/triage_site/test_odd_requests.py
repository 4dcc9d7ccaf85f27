"""Numbers and text that no database takes get a refusal, never a crash."""

import json

import pytest
from django.db import transaction
from django.urls import get_resolver, reverse

from tests.factories import add_paper
from tests.triage_site.test_permissions import routes

HUGE = 10**30
FIELDS = """
    q ids tag journal import_id min_year page cursor like topic status pmid doi state
    name text term verdict batch method label label_column kept absorbed paper source note untag type target_recall
"""


@pytest.fixture
def crashes(topic, client_for):
    """crashes(ids, method, query, body) asks every URL, with `ids` for all but the topic's, and lists the failures."""
    admin = client_for("admin")

    def ask(ids, method, query=None, body=None):
        failures = []
        for name, parameters in routes(get_resolver().url_patterns):
            url = reverse(name, kwargs={key: topic.pk if key == "topic_id" else ids for key in parameters})
            if name in ("logout", "schema") or (body and not url.startswith("/api/")):
                continue
            with transaction.atomic():
                try:
                    admin.generic(method, url, json.dumps(body), "application/json", query_params=query)
                except Exception as error:
                    failures.append(f"{name}: {error!r}")
                transaction.set_rollback(True)
        return failures

    return ask


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_huge_id(crashes, method):
    assert crashes(HUGE, method) == []


@pytest.mark.parametrize("value", [HUGE, "a\0b", "\ud800"], ids=["huge", "NUL", "surrogate"])
def test_an_odd_value_in_a_body(topic, crashes, value):
    body = dict.fromkeys(FIELDS.split(), value) | {"team": [value], "tags": [value], "options": {value: value}}
    assert crashes(add_paper(topic).paper_id, "POST", body=body) == []


@pytest.mark.parametrize("value", [HUGE, "a\0b"], ids=["huge", "NUL"])
def test_an_odd_value_in_a_query(topic, crashes, value):
    assert crashes(add_paper(topic).paper_id, "GET", dict.fromkeys(FIELDS.split(), value)) == []
