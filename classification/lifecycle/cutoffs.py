"""Giving a model its calibration and its cut-off, from the topic's track record."""

from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING

from django.db.models import F, Min

from classification.models import FIRM, Decision, Origin, Pile, Topic, TrainedModel, Verdict

if TYPE_CHECKING:
    from classification.methods.track_record import TrackRecord

CUTOFF_FIELDS = ("cutoff", "cutoff_is_provisional", "target_recall", "sampled_relevant", "sampled_relevant_needed")


def calibrate(model: TrainedModel, unseen: Mapping[int, float]) -> None:
    """For a model that has scored nothing yet. `unseen` has its out-of-fold scores, by paper."""
    record = track_record(model, unseen)
    model.calibration = list(record.calibration())
    _set_cutoff(model, record)


def refresh_cutoff(model: TrainedModel, unseen: Mapping[int, float]) -> None:
    """The cut-off follows the target and the audit even while the model is pinned, or an old one is back in use."""
    _set_cutoff(model, track_record(model, unseen))
    TrainedModel.objects.filter(pk=model.pk).update(**{name: getattr(model, name) for name in CUTOFF_FIELDS})


def _set_cutoff(model: TrainedModel, record: "TrackRecord") -> None:
    from classification.methods.track_record import NEEDED_OF_EACH_KIND

    model.target_recall = model.topic.target_recall
    own = record.cutoff(model.target_recall)
    model.cutoff = own and float(model.shown(own))
    model.cutoff_is_provisional = not record.is_backed
    model.sampled_relevant, model.sampled_relevant_needed = record.backing[0], NEEDED_OF_EACH_KIND


def track_record(model: TrainedModel, unseen: Mapping[int, float]) -> "TrackRecord":
    import numpy as np

    from classification.methods.track_record import TrackRecord

    topic = model.topic
    decided = topic.papers.filter(decision__in=FIRM).order_by("decided_at", "pk")
    rows = list(decided.values_list("pk", "paper", "decision", "origin", "added_at"))
    came_up, oldest_unread = _how_they_came_up(topic, model.method), _oldest_unread(topic)
    columns = [
        (
            decision == Verdict.RELEVANT,
            unseen.get(paper),
            origin == Origin.IMPORTED or (origin != Origin.BULK and (not oldest_unread or added_at < oldest_unread)),
            *came_up.get(pk, (None, 1, False)),
        )
        for pk, paper, decision, origin, added_at in rows
    ]
    relevant, out_of_fold, complete, before, chance, under_cutoff = np.array(columns, float).reshape(-1, 6).T
    return TrackRecord(relevant == 1, before, out_of_fold, chance, under_cutoff == 1, complete == 1)


def _how_they_came_up(topic: Topic, method: str) -> dict[int, tuple[float | None, float, bool]]:
    """By membership, from its first decision. Another method's scores are on another scale."""
    first = Decision.objects.filter(membership__topic=topic, created_at=F("membership__decided_at"))
    read = first.exclude(origin=Origin.IMPORTED).exclude(origin=Origin.BULK, verdict=Verdict.IRRELEVANT)
    return {
        pk: (score if name.partition(" ")[0] == method else None, chance, cutoff is not None)
        for pk, score, name, chance, cutoff in read.values_list(
            "membership", "own_score", "model_name", "chance", "cutoff"
        )
    }


def _oldest_unread(topic: Topic) -> datetime | None:
    """When the oldest paper arrived that no sorting or reading has dealt with. One without a score hides no bias."""
    waiting = topic.papers.filter(decision="", pile__in=[Pile.NEW, Pile.HIGH], audit_chance=None)
    return waiting.exclude(prediction__score=None, prediction__model__isnull=False).aggregate(at=Min("added_at"))["at"]
