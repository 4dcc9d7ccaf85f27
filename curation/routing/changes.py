"""Recording what other modules do to papers, for the change feed."""

from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Exists, OuterRef
from django.dispatch import receiver

from classification.models import Decision, Membership, Origin
from classification.signals import decisions_recorded, papers_returned
from curation.routing.models import Change
from documents.signals import papers_changed

Kind = Change.Kind


def record(
    kind: str, membership_ids: Collection[int], user_id: int | None = None, value: str = "", before: str = ""
) -> None:
    """Call it in the transaction that makes the change."""
    Change.objects.bulk_create(
        Change(kind=kind, value=value, before=before, user_id=user_id, **about)
        for about in _about(membership_ids).values()
    )


def _about(membership_ids: Collection[int]) -> dict[int, dict[str, int]]:
    rows = Membership.objects.filter(pk__in=membership_ids).order_by("pk").values_list("pk", "topic", "paper")
    return {pk: {"membership_id": pk, "topic_id": topic, "paper_id": paper} for pk, topic, paper in rows}


@receiver(decisions_recorded)
def on_decisions_recorded(decisions: Sequence[Decision], **_: Any) -> None:
    about = _about({step.membership_id for step in decisions})
    Change.objects.bulk_create(
        Change(
            kind=Kind.UNDO if step.undoes else Kind.DECISION,
            value=(step.undoes or step).verdict,
            user_id=_credited(step),
            imported=step.origin == Origin.IMPORTED,
            created_at=step.created_at,
            **about[step.membership_id],
        )
        for step in decisions
    )


def _credited(step: Decision) -> int | None:
    """Nobody, when undoing a merge takes back a colleague's verdict: a blind topic's feed shows a person their own."""
    is_anothers = step.undoes and step.undoes.user_id != step.user_id and step.origin != Origin.IMPORTED
    return None if is_anothers else step.user_id


@receiver(papers_returned)
def on_papers_returned(membership_ids: Collection[int], **_: Any) -> None:
    record(Kind.RETURN, membership_ids)


@receiver(papers_changed)
def on_papers_changed(paper_ids: Collection[int], **_: Any) -> None:
    told = Change.objects.filter(membership=OuterRef("pk"), kind=Kind.RETRACTION)
    retracted = Membership.objects.filter(~Exists(told), paper__in=paper_ids, paper__is_retracted=True, removed=False)
    record(Kind.RETRACTION, list(retracted.values_list("pk", flat=True)))
