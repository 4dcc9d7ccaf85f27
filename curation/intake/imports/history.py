"""What a team's sheet says that it did with its papers: stage, assignee, accession, tags, notes and dates.

Each row keeps what it said, so that undoing one import leaves what the others say.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone

from classification.models import Membership, Topic, Verdict
from classification.models.topics import folded
from classification.topics.locking import lock_rows
from curation.intake.models import Import, Row
from curation.models import Note, Tag
from curation.routing.handling import add_stages, set_handling, spelled
from curation.routing.models import Change
from documents.locks import changing_identities
from documents.sources.history import HISTORY_FIELDS
from documents.sources.records import Record, tidy
from jobs.chunks import chunks

HANDLING = ("stage", "assignee", "priority", "accession")
MOST_STAGES = 20  # a column with more values than this holds something else

ByMembership = Mapping[int, Sequence[Row]]


def history_of(record: Record) -> dict[str, Any] | None:
    told = {name: value for name in HISTORY_FIELDS if (value := getattr(record.history, name))}
    if day := told.get("decided_at"):
        told["decided_at"] = min(
            day if timezone.is_aware(day) else timezone.make_aware(day), timezone.now()
        ).isoformat()
    return told or None


def record_history(this_import: Import, rows: Sequence[Row], membership_ids: Mapping[int, int]) -> None:
    """The memberships, whose ids are by paper id, must be locked. What cannot be kept is told on its row."""
    told = _by_membership((row for row in rows if row.history), membership_ids)
    if not told:
        return
    this_import.topic.refresh_from_db(fields=["stages"])
    _keep_what_fits(this_import, [row for own in told.values() for row in own])
    for field in HANDLING:
        _set_from_rows(this_import, field, {pk: own for pk, own in told.items() if _last(own, field)})
    Tag.objects.bulk_create(
        (Tag(membership_id=pk, name=name, imported=True) for pk, name in _tags(told)), ignore_conflicts=True
    )
    noted: dict[int, str] = defaultdict(str)  # in one text, as an export has them
    for pk, text in Note.objects.filter(membership__in=told).order_by("pk").values_list("membership", "text"):
        noted[pk] += f" {tidy(text)}"
    Note.objects.bulk_create(
        Note(membership_id=pk, text=text, created_at=row.sheet_date or row.created_at)
        for (pk, text), row in _notes(told).items()
        if f" {tidy(text)} " not in f"{noted[pk]} "
    )
    # A paper that was decided years ago did not arrive this week.
    days = {pk: day for pk, own in told.items() if (day := _first_decided(own))}
    added = Membership.objects.filter(pk__in=days).values_list("pk", "added_at")
    old = [Membership(pk=pk, added_at=days[pk]) for pk, day in added if days[pk] < day]
    Membership.objects.bulk_update(old, ["added_at"])


def withdraw_history(this_import: Import) -> None:
    topic = this_import.topic
    for some in chunks(list(this_import.rows.filter(history__isnull=False).values_list("pk", flat=True))):
        with changing_identities():
            rows = list(Row.objects.filter(pk__in=some))
            ids = dict(topic.memberships.filter(paper__in={row.paper_id for row in rows}).values_list("paper", "pk"))
            locked = lock_rows(list(ids.values()))
            others = Row.objects.filter(paper__in=ids, in_import__topic=topic, in_import__undone_at=None)
            undone, left = _by_membership(rows, ids), _by_membership(others.order_by("pk"), ids)
            for field in HANDLING:
                _set_from_rows(this_import, field, {pk: left[pk] for pk, own in undone.items() if _last(own, field)})
            for pk, name in _tags(undone) - _tags(left):
                Tag.objects.filter(membership=pk, name=name, imported=True).delete()
            for pk, text in _notes(undone).keys() - _notes(left).keys():
                Note.objects.filter(membership=pk, text=text, user=None).delete()
            for pk, own in undone.items():
                if _first_decided(own) == locked[pk].added_at:
                    entered = min(row.created_at for row in (*own, *left[pk]))
                    Membership.objects.filter(pk=pk).update(added_at=_first_decided(left[pk]) or entered)


def _keep_what_fits(this_import: Import, rows: Sequence[Row]) -> None:
    topic, fitting = this_import.topic, set()
    for row in rows:
        history = row.history = dict(row.history or {})
        if this_import.came_with_id and row.decision != Verdict.RELEVANT:  # another group's work
            history.pop("stage", None)
            history.pop("assignee", None)
        for field in [field for field in (*HANDLING, "tags") if field in history]:
            try:
                if field == "tags":
                    history[field] = [Tag.name_for(name) for name in history[field]]
                elif (field, history[field]) not in fitting:
                    _make_room_for(topic, field, history[field])
                    fitting.add((field, history[field]))
            except ValidationError as error:
                row.problem = row.problem or f"Its {field} could not be kept. {error.messages[0]}"
                del history[field]


def _make_room_for(topic: Topic, field: str, typed: str) -> None:
    """Raises a ValidationError if there is none."""
    is_new_stage = field == "stage" and folded(typed) not in map(folded, topic.stage_names)
    if is_new_stage and len(topic.stage_names) < MOST_STAGES:
        add_stages(topic, [typed])
    spelled(topic, field, typed)


def _set_from_rows(this_import: Import, field: str, told: ByMembership) -> None:
    """To what the last row says, except where a person has set it here."""
    topic = this_import.topic
    by_hand = set(Change.objects.filter(membership__in=told, kind=field, imported=False).values_list("membership"))
    last = {pk: _last(rows, field) for pk, rows in told.items() if (pk,) not in by_hand}
    values = {pk: row.told(field) if row else "" for pk, row in last.items()}
    if field == "stage":  # an admin may have dropped one since
        values = {pk: name if folded(name) in map(folded, topic.stage_names) else "" for pk, name in values.items()}
    dates = {pk: day for pk, row in last.items() if row and (day := row.sheet_date)}
    user_id = this_import.undone_by_id or this_import.user_id
    set_handling(topic, field, values, user_id, batch=this_import.batch, imported=True, dates=dates)


def _by_membership(rows: Iterable[Row], membership_ids: Mapping[int, int]) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        if row.paper_id and row.paper_id in membership_ids:
            found[membership_ids[row.paper_id]].append(row)
    return found


def _last(rows: Sequence[Row], field: str) -> Row | None:
    return next((row for row in reversed(rows) if row.told(field)), None)


def _first_decided(rows: Sequence[Row]) -> datetime | None:
    return min((day for row in rows if row.decision and (day := row.sheet_date)), default=None)


def _tags(told: ByMembership) -> set[tuple[int, str]]:
    return {(pk, name) for pk, rows in told.items() for row in rows for name in row.told("tags")}


def _notes(told: ByMembership) -> dict[tuple[int, str], Row]:
    return {(pk, row.told("notes")): row for pk, rows in told.items() for row in rows if row.told("notes")}
