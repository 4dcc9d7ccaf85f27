"""After each scoring, deciding which papers need not be read, and which come back."""

from itertools import compress
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.dispatch import receiver

from classification.lifecycle.cutoffs import refresh_cutoff
from classification.models import Decision, Membership, Pile, Topic, TrainedModel, Verdict
from classification.ranking.scoring import is_up_to_date, topic_name
from classification.ranking.second_guessing import unseen_scores
from classification.signals import papers_scored, topic_changed
from curation.sampling.models import Draw
from curation.sampling.piles import SCORES_LOW, lower_papers, raise_papers, set_aside
from curation.sampling.rounds import Round
from documents.models import Paper
from jobs.models import Priority, Queue
from jobs.registry import job


def ask_for_sorting(topic_id: int, afresh: bool = False) -> None:
    """`afresh` is for new settings: every paper then takes the side of the cut-off that it is on, without leeway."""
    sort_papers.enqueue(topic_id, afresh, priority=Priority.NORMAL)


@receiver(papers_scored)
def on_papers_scored(topic_id: int, **_: Any) -> None:
    ask_for_sorting(topic_id)


@receiver(topic_changed)
def on_topic_changed(topic: Topic, **_: Any) -> None:
    """A pinned model, or a maybe, leads to no new scores."""
    ask_for_sorting(topic.pk)


@job(Queue.RANKING, subject=lambda topic_id, _afresh: topic_name(topic_id))
def sort_papers(topic_id: int, afresh: bool) -> None:
    topic = Topic.objects.select_related("model").get(pk=topic_id)
    model = topic.model
    if topic.archived or (model and model.state != TrainedModel.State.READY):
        return
    if model and model.cutoff is not None and (unseen := unseen_scores(model)):
        refresh_cutoff(model, unseen)
    if topic.reads_by_cutoff:
        _sort_by(topic, topic.cutoff or 0, topic.current_memberships.all(), afresh)
    else:
        _sort_by_the_stop(Round(topic))
    if topic.sets_aside_by_itself:
        set_aside(topic)
    _report_misses(topic)


def stop_reading(current: Round, is_early: bool = False) -> None:
    lower_papers(current.topic, list(current.unread.values_list("pk", flat=True)))
    if (top := current.unread.aggregate(top=Max("prediction__score"))["top"]) is not None:
        current.topic.stops.create(top_score=top, is_early=is_early)


def _sort_by(topic: Topic, cutoff: float, papers: QuerySet[Membership], afresh: bool = False) -> None:
    """A paper whose score is about to change waits for that."""
    import numpy as np

    from curation.sampling.drawing import are_low

    scored = papers.filter(decision="", prediction__model=topic.model, prediction__unseen_changes=0)
    settled = scored.exclude(paper__in=Paper.objects.filter(state=Paper.State.WORKING).values("pk"))
    # Nearly all are on their own side already.
    has_lot = Q() if topic.is_collection else Q(audit_chance__isnull=False)
    below, above = Q(prediction__score__lt=cutoff), Q(prediction__score__gte=cutoff)
    may_move = Q(prediction__score=None) | (below & ~(SCORES_LOW & has_lot)) | (above & ~Q(pile=Pile.HIGH))
    rows = list(
        settled.filter(Q() if afresh else may_move).values_list("pk", "pile", "prediction__score", "audit_chance")
    )
    if not rows:
        return
    ids, piles, scores, chances = zip(*rows, strict=True)
    was_low, is_new = np.isin(piles, [Pile.LOW, Pile.ASIDE]), np.equal(piles, Pile.NEW.value)
    low = are_low(np.array(scores, float), cutoff, was_low, is_new | afresh)
    lacks_lot = np.isnan(np.array(chances, float)) & (not topic.is_collection)
    lower_papers(topic, compress(ids, low & (~was_low | lacks_lot)))
    raise_papers(compress(ids, ~low & (was_low | (is_new & ~np.isnan(np.array(scores, float))))))


def _sort_by_the_stop(current: Round) -> None:
    """A stop lasts only while the decisions bear it out. What it left comes back on outscoring all the rest."""
    topic = current.topic
    if not current.outlook().may_stop:
        raise_papers(current.memberships.filter(SCORES_LOW, decision="").values_list("pk", flat=True))
        current.stops.delete()
    elif not current.stops.exists():
        stop_reading(current)
    # Likeness is only an order, which the score at an earlier round's stop says nothing against.
    last = (current.stops if topic.cutoff is None else topic.stops).order_by("created_at").last()
    cutoff = max(last.top_score, topic.cutoff or 0) if last else 0  # without a stop, nothing may stay unread
    _sort_by(topic, cutoff, topic.current_memberships.filter(SCORES_LOW))


@transaction.atomic
def _report_misses(topic: Topic) -> None:
    """Waits for the model that has learned them, which is what brings their like back."""
    misses = Draw.objects.filter(membership__topic=topic, membership__decision=Verdict.RELEVANT, reported=False)
    found = Decision.objects.filter(membership__draw__in=misses, chance__lt=1).order_by("pk")
    if not (latest := found.last()) or not topic.model:
        return
    if topic.pinned or (topic.model.created_at > latest.created_at and is_up_to_date(topic)):
        cutoffs = {"cutoff_before": latest.cutoff, "cutoff_after": topic.cutoff if topic.reads_by_cutoff else None}
        came_back = topic.current_memberships.filter(pile=Pile.HIGH, decision="", audit_chance__isnull=False).count()
        count = misses.filter(membership__in=found.values("membership")).update(reported=True)
        topic.alerts.create(misses=count, returned=came_back, **cutoffs)
