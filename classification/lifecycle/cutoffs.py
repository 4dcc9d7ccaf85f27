"""Giving a model its calibration and its cut-off, from the topic's track record."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING

from django.db.models import F, Min

from classification.lifecycle.examples import Decided, firm_decisions
from classification.models import FIRM, Decision, Origin, Pile, Topic, TrainedModel, Verdict

if TYPE_CHECKING:
    from classification.methods.track_record import TrackRecord
    from classification.methods.training import Trained

CUTOFF_FIELDS = ("cutoff", "cutoff_is_provisional", "target_recall", "sampled_relevant", "sampled_relevant_needed")


def calibrate(model: TrainedModel, trained: "Trained", record: "TrackRecord") -> None:
    """For a model that has scored nothing yet."""
    model.calibration = list(trained.calibration)
    _set_cutoff(model, trained.cutoff, record)


def refresh_cutoff(model: TrainedModel, unseen: Mapping[int, float]) -> None:
    """The cut-off follows the target and the audit even while the model is pinned, or an old one is back in use."""
    record = record_so_far(model, unseen)
    _set_cutoff(model, record.cutoff(model.topic.target_recall), record)
    TrainedModel.objects.filter(pk=model.pk).update(**{name: getattr(model, name) for name in CUTOFF_FIELDS})


def _set_cutoff(model: TrainedModel, own_cutoff: float, record: "TrackRecord") -> None:
    from classification.methods.track_record import NEEDED_OF_EACH_KIND

    model.target_recall = model.topic.target_recall
    model.cutoff = float(model.shown(own_cutoff)) if own_cutoff else 0.0
    model.cutoff_is_provisional = not record.is_backed
    model.sampled_relevant, model.sampled_relevant_needed = record.backing[0], NEEDED_OF_EACH_KIND


def record_so_far(model: TrainedModel, unseen: Mapping[int, float]) -> "TrackRecord":
    """Also of the papers decided since the model was fitted. `unseen` has its out-of-fold scores, by paper."""
    import numpy as np

    decisions = firm_decisions(model.topic)
    scores = np.array([unseen.get(paper) for paper, _, _ in decisions], float)
    return track_record(model.topic, model.method, decisions).with_unseen(scores)


def track_record(topic: Topic, method: str, decisions: Sequence[Decided]) -> "TrackRecord":
    """In the order of the `decisions`, and as yet without a model's unseen scores."""
    import numpy as np

    from classification.methods.track_record import TrackRecord

    came_up, oldest_unread = _how_they_came_up(topic, method), _oldest_unread(topic)
    decided = topic.current_memberships.filter(decision__in=FIRM)
    turns = {paper: turn for turn, paper in enumerate(decided.order_by("decided_at").values_list("paper", flat=True))}
    early = set(decided.filter(added_at__lt=oldest_unread).values_list("paper", flat=True)) if oldest_unread else turns
    columns = [
        (
            decision == Verdict.RELEVANT,
            turns.get(paper, 0),
            origin == Origin.IMPORTED or (origin != Origin.BULK and paper in early),
            *came_up.get(paper, (None, 1, False)),
        )
        for paper, decision, origin in decisions
    ]
    relevant, turn, complete, before, chance, under_cutoff = np.array(columns, float).reshape(-1, 6).T
    unseen = np.full(len(columns), np.nan)
    return TrackRecord(relevant == 1, turn, before, unseen, chance, under_cutoff == 1, complete == 1)


def _how_they_came_up(topic: Topic, method: str) -> dict[int, tuple[float | None, float, bool]]:
    """By paper, from its first decision. Another method's scores are on another scale."""
    first = Decision.objects.filter(membership__topic=topic, created_at=F("membership__decided_at"))
    read = first.exclude(origin=Origin.IMPORTED).exclude(origin=Origin.BULK, verdict=Verdict.IRRELEVANT)
    return {
        paper: (score if name.partition(" ")[0] == method else None, chance, cutoff is not None)
        for paper, score, name, chance, cutoff in read.values_list(
            "membership__paper", "own_score", "model_name", "chance", "cutoff"
        )
    }


def _oldest_unread(topic: Topic) -> datetime | None:
    """When the oldest paper arrived that no sorting or reading has dealt with. One without a score hides no bias."""
    waiting = topic.current_memberships.filter(decision="", pile__in=[Pile.NEW, Pile.HIGH], audit_chance=None)
    return waiting.exclude(prediction__score=None, prediction__model__isnull=False).aggregate(at=Min("added_at"))["at"]
