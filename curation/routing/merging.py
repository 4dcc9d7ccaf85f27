"""What a merge of two papers means for their curation, and for those who follow the change feed."""

import uuid

from classification.models import Membership, Topic
from curation.intake.models import Merge
from curation.routing.handling import set_handling, undo_handling
from curation.routing.models import HANDLING_FIELDS, Change, Handling

Kind = Change.Kind


def after_merge(step: Merge) -> None:
    """The kept paper takes what it lacks, and the stage of whichever is further on."""
    for own in Handling.objects.filter(membership__paper=step.absorbed_id, membership__merged_into__isnull=False):
        topic, kept_id = own.membership.topic, own.membership.merged_into_id or 0
        kept = Handling.objects.filter(pk=kept_id).first() or Handling()
        dates = {kept_id: own.staged_at}
        for field in HANDLING_FIELDS:
            value, held = getattr(own, field), getattr(kept, field)
            if value and (_progress(topic, value) > _progress(topic, held) if field == Kind.STAGE else not held):
                set_handling(topic, field, {kept_id: value}, step.user_id, batch=_batch(step), dates=dates)
    _record(Kind.MERGE, step, step.user_id)


def after_unmerge(step: Merge, user_id: int | None) -> None:
    for topic in Topic.objects.filter(memberships__paper=step.kept_id):
        undo_handling(topic, _batch(step), user_id)
    _record(Kind.UNMERGE, step, user_id)


def _progress(topic: Topic, stage: str) -> int:
    return topic.stage_names.index(stage) if stage in topic.stage_names else 0


def _batch(step: Merge) -> uuid.UUID:
    return uuid.uuid5(uuid.NAMESPACE_OID, f"merge {step.pk}")


def _record(kind: str, step: Merge, user_id: int | None) -> None:
    """Both papers have changed, in every topic that holds either."""
    papers = (step.absorbed_id, step.kept_id)
    in_topics = dict(Membership.objects.filter(paper__in=papers).values_list("topic", "pk"))
    shared = {"kind": kind, "value": str(step.kept_id), "before": str(step.absorbed_id), "user_id": user_id}
    Change.objects.bulk_create(
        Change(topic_id=topic, membership_id=pk, paper_id=paper, **shared)
        for topic, pk in in_topics.items()
        for paper in papers
    )
