"""Taking papers out of a topic, and bringing them back. Nothing is deleted, and the history stays."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from classification.lifecycle.refitting import ask_for_refit
from classification.models import Decision, Membership, Origin, Topic
from classification.signals import topic_changed
from classification.topics.locking import lock_rows
from classification.topics.membership import add_to_topic
from curation.intake.models import Followed, Merge, Removal, Row
from curation.routing import changes
from curation.routing.models import Change, Referral
from documents.identity.models import Abandoned
from documents.locks import changing_identities, lock_papers
from documents.pipeline import update_states

NEVER = datetime(1, 1, 2, tzinfo=UTC)


def remove_from_topic(topic: Topic, paper_ids: Collection[int], user_id: int | None, automatic: bool = False) -> None:
    with changing_identities():
        present = [membership.pk for membership in _locked(topic, paper_ids) if not membership.removed]
        Membership.objects.filter(pk__in=present).update(removed=True)
        Removal.objects.bulk_create(
            Removal(membership_id=pk, removed=True, user_id=user_id, automatic=automatic) for pk in present
        )
        changes.record(Change.Kind.REMOVAL, present, user_id)
        note_abandoned(paper_ids)
        ask_for_refit(topic.pk)
        topic_changed.send(Topic, topic=topic)


def bring_back(membership: Membership, user_id: int | None) -> None:
    with changing_identities():
        if removed_papers(membership.topic).filter(pk=membership.pk, paper=membership.paper_id).exists():
            add_to_topic(membership.topic, [membership.paper_id])
            Removal.objects.create(membership=membership, removed=False, user_id=user_id)
            note_abandoned([membership.paper_id])


def removed_papers(topic: Topic) -> QuerySet[Membership]:
    """Those that could be brought back, which a paper that was merged into another cannot."""
    absorbed = Merge.objects.filter(undone_at=None).values("absorbed")
    return topic.memberships.filter(removed=True).exclude(paper__in=absorbed)


def release_unclaimed(topic: Topic, paper_ids: Collection[int], user_id: int | None) -> None:
    """Take out those of the papers that nothing keeps in the topic any more."""
    with changing_identities():
        _locked(topic, paper_ids)  # so that a decision that is being made is seen
        by_hand = Removal.objects.filter(membership=OuterRef("pk"), removed=True, automatic=False).order_by("-pk")
        unclaimed = topic.current_memberships.filter(paper__in=paper_ids).annotate(
            removed_at=Coalesce(Subquery(by_hand.values("created_at")[:1]), Value(NEVER))
        )
        for claims in _claims(topic):
            unclaimed = unclaimed.exclude(Exists(claims.filter(created_at__gt=OuterRef("removed_at"))))
        remove_from_topic(topic, list(unclaimed.values_list("paper", flat=True)), user_id, automatic=True)


def _claims(topic: Topic) -> list[QuerySet[Any]]:
    """What keeps a paper in a topic, unless someone has removed the paper since."""
    its_own = {"membership": OuterRef("pk")}
    return [
        Row.objects.filter(paper=OuterRef("paper"), in_import__topic=topic, in_import__undone_at=None),
        Decision.objects.not_undone().filter(**its_own).exclude(origin=Origin.IMPORTED),
        Removal.objects.filter(**its_own, removed=False),
        Followed.objects.filter(**its_own),
        Referral.objects.filter(**its_own),
    ]


def note_abandoned(paper_ids: Collection[int]) -> None:
    """Call this, holding their locks, after papers have left or entered a topic."""
    wanted = set(Membership.objects.filter(paper__in=paper_ids, removed=False).values_list("paper", flat=True))
    Abandoned.objects.filter(paper__in=wanted).delete()
    Abandoned.objects.bulk_create((Abandoned(paper_id=pk) for pk in set(paper_ids) - wanted), ignore_conflicts=True)
    update_states(paper_ids)


def _locked(topic: Topic, paper_ids: Collection[int]) -> Collection[Membership]:
    lock_papers(paper_ids)
    return lock_rows(list(topic.memberships.filter(paper__in=paper_ids).values_list("pk", flat=True))).values()
