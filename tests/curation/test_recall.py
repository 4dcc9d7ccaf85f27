import random
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from classification.deciding import decide
from classification.models import Origin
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
