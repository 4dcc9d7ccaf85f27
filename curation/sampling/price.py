"""What each target recall would cost in reading, going by the papers of recent weeks."""

from datetime import timedelta

from django.db.models import F, Min
from django.utils import timezone

from classification.lifecycle.cutoffs import record_so_far
from classification.models import Decision, Origin, Topic
from classification.ranking.second_guessing import unseen_scores

TARGETS = (0.9, 0.95, 0.99)
WEEK = timedelta(weeks=1)
WEEKS = 8
FEWEST_PAPERS = 50  # fewer would put the share out by more than a tenth


def prices(topic: Topic) -> str:
    """Such as "95%: about 110 papers a week; 99%: about 190". Empty while there is nothing to go by."""
    import numpy as np

    from curation.sampling.drawing import AUDIT_SHARE

    if not topic.model or not topic.reads_by_cutoff:
        return ""
    recent = topic.current_memberships.filter(added_at__gt=timezone.now() - WEEKS * WEEK).exclude(
        origin=Origin.IMPORTED
    )
    first = Decision.objects.filter(membership__in=recent, created_at=F("membership__decided_at"))
    # A decided paper counts with the score that it had then: today's model has learned the answer.
    scores = [
        *recent.filter(decision="").values_list("prediction__score", flat=True),
        *first.values_list("score", flat=True),
    ]
    if len(scores) < FEWEST_PAPERS:
        return ""
    span = (timezone.now() - recent.aggregate(at=Min("added_at"))["at"]) / WEEK
    per, unit = (len(scores) / min(round(span) + 1, WEEKS), "papers a week") if span >= 1 else (100, "in 100 papers")
    record, costs = record_so_far(topic.model, unseen_scores(topic.model)), []
    for target in sorted({*TARGETS, topic.target_recall}):
        low = float(np.mean(np.array(scores, float) < topic.model.shown(record.cutoff(target))))
        costs.append(f"{100 * target:g}%: about {float(f'{per * (1 - low + low * AUDIT_SHARE):.2g}'):,.0f}")
    return "; ".join([f"{costs[0]} {unit}", *costs[1:]])
