"""Keeping every paper's score in line with its text and with its topic's model.

What is left to do is read from the predictions themselves, and a topic has one such job running at a time.
So the job can be killed anywhere, and whatever changes while it runs is put right by the next.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet

from classification.lifecycle import model_files
from classification.methods.catalog import DEFAULT_METHOD
from classification.models import Prediction, Topic, TrainedModel
from classification.ranking import predictions
from classification.ranking.papers import evidence_for, forget_terms, stored_terms
from classification.signals import papers_scored
from jobs.chunks import chunks
from jobs.models import Job, Priority, Queue
from jobs.registry import job, report_progress

Scorer = Callable[[list[int]], dict[int, float]]  # by paper

SCORED_AT_A_TIME = 1000
BUSY_FOR = timedelta(seconds=1)  # longer than a transaction keeps a paper locked


def ask_for_scores(topic_id: int, delay: timedelta = timedelta()) -> None:
    rescore.enqueue(topic_id, priority=Priority.NORMAL, delay=delay)


def is_up_to_date(topic: Topic) -> bool:
    """Whether no scoring is left to wait for. A refit that is due does not count."""
    return not rescore.jobs(topic.pk).unfinished().exists()


def scoring_failure(topic: Topic) -> str:
    """Why the latest scoring gave up, if it did."""
    latest = rescore.jobs(topic.pk).order_by("pk").last()
    return latest.error if latest and latest.state == Job.State.FAILED else ""


def mark_changed(paper_ids: Sequence[int]) -> set[int]:
    """Gives the topics that hold these papers, which must be locked."""
    forget_terms(paper_ids)
    changed = dict(Prediction.objects.filter(membership__paper__in=paper_ids).values_list("pk", "topic"))
    for some in chunks(changed):
        Prediction.objects.filter(pk__in=some).update(unseen_changes=F("unseen_changes") + 1)
    return set(changed.values())


def locked_topic(topic_id: int) -> Topic:
    """Whoever changes a topic's model holds this lock."""
    return Topic.objects.select_for_update(no_key=True).get(pk=topic_id)


def topic_name(topic_id: int) -> str:
    return Topic.objects.get(pk=topic_id).name


@job(Queue.RANKING, warm_up=model_files.warm_up, subject=topic_name)
def rescore(topic_id: int) -> None:
    from classification.lifecycle import refitting  # which leads back here, with a new model

    topic = Topic.objects.select_related("model").get(pk=topic_id)
    if not refitting.learned_model(topic):
        refitting.rank_by_likeness(topic)  # `add` leaves a new topic ranked, though it does not train
        topic.refresh_from_db()
    model = topic.model
    try:
        scorer = _scorer(model)
    except model_files.BrokenModel as error:
        assert model
        refitting.flag_broken(model, str(error))
        if model.method == DEFAULT_METHOD:  # at once, since new papers get no score meanwhile
            refitting.refit(topic_id)
        return
    stale, done = predictions.stale(topic_id, model), 0
    papers_arrived = stale.filter(model=None).exists()
    for rows, can_wait in _in_turn(stale):
        report_progress(f"Scored {done:,} papers")
        if not Topic.objects.filter(pk=topic_id, model=model).exists():
            return  # whoever changed the model has asked for new scores
        if not predictions.write(topic_id, model, rows, scorer([row.paper for row in rows])):
            rescore.enqueue(topic_id, delay=BUSY_FOR)
        done += len(rows)
        if can_wait and refitting.refit_quickly.jobs(topic_id).due().exists() and stale.exists():
            rescore.enqueue(topic_id, priority=Priority.BULK)  # after the refit, which a curator is waiting for
            break
    else:
        papers_scored.send(Topic, topic_id=topic_id)
    with transaction.atomic():
        model_files.forget_superseded(locked_topic(topic_id))
    if model and papers_arrived:
        refitting.refit_if_young(model)


def _in_turn(stale: QuerySet[Prediction]) -> Iterator[tuple[list[predictions.Stale], bool]]:
    """Chunks, each with whether the rest can wait. The head comes first, since that is where curators are reading."""
    for choose in (predictions.head_of, predictions.new_or_changed, predictions.oldest_first):
        for rows in chunks(choose(stale), SCORED_AT_A_TIME):
            yield rows, choose is predictions.oldest_first


def _scorer(model: TrainedModel | None) -> Scorer:
    if model is None:  # their terms are stored all the same, so that the first model finds them ready
        return lambda paper_ids: dict.fromkeys(stored_terms(paper_ids), math.nan)
    trained = model_files.load(model.content)

    def score(paper_ids: list[int]) -> dict[int, float]:
        evidence = evidence_for(model.method, paper_ids)
        return dict(zip(evidence, model.shown(trained.score(list(evidence.values()))).tolist(), strict=True))

    return score
