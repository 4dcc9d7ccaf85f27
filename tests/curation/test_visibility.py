import random

import pytest
from sklearn.metrics import roc_auc_score

from classification.models import Topic
from classification.topics.deciding import decide
from jobs.running import work_off
from tests.factories import add_paper, some_text


@pytest.fixture
def screeners(topic, client_for):
    Topic.objects.update(blind=True)
    return client_for("curator", "ann"), client_for("curator", "bo")


def order_for(client, topic):
    return b"".join(client.get(f"/topics/{topic.pk}/queue/export/pmids/").streaming_content).decode().split()


def test_a_blind_order_says_nothing_of_a_colleagues_coin_flips(topic, screeners, client_for):
    (ann, bo), coin = screeners, random.Random(0)
    rows = [
        add_paper(topic, pmid=str(1000 + n), abstract=f"{some_text(n % 2, n)} " + f"rarity{n} " * 9) for n in range(200)
    ]
    work_off()
    before, flips = order_for(bo, topic), {row: coin.random() < 0.5 for row in rows}
    decide(topic, {row.pk: "relevant" if flip else "irrelevant" for row, flip in flips.items()}, ann.user.pk)
    work_off()

    def area(order):
        return roc_auc_score(list(flips.values()), [-order.index(row.paper.pmid) for row in flips])

    assert area(order_for(client_for("admin"), topic)) > 0.7  # so the model's order would tell
    assert order_for(bo, topic) == before
    assert area(before) == pytest.approx(0.5, abs=0.1)


def test_counts_and_filters_are_the_blind_curators_own(topic, screeners):
    ann, bo = screeners
    decide(topic, {add_paper(topic).pk: "relevant", add_paper(topic).pk: "irrelevant"}, ann.user.pk)
    queue = bo.get(f"/topics/{topic.pk}/queue/")
    assert {tab.label: tab.papers for tab in queue.context["tabs"] if tab.papers} == {"To read": 2, "All": 2}
    assert "min_score" not in queue.text
    assert [client.get("/").context["cards"][0].get("to_read", 0) for client in screeners] == [0, 2]
