"""Reading the bodies of files that were stored without one. Their figures, and the papers' states, stay as they are."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from documents.body.storing import store_body
from documents.extraction.results import Document
from documents.locks import locked_file
from documents.models import PaperFile
from documents.storage import load
from documents.summary import summarise
from jobs.models import Priority, Queue
from jobs.registry import job

FILES_A_JOB = 20  # a few seconds, which is the longest that a new PDF then waits


def _lacking_bodies() -> QuerySet[PaperFile]:
    files = PaperFile.objects.filter(body=None).exclude(kind=PaperFile.Kind.SUPPLEMENT)
    return files.exclude(state=PaperFile.State.WAITING)


@job(Queue.FETCH, every=timedelta(days=1))
def look_for_missing_bodies() -> None:
    if _lacking_bodies().exists():
        read_bodies.enqueue(None, priority=Priority.BULK)


@job(Queue.PDF)
def read_bodies(before: int | None) -> None:
    """The newest first, since those are the ones still to be reviewed."""
    lacking = _lacking_bodies().order_by("-pk")
    files = list((lacking.filter(pk__lt=before) if before else lacking)[:FILES_A_JOB])
    for file in files:
        if document := _read(file):
            _store(file.pk, document)
    if len(files) == FILES_A_JOB:
        read_bodies.enqueue(files[-1].pk)


def _read(file: PaperFile) -> Document | None:
    from documents.extraction.confinement import read_confined

    try:
        return Document() if file.is_misplaced else read_confined(load(file.content), text_only=True)
    except FileNotFoundError:  # `verify` reports it, and it must not hold up the rest
        return None


@transaction.atomic
def _store(file_id: int, document: Document) -> None:
    file = locked_file(file_id)
    if _lacking_bodies().filter(pk=file_id).exists():
        store_body(file, document)
        summarise(file.paper_id)
