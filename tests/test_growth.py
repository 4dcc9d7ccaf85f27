"""A page's work must not grow faster than its topic. SQLite counts its own steps, so no clock is needed."""

import itertools

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from classification.models import Topic
from classification.topics.deciding import decide
from jobs.running import work_off
from tests.factories import add_figure, add_papers

pytestmark = pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite counts its steps.")

FEW, GROWTH = 30, 4
FOR_CURATORS = [
    "/",
    "/topics/{}/queue/?decision=undecided",
    "/topics/{}/queue/?decision=relevant&page=99",
    "/topics/{}/queue/?q=embryo&evidence=figures&panel_type=histogram",
    "/topics/{}/dashboard/",
    "/topics/{}/needs-pdf/",
    "/figures/?topic={}",
    "/api/topics/{}/papers/?decision=undecided",
    "/api/topics/{}/files/",
]


def work_for(client, url):
    """How many queries the page makes, and how many steps they take."""
    steps = itertools.count()
    connection.connection.set_progress_handler(lambda: next(steps) < 0, 1)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    connection.connection.set_progress_handler(None, 1)
    return len(queries), next(steps)


@pytest.mark.parametrize("blind", [False, True])
def test_more_papers_take_no_more_queries_and_only_as_many_more_steps(topic, client_for, blind):
    Topic.objects.update(blind=blind)
    client = client_for("curator")

    def grow_and_measure(count):
        papers = add_papers(topic, count, relevant=True)
        for membership in papers[::3]:
            add_figure(membership.paper)
        decide(topic, {membership.pk: "relevant" for membership in papers[::2]}, client.user.pk, "sampled")
        work_off()
        return {url: work_for(client, url.format(topic.pk)) for url in FOR_CURATORS}

    few, many = grow_and_measure(FEW), grow_and_measure((GROWTH - 1) * FEW)
    assert [url for url in FOR_CURATORS if many[url][0] > few[url][0]] == []
    assert [url for url in FOR_CURATORS if many[url][1] > GROWTH * few[url][1]] == []
