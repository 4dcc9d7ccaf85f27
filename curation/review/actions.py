"""What a curator does to one paper, and what they may know of what others did."""

import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from classification.models import Decision, Membership, Origin, Topic
from classification.topics.deciding import decide, undo
from curation.intake.merging.merges import current_id
from curation.models import Hold, Note, Tag


@contextmanager
def locked_membership(topic: Topic, paper_id: int) -> Iterator[Membership]:
    """A worker may merge the paper that a curator is reading. What they then do goes to the paper that it became."""
    with transaction.atomic():
        topic.memberships.select_for_update(no_key=True).filter(paper=paper_id).first()
        yield get_object_or_404(topic.papers, paper=current_id(paper_id))


def decide_paper(topic: Topic, membership: Membership, user: Any, verdict: str, settles: bool = False) -> uuid.UUID:
    origin = Origin.SAMPLED if Hold.objects.filter(pk=membership.pk, sampled=True).exists() else Origin.RANKED
    return decide(topic, {membership.pk: verdict}, user.pk, origin, settles=settles)


def take_back(topic: Topic, user: Any, **which: Any) -> int:
    """People undo only their own decisions. An import's are undone with the import."""
    return undo(topic, Decision.objects.filter(user=user, **which).exclude(origin=Origin.IMPORTED), user.pk)


def add_note(membership: Membership, user: Any, text: str) -> Note:
    return membership.notes.create(user=user, text=text)


def add_tags(membership: Membership, names: Iterable[str]) -> None:
    tags = (Tag(membership=membership, name=Tag.name_for(name)) for name in names)
    Tag.objects.bulk_create(tags, ignore_conflicts=True)


@transaction.atomic
def set_tags(membership: Membership, names: Iterable[str]) -> None:
    membership.tags.all().delete()
    add_tags(membership, names)


def visible_decisions(topic: Topic, membership: Membership, user: Any) -> list[Decision]:
    steps = membership.decisions.select_related("user", "undoes").order_by("created_at", "pk")
    return list(steps.filter(user=user).exclude(origin=Origin.IMPORTED) if topic.is_blind_for(user) else steps)


def visible_notes(topic: Topic, membership: Membership, user: Any) -> list[Note]:
    notes = membership.notes.select_related("user").order_by("pk")
    return list(notes.filter(user=user) if topic.is_blind_for(user) else notes)
