"""What a curator does to one paper, and what they may know of what others did."""

import uuid
from typing import Any

from django.db import transaction

from classification.deciding import decide, undo
from classification.models import Decision, Membership, Origin, Topic
from curation.models import Hold, Tag


def decide_paper(topic: Topic, membership: Membership, user: Any, verdict: str, settles: bool = False) -> uuid.UUID:
    origin = Origin.SAMPLED if Hold.objects.filter(pk=membership.pk, sampled=True).exists() else Origin.RANKED
    return decide(topic, {membership.pk: verdict}, user.pk, origin, settles=settles)


def take_back(topic: Topic, user: Any, **which: Any) -> int:
    """People undo only their own decisions. An import's are undone with the import."""
    return undo(topic, Decision.objects.filter(user=user, **which).exclude(origin=Origin.IMPORTED), user.pk)


@transaction.atomic
def set_tags(membership: Membership, names: list[str]) -> None:
    tidy = {" ".join(name.lower().split()) for name in names}
    membership.tags.exclude(name__in=tidy).delete()
    Tag.objects.bulk_create((Tag(membership=membership, name=name) for name in tidy), ignore_conflicts=True)


def visible_decisions(topic: Topic, membership: Membership, user: Any) -> list[Decision]:
    steps = membership.decisions.select_related("user", "undoes").order_by("created_at", "pk")
    return list(steps.filter(user=user).exclude(origin=Origin.IMPORTED) if topic.is_blind_for(user) else steps)


def visible_notes(topic: Topic, membership: Membership, user: Any) -> list[Any]:
    notes = membership.notes.select_related("user").order_by("pk")
    return list(notes.filter(user=user) if topic.is_blind_for(user) else notes)
