"""Who decided a paper, and when. For a label from a sheet, that is whoever and whenever the sheet says, or unknown."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils import timezone

from classification.models import Decision, Origin, Person, Topic
from classification.topics.deciding import in_force
from curation.models import Note
from curation.visibility import decisions_seen_by, only_own
from jobs.id_lists import among


def _either(on_sheet: str, on_site: str) -> Case:
    return Case(When(origin=Origin.IMPORTED, then=F(on_sheet)), default=F(on_site))


CURATOR = _either("sheet_curator", "user__username")
DATE = _either("sheet_date", "created_at")


def signed(topic: Topic, user: Person | None) -> QuerySet[Any]:
    """The decisions that the person may see, each with its `curator` and `date`."""
    return decisions_seen_by(topic, user).annotate(curator=CURATOR, date=DATE)


def signed_last(topic: Topic, user: Person | None) -> QuerySet[Any]:
    """Without those that a later one has replaced: the same person's, a settlement, or any after an import's."""
    later = decisions_seen_by(topic, user).filter(
        membership=OuterRef("membership"), created_at__gt=OuterRef("created_at"), contests=False
    )
    overruling = later.exclude(origin=Origin.IMPORTED).filter(Q(user=OuterRef("user")) | Q(settles=True))
    is_replaced = Q(Exists(overruling)) | Q(Exists(later), origin=Origin.IMPORTED)
    return signed(topic, user).filter(~is_replaced | Q(contests=True))


def signatures(topic: Topic, user: Person | None, membership_ids: Collection[int]) -> dict[int, dict[str, Any]]:
    """For each decided paper, all whose decisions stand, the date of the last, and their reasons."""
    histories: dict[int, list[Decision]] = defaultdict(list)
    for step in signed(topic, user).filter(membership__in=among(membership_ids)):
        histories[step.membership_id].append(step)
    return {pk: _signature(in_force(history)) for pk, history in histories.items()}


def _signature(steps: list[Any]) -> dict[str, Any]:
    dates = [timezone.localtime(step.date) for step in steps if step.date]
    return {
        "decided_by": "; ".join(dict.fromkeys(step.curator for step in steps if step.curator)),
        "decided_at": max(dates, default=None),
        "reason": "; ".join(dict.fromkeys(step.reason for step in steps if step.reason)),
    }


def history_columns(topic: Topic, user: Person | None, membership_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """For an export: who decided each paper, when and why, and its notes, one a paragraph."""
    notes = defaultdict(list)
    for note in only_own(Note.objects.filter(membership__in=among(membership_ids)), topic, user).order_by("pk"):
        notes[note.membership_id].append(note.text)
    signed, columns = signatures(topic, user, membership_ids), {}
    for pk in membership_ids:
        signature = signed.get(pk) or _signature([])
        date = signature["decided_at"].isoformat(timespec="seconds") if signature["decided_at"] else ""
        columns[pk] = signature | {"decided_at": date, "notes": "\n\n".join(notes[pk])}
    return columns
