"""Handing papers on: the only writer of their stage, assignee, priority and accession, and of the history of those."""

import uuid
from collections.abc import Iterable, Mapping
from datetime import datetime

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from classification.models import Membership, Topic, Verdict
from classification.models.topics import folded
from classification.topics.locking import locked_memberships
from curation.routing.changes import record
from curation.routing.models import HANDLING_FIELDS, MAX_VALUE_LENGTH, Change, Handling, Priority
from jobs.chunks import chunks

Kind = Change.Kind


def set_handling(
    topic: Topic,
    field: str,
    values: Mapping[int, str],
    user_id: int | None,
    *,
    batch: uuid.UUID | None = None,
    imported: bool = False,
    dates: Mapping[int, datetime | None] | None = None,
) -> int:
    """Give one of HANDLING_FIELDS a value for each membership id, and say how many papers that changed.

    A sheet's history is `imported`: it did not happen today, but on its `dates` or on no known day.
    """
    spellings = {typed: spelled(topic, field, typed) for typed in set(values.values())}
    count = 0
    for some in chunks(sorted(values)):
        with locked_memberships(some, even_removed=imported) as current:  # an undone import leaves nothing behind
            now = None if imported else timezone.now()
            wanted = {
                membership: (spellings[values[pk]], (dates or {}).get(pk, now))
                for pk, membership in current.items()
                if membership.topic_id == topic.pk
            }
            count += len(_write(topic, field, wanted, user_id=user_id, batch=batch, imported=imported))
    return count


def undo_handling(topic: Topic, batch: uuid.UUID, user_id: int | None) -> int:
    """Restore what a batch replaced, unless it has changed again or its stage is gone. Says of how many papers."""
    restored: set[int] = set()
    made = Change.objects.filter(batch=batch, topic=topic, kind__in=HANDLING_FIELDS)
    for some in chunks(sorted(set(made.values_list("membership", flat=True)))):
        with locked_memberships(some) as current:
            for field in HANDLING_FIELDS:
                history = Change.objects.filter(membership__in=current.values(), kind=field).order_by("pk")
                latest = {change.membership_id: change for change in history}
                wanted = {
                    membership: (change.before, change.staged_before)
                    for membership in current.values()
                    if (change := latest.get(membership.pk)) and change.batch == batch
                    if field != Kind.STAGE or change.before in ("", *topic.stage_names)
                }
                restored.update(_write(topic, field, wanted, user_id=user_id))
    return len(restored)


def follow_stages(topic: Topic, old_first: str, successors: Mapping[str, str]) -> None:
    """Once the stages are edited, each paper stays in its stage by the new name, and keeps its date."""
    placed = topic.memberships.filter(Q(decision=Verdict.RELEVANT) | Q(handling__stage__gt=""), merged_into=None)
    first = topic.stage_names[0]
    for some in chunks(list(placed.order_by("pk").values_list("pk", flat=True))):
        with locked_memberships(some, even_removed=True) as current:
            stored, moving, unstaged = Handling.objects.in_bulk(list(current)), {}, []
            for pk, membership in current.items():
                if membership.pk != pk:  # merged meanwhile, and the paper that was kept must not be moved twice
                    continue
                row = stored.get(pk) or Handling()
                stage = successors.get(row.stage or old_first, "")
                if row.stage or stage != first:
                    moving[membership] = (stage, row.staged_at)
                else:
                    unstaged.append(pk)
            _write(topic, Kind.STAGE, moving)
            if first != old_first:  # only the feed is told: given a stage, a sheet's old labels would start to wait
                record(Kind.STAGE, unstaged, value=first, before=old_first)


def _write(
    topic: Topic, field: str, wanted: Mapping[Membership, tuple[str, datetime | None]], **shared: object
) -> list[int]:
    """Gives the ids of the memberships that it changed."""
    stored = Handling.objects.in_bulk([membership.pk for membership in wanted])
    rows, changes = [], []
    for membership, (value, date) in wanted.items():
        row = stored.get(membership.pk) or Handling(membership=membership)
        before = getattr(row, field)
        if before != value:
            about = {"topic": topic, "membership": membership, "paper_id": membership.paper_id, **shared}
            changes.append(Change(kind=field, value=value, before=before, staged_before=row.staged_at, **about))
            setattr(row, field, value)
            row.staged_at = date if field == Kind.STAGE else row.staged_at
            rows.append(row)
    Handling.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["membership"], update_fields=[field, "staged_at"]
    )
    return [change.membership_id for change in Change.objects.bulk_create(changes)]


def accepted(membership_ids: Iterable[int]) -> list[int]:
    """Those that have a stage, by the ids given."""
    is_relevant = Q(decision=Verdict.RELEVANT) | Q(merged_into__decision=Verdict.RELEVANT)
    relevant = Membership.objects.filter(is_relevant).values_list("pk", flat=True)
    return [pk for some in chunks(membership_ids) for pk in relevant.filter(pk__in=some)]


def spelled(topic: Topic, field: str, typed: str) -> str:
    """A value as it is stored, whatever its letter case. One that cannot be stored raises a ValidationError."""
    value = " ".join(typed.split())
    if len(value) > MAX_VALUE_LENGTH:
        raise ValidationError(f"The {field} can have {MAX_VALUE_LENGTH} characters.")
    if not value or field == Kind.ACCESSION:
        return value
    if field == Kind.ASSIGNEE:
        accounts = get_user_model().objects.filter(username__iexact=value)
        return accounts.values_list("username", flat=True).first() or value
    names = topic.stage_names if field == Kind.STAGE else [label.lower() for label in Priority.labels]
    for name in names:
        if folded(name) == folded(value):
            return name if field == Kind.STAGE or name in Priority.values else Priority.NORMAL.value
    raise ValidationError(f"“{value}” is no {field} here. Choose from: {', '.join(names)}.")


def add_stages(topic: Topic, names: Iterable[str]) -> None:
    """Those of a sheet that the topic lacks. They go before the last stage, which is the one that means "curated"."""
    *earlier, last = topic.stage_names
    for name in names:
        if folded(name) and folded(name) not in map(folded, [*earlier, last]):
            earlier.append(spelled(topic, Kind.ACCESSION, name))
    topic.stages = "\n".join([*earlier, last])
    topic.save(update_fields=["stages"])
