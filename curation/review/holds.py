"""Keeping a paper from teammates while it is on someone's screen, and no longer."""

from collections.abc import Collection
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classification.models import Person, Topic
from classification.topics.locking import locked_memberships
from curation.models import Hold
from curation.visibility import only_own

HOLD_FOR = timedelta(minutes=3)  # a page renews its holds twice a minute, and a hidden tab at least once


def held_by_others(topic: Topic, user: Person) -> QuerySet[Hold]:
    """In a blind topic there are none, since each person reads every paper."""
    live = Hold.objects.filter(Exists(topic.memberships.filter(pk=OuterRef("membership"))), until__gt=timezone.now())
    return only_own(live, topic, user).exclude(user=user.pk)


def take(topic: Topic, membership_id: int, user: Person, at_head: bool) -> bool:
    """The paper's lock decides between curators who ask at the same moment."""
    with locked_memberships([membership_id]) as current:
        is_unmerged = membership_id in current and current[membership_id].pk == membership_id
        if not is_unmerged or held_by_others(topic, user).filter(membership=membership_id).exists():
            return False
        held = {"until": timezone.now() + HOLD_FOR, "at_head": at_head}
        Hold.objects.update_or_create(membership_id=membership_id, user_id=user.pk, defaults=held)
        return True


def renew(topic: Topic, user: Person, paper_ids: Collection[int]) -> None:
    free = _own(topic, user, paper_ids).exclude(membership__in=held_by_others(topic, user).values("membership"))
    free.update(until=timezone.now() + HOLD_FOR)


def release(topic: Topic, user: Person, paper_ids: Collection[int], skipped: bool = False) -> None:
    """The row stays, to tell how the paper came up when it is decided later."""
    _own(topic, user, paper_ids).update(until=timezone.now(), **({"skipped": True} if skipped else {}))


def _own(topic: Topic, user: Person, paper_ids: Collection[int]) -> QuerySet[Hold]:
    return Hold.objects.filter(user=user.pk, membership__in=topic.memberships.filter(paper__in=paper_ids))
