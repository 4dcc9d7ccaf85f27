import random
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from classification.models import Origin, Topic
from classification.topics.deciding import decide
from curation.progress.recall import Step, estimate_recall
from curation.progress.sample import topic_recall
from tests.factories import add_papers


def test_a_sample_with_no_relevant_paper_gives_the_rule_of_three():
    estimate = estimate_recall([Step(relevant=False, sampled=True)] * 100, found=50, undecided=100_000)
    assert (estimate.fewest_left, estimate.left) == (0, 0)
    assert estimate.most_left == pytest.approx(3000, rel=0.03)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.builds(Step, st.booleans(), st.booleans()), max_size=60), st.integers(0, 500))
def test_the_interval_is_ordered_and_possible(steps, undecided):
    estimate = estimate_recall(steps, sum(step.relevant for step in steps), undecided)
    assert 0 <= estimate.fewest_left <= estimate.left <= estimate.most_left <= undecided
    assert 0 <= estimate.lowest <= estimate.recall <= estimate.highest <= 1


def test_the_interval_covers_the_truth_under_a_biased_ranking():
    covered, widths = [], []
    for seed in range(200):
        chance = random.Random(seed)
        queue = sorted([True] * 150 + [False] * 850, key=lambda relevant: chance.gauss(relevant, 1))
        steps = [
            Step(queue.pop(chance.randrange(len(queue))), True) if n % 5 == 0 else Step(queue.pop(), False)
            for n in range(500)
        ]
        estimate = estimate_recall(reversed(steps), 150 - sum(queue), len(queue))
        covered.append(estimate.fewest_left <= sum(queue) <= estimate.most_left)
        widths.append(estimate.most_left - estimate.fewest_left)
    assert sum(covered) >= 190
    assert sum(widths) / len(widths) < 100


def test_papers_added_after_the_sample_are_not_vouched_for(topic):
    old = add_papers(topic, 30, relevant=False)
    assert topic_recall(topic) is None
    decide(topic, {old[0].pk: "relevant"}, None)
    for paper in old[1:21]:
        decide(topic, {paper.pk: "irrelevant"}, None, Origin.SAMPLED)
    new = add_papers(topic, 5, relevant=True)
    topic.papers.filter(pk__in=[paper.pk for paper in new]).update(added_at=timezone.now() + timedelta(seconds=1))
    recall = topic_recall(topic)
    assert (recall.covered, recall.not_covered) == (30, 5)
    assert (recall.estimate.found, recall.estimate.draws, recall.estimate.left) == (1, 20, 0)


def test_an_imported_history_does_not_make_it_safe_to_stop(topic, client_for):
    history, new = add_papers(topic, 200, relevant=True), add_papers(topic, 10, relevant=True)
    decide(topic, {paper.pk: "relevant" for paper in history}, None, Origin.IMPORTED)
    decide(topic, {new[0].pk: "relevant"}, None, Origin.SAMPLED)
    estimate = topic_recall(topic).estimate
    assert (estimate.found, estimate.recall) == (1, 0.1)
    assert client_for("curator").get(f"/topics/{topic.pk}/dashboard/").context["decided_this_week"] == 1


def test_it_is_not_safe_to_stop_while_papers_that_may_be_relevant_are_unread(topic, client_for):
    client, (last, *read) = client_for("curator"), add_papers(topic, 40, relevant=True)
    decide(topic, {paper.pk: "relevant" for paper in read}, None, Origin.SAMPLED)
    assert "Not yet" in client.get(f"/topics/{topic.pk}/dashboard/").text
    decide(topic, {last.pk: "relevant"}, None)
    assert "Yes: the whole interval" in client.get(f"/topics/{topic.pk}/dashboard/").text


def test_the_backlog_of_a_blind_topic_is_the_curators_own(topic, client_for, person):
    Topic.objects.update(blind=True)
    decide(topic, {add_papers(topic, 3, relevant=True)[0].pk: "relevant"}, person("admin").pk)
    assert client_for("curator").get(f"/topics/{topic.pk}/dashboard/").context["backlog"] == 3
