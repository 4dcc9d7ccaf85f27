"""The jobs that work through due lookups."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from documents.fetching import schedule, steps
from documents.fetching.models import Lookup
from documents.locks import lock_papers
from documents.pipeline import update_states
from jobs.models import Priority, Queue
from jobs.registry import job

# For each kind of lookup, its step and how many that takes at a time.
STEPS: dict[str, tuple[Callable[[Sequence[Lookup]], None], int]] = {
    Lookup.Want.RECORD: (steps.fetch_records, 200),
    Lookup.Want.FULL_TEXT: (steps.fetch_full_texts, 1),
    Lookup.Want.ENTITIES: (steps.fetch_entities, 100),
}
# A job then gives way, so that a long backlog never keeps a fresh import waiting.
TURN_SECONDS = 3


def due(want: str, awaited: bool) -> QuerySet[Lookup]:
    return Lookup.objects.filter(want=want, awaited=awaited, due_at__lte=timezone.now(), paper__abandoned=None)


@job(Queue.FETCH, every=timedelta(minutes=5))
def start_lookups() -> None:
    """Queue a job for each kind that has lookups due. Abstracts come first, since papers are ranked by them."""
    for want in STEPS:
        if due(want, awaited=True).exists():
            look_up.enqueue(want, True, priority=Priority.AWAITED if want == Lookup.Want.RECORD else Priority.NORMAL)
        if due(want, awaited=False).exists():
            look_up.enqueue(want, False, priority=Priority.BULK)


def next_batch(want: str, awaited: bool) -> list[Lookup]:
    order = "-due_at" if awaited else "due_at"  # a few pasted PMIDs go before the rest of a large import
    return list(due(want, awaited).order_by(order).select_related("paper")[: STEPS[want][1]])


@transaction.atomic
def set_batch_aside(message: str, want: str, awaited: bool) -> None:
    lookups = next_batch(want, awaited)
    paper_ids = [lookup.paper_id for lookup in lookups]
    lock_papers(paper_ids)
    schedule.conclude((lookup, Lookup.State.FAILED, f"Could not ask: {message}") for lookup in lookups)
    update_states(paper_ids)
    start_lookups()


@job(Queue.FETCH, on_failure=set_batch_aside)
def look_up(want: str, awaited: bool) -> None:
    step, deadline = STEPS[want][0], time.monotonic() + TURN_SECONDS
    while time.monotonic() < deadline and (lookups := next_batch(want, awaited)):
        step(lookups)
    start_lookups()
