"""Keeping every paper's score in line with its text and with its topic's model.

What is left to do is read from the predictions themselves, and a topic has one such job running at a time.
So the job can be killed anywhere, and whatever changes while it runs is put right by the next.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import F

from classification.lifecycle import model_files
from classification.lifecycle.examples import evidence_by_id
from classification.methods.evidence import Evidence
from classification.methods.likeness import likeness
from classification.models import Prediction, Topic, TrainedModel
from classification.models.trained import LIKENESS, sort_key_for
from classification.signals import papers_scored
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job, report_progress

Scorer = Callable[[Sequence[Evidence]], Iterable[float]]

BUSY_FOR = timedelta(seconds=1)  # longer than a transaction keeps a paper locked


def ask_for_scores(topic_id: int) -> None:
    rescore.enqueue(topic_id, priority=Priority.NORMAL)


def is_up_to_date(topic: Topic) -> bool:
    """Whether no scoring is left to wait for. A refit that is due does not count."""
    return not rescore.jobs(topic.pk).unfinished().exists()


def mark_changed(paper_ids: Sequence[int]) -> set[int]:
    """Gives the topics that hold these papers, which must be locked."""
    changed = dict(Prediction.objects.filter(membership__paper__in=paper_ids).values_list("pk", "topic"))
    for some in chunks(changed):
        Prediction.objects.filter(pk__in=some).update(unseen_changes=F("unseen_changes") + 1)
    return set(changed.values())


def locked_topic(topic_id: int) -> Topic:
    """Whoever changes a topic's model holds this lock."""
    return Topic.objects.select_for_update(no_key=True).get(pk=topic_id)


def likeness_model(topic: Topic) -> TrainedModel | None:
    if not topic.description.strip():
        return None
    return topic.trained_models.get_or_create(method=LIKENESS, options={"description": topic.description})[0]


def topic_name(topic_id: int) -> str:
    return Topic.objects.get(pk=topic_id).name


@job(Queue.RANKING, warm_up=model_files.warm_up, subject=topic_name)
def rescore(topic_id: int) -> None:
    model = _model_in_use(topic_id)
    try:
        scorer = _scorer(model)
    except model_files.BrokenModel as error:
        from classification.lifecycle.refitting import flag_broken  # refitting leads back here, with a new model

        flag_broken(model, str(error))
        return
    stale = Prediction.objects.filter(topic=topic_id).exclude(model=model, unseen_changes=0)
    # The head of the queue comes first, since that is where curators are reading.
    ids, done = list(stale.order_by("sort_key").values_list("pk", flat=True)), 0
    for some in chunks(ids):
        report_progress(f"Scored {done:,} of {len(ids):,} papers")
        if not Topic.objects.filter(pk=topic_id, model=model).exists():
            return  # whoever changed the model has asked for new scores
        _score(some, model, scorer)
        done += len(some)
    with transaction.atomic():
        model_files.forget_superseded(locked_topic(topic_id))
        papers_scored.send(Topic, topic_id=topic_id)


@transaction.atomic
def _model_in_use(topic_id: int) -> TrainedModel | None:
    topic = locked_topic(topic_id)
    if topic.model is None or topic.model.is_likeness:
        topic.model = likeness_model(topic)
        topic.save(update_fields=["model"])
    return topic.model


def _scorer(model: TrainedModel | None) -> Scorer:
    if model is None:
        return lambda papers: [math.nan] * len(papers)
    if model.is_likeness:
        return partial(likeness, model.options["description"])
    trained = model_files.load(model.content)
    return lambda papers: model.shown(trained.score(papers))


def _score(ids: list[int], model: TrainedModel | None, scorer: Scorer) -> None:
    predictions = Prediction.objects.filter(pk__in=ids)
    # Read before the papers are: a change that comes in between is then still unseen at the end.
    before = list(predictions.values_list("pk", "topic", "membership__paper", "unseen_changes"))
    evidence = evidence_by_id(paper_id for _, _, paper_id, _ in before)
    found = zip(evidence, scorer(list(evidence.values())), strict=True)
    scores = {paper_id: float(score) for paper_id, score in found if not math.isnan(score)}
    scored, by_changes = [], defaultdict(list)
    for pk, topic_id, paper_id, changes in before:
        score = scores.get(paper_id)
        scored.append(Prediction(pk=pk, topic_id=topic_id, model=model, score=score, sort_key=sort_key_for(score, pk)))
        by_changes[changes].append(pk)
    with transaction.atomic():
        # Waiting for whoever is changing a paper, with the others' rows locked, could deadlock.
        free = set(predictions.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
        for topic_id in {one.topic_id for one in scored if one.pk not in free}:
            rescore.enqueue(topic_id, delay=BUSY_FOR)
        scored = [one for one in scored if one.pk in free]
        Prediction.objects.bulk_create(  # several times faster than bulk_update
            scored, update_conflicts=True, unique_fields=["membership"], update_fields=["model", "score", "sort_key"]
        )
        for changes in by_changes.keys() - {0}:
            Prediction.objects.filter(pk__in=free & set(by_changes[changes]), unseen_changes=changes).update(
                unseen_changes=0
            )
