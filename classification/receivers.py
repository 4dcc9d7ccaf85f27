"""Which changes call for new scores, and which for a refit."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from classification import signals
from classification.lifecycle.refitting import ask_for_refit, flag_broken
from classification.models import Membership, Topic, TrainedModel
from classification.ranking.scoring import ask_for_scores, mark_changed
from documents.models import Paper
from documents.signals import papers_changed
from jobs.chunks import chunks


@receiver(papers_changed)
@transaction.atomic
def on_papers_changed(paper_ids: list[int], **_: Any) -> None:
    for some in chunks(sorted(paper_ids)):
        for topic_id in sorted(mark_changed(some)):
            ask_for_scores(topic_id)
        _refit_if_decided(some)


@receiver(signals.papers_added)
def on_papers_added(topic: Topic, paper_ids: list[int], **_: Any) -> None:
    # Someone who is changing one of these papers cannot see its new membership yet, so we wait for them.
    list(Paper.objects.select_for_update(no_key=True).filter(pk__in=paper_ids).order_by("pk").values("pk"))
    ask_for_scores(topic.pk)
    _refit_if_decided(paper_ids, topic=topic)  # a removed paper comes back with its decisions


@receiver(signals.decisions_changed)
def on_decisions_changed(topic: Topic, **_: Any) -> None:
    ask_for_refit(topic.pk)


@receiver(signals.topic_edited)
def on_topic_edited(topic: Topic, **_: Any) -> None:
    ask_for_scores(topic.pk)
    ask_for_refit(topic.pk)


@receiver(signals.model_broke)
def on_model_broke(model: TrainedModel, problem: str, **_: Any) -> None:
    flag_broken(model, problem)


def _refit_if_decided(paper_ids: list[int], **where: Topic) -> None:
    decided = Membership.objects.filter(paper__in=paper_ids, **where).exclude(decision="")
    for topic_id in sorted(set(decided.values_list("topic", flat=True))):
        ask_for_refit(topic_id)
