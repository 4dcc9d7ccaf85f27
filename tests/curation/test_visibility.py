import random

import pytest
from sklearn.metrics import roc_auc_score

from classification.models import Pile, Topic
from classification.topics.deciding import decide
from curation.intake.merging.merges import merge, undo_merge
from curation.routing.sending import send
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


def test_undoing_a_merge_shows_a_blind_curator_no_colleagues_verdict(topic, screeners):
    (ann, bo), kept, absorbed = screeners, add_paper(topic, pmid="1"), add_paper(topic)
    decide(topic, {absorbed.pk: "relevant"}, ann.user.pk)
    undo_merge(merge(kept.paper_id, absorbed.paper_id, bo.user), bo.user)
    assert bo.get(f"/api/topics/{topic.pk}/papers/{kept.paper_id}/decisions/").json() == []
    assert "relevant" not in bo.get("/api/changes/").text


def test_a_merge_does_not_tell_a_blind_curator_of_a_dispute(topic, screeners, person):
    (ann, _), kept, absorbed = screeners, add_paper(topic, pmid="1"), add_paper(topic)
    decide(topic, {absorbed.pk: "relevant"}, ann.user.pk)
    decide(topic, {kept.pk: "irrelevant"}, person("admin").pk, settles=True)
    merge(kept.paper_id, absorbed.paper_id)
    assert topic.current_memberships.get().disputed
    assert "dispute" not in ann.get(f"/topics/{topic.pk}/papers/{kept.paper_id}/record/").text


@pytest.mark.parametrize("verdict", ["relevant", "irrelevant"])
def test_sending_a_paper_to_a_blind_topic_tells_nothing_of_it(topic, screeners, verdict):
    (ann, bo), paper, source = screeners, add_paper(topic), Topic.objects.create(name="Tumours")
    for _ in range(2):
        send(paper.paper_id, source, topic.pk, bo.user, "")
        decide(topic, {paper.pk: verdict}, ann.user.pk)
    assert len(bo.get(f"/api/topics/{topic.pk}/papers/{paper.paper_id}/referrals/").json()) == 1
    assert bo.get(f"/api/topics/{topic.pk}/papers/?sent=unanswered").json()["count"] == 1
    decide(topic, {paper.pk: verdict}, bo.user.pk)
    assert bo.get(f"/api/topics/{topic.pk}/papers/?sent=unanswered").json()["count"] == 0


def test_a_blind_curator_also_sets_aside_what_a_colleague_has_decided(topic, screeners):
    (ann, bo), url = screeners, f"/api/topics/{topic.pk}/"
    decided, _ = add_paper(topic), add_paper(topic)
    topic.memberships.update(pile=Pile.LOW)
    decide(topic, {decided.pk: "irrelevant"}, ann.user.pk)
    assert bo.post(f"{url}set-aside/").json() == {"set_aside": 2}
    assert bo.get(f"{url}progress/").json()["below"] == 0
