"""Curators, an admin and two workers at once, each with a connection of their own."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from classification.lifecycle import model_files
from classification.lifecycle.promoting import promote, roll_back
from classification.lifecycle.recipe import Recipe
from classification.lifecycle.training import request_training
from classification.models import Prediction, Topic
from classification.ranking.papers import evidence_of
from classification.topics.deciding import decide
from documents.models import Paper
from documents.signals import papers_changed
from jobs.models import Job, Queue
from jobs.running import work_until
from tests.classification.labelling import add_decided, settle
from tests.factories import add_paper, add_papers, some_text

STEPS = 25


def on_own_connection(action):
    try:
        action()
    finally:
        connection.close()


@pytest.mark.django_db(transaction=True)
def test_no_race_leaves_a_stale_score(topic):
    kept, _ = add_decided(topic, 4, 4)
    undecided = add_papers(topic, STEPS, True)
    settle(topic)
    rival = request_training(topic, Recipe.of("nb"), None)
    settle(topic)
    promote(rival)
    stop = threading.Event()

    @transaction.atomic
    def edit(step):
        ids = [undecided[step].paper_id, kept[step % 4].paper_id]
        Paper.objects.filter(pk__in=ids).update(abstract=some_text(step % 3 > 0, step))
        papers_changed.send(Paper, paper_ids=ids)

    def repeatedly(action):
        return lambda: [(action(step), stop.wait(0.04)) for step in range(STEPS)]

    people = [
        edit,
        lambda step: add_paper(topic, abstract=some_text(step % 2 > 0, step)),
        lambda step: decide(topic, {undecided[step].pk: "relevant"}, None),
        lambda step: step % 5 or roll_back(Topic.objects.get()),
    ]
    with ThreadPoolExecutor(6) as pool:
        workers = [pool.submit(on_own_connection, lambda: work_until(stop.is_set, [Queue.RANKING])) for _ in range(2)]
        try:
            list(pool.map(on_own_connection, map(repeatedly, people)))
        finally:
            stop.set()
    for worker in workers:
        worker.result()
    model = settle(topic)
    assert list(Job.objects.exclude(error="").values_list("error", flat=True)) == []
    predictions = list(Prediction.objects.select_related("membership__paper"))
    fresh = model_files.load(model.content).score([evidence_of(row.membership.paper) for row in predictions])
    assert [row.score for row in predictions] == pytest.approx(list(model.shown(fresh)), abs=1e-5)
    assert len(predictions) == 8 + 2 * STEPS
