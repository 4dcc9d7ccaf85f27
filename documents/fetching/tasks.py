"""The jobs that work through due lookups, and the one that ties a PDF to its record."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone

from documents.extraction.results import Document
from documents.fetching import schedule, steps
from documents.fetching.models import Lookup
from documents.identity.catalogue import Catalogue, changing_identities
from documents.models import PaperFile
from documents.signals import file_read
from documents.sources.identifiers import identifier_in, identifier_in_file_name
from documents.sources.records import Record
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
    return Lookup.objects.filter(want=want, awaited=awaited, due_at__lte=timezone.now())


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


def set_batch_aside(message: str, want: str, awaited: bool) -> None:
    lookups = next_batch(want, awaited)
    schedule.conclude((lookup, Lookup.State.FAILED, f"Could not ask: {message}") for lookup in lookups)
    schedule.show_on_bare_papers([lookup.paper_id for lookup in lookups])
    start_lookups()


@job(Queue.FETCH, gathers=True, on_failure=set_batch_aside)
def look_up(want: str, awaited: bool) -> None:
    step, deadline = STEPS[want][0], time.monotonic() + TURN_SECONDS
    while time.monotonic() < deadline and (lookups := next_batch(want, awaited)):
        step(lookups)
    start_lookups()


@receiver(file_read)
def identify_later(file: PaperFile, document: Document, **_: Any) -> None:
    if file.kind != PaperFile.Kind.SUPPLEMENT:
        identify.enqueue(file.pk, document.doi)


@job(Queue.PDF)
def identify(file_id: int, printed_doi: str) -> None:
    """Tie a paper that came as a file to what is known of it: here at once, and in PubMed when it can be asked."""
    with changing_identities():
        file = PaperFile.objects.select_related("paper").get(pk=file_id)
        paper = file.paper
        if paper.pmid or paper.pmcid or paper.doi or file.removed_at:
            return
        doi, guess = identifier_in(printed_doi, None), identifier_in_file_name(PurePosixPath(file.name).stem)
        record = Record(doi=doi.value if doi else "", title=paper.title, abstract=paper.abstract)
        catalogue = Catalogue([record], [paper])
        catalogue.describe(paper, record)
        if guess:
            catalogue.confirm_guess(paper, guess)
        catalogue.save()
        if paper.doi or guess:
            schedule.want(Lookup.Want.RECORD, [paper.pk], awaited=True)
            paper.lookups.update(from_file=True, guess=guess.value if guess else "")
        catalogue.announce_twins()
        start_lookups()
