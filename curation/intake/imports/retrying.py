"""Trying again whatever could not be read or fetched."""

from django.db import transaction
from django.db.models import QuerySet

from curation.intake.imports.report import unanswered
from curation.intake.imports.sources import resume_source
from curation.intake.models import Import, Source
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.fetching.tasks import start_lookups
from documents.locks import lock_papers
from documents.models import Paper, PaperFile
from documents.pipeline import process, update_states
from jobs.chunks import chunks
from jobs.models import Priority


def retry_import(this_import: Import) -> None:
    for source in this_import.sources.filter(state=Source.State.FAILED):
        resume_source(source)
    retry_papers(
        Paper.objects.filter(pk__in=unanswered(this_import).values("paper")).exclude(state=Paper.State.ATTENTION)
    )
    retry_papers(Paper.objects.filter(pk__in=this_import.rows.values("paper"), state=Paper.State.ATTENTION))


def retry_papers(papers: QuerySet[Paper]) -> None:
    """Read their faulty files again, and ask again for whatever has not been found."""
    for some in chunks(list(papers.values_list("pk", flat=True))):
        with transaction.atomic():
            lock_papers(some)
            for file in PaperFile.objects.filter(paper__in=some, removed_at=None).exclude(problems=[]):
                process(file, Priority.NORMAL)
            schedule.ask_again(Lookup.objects.filter(paper__in=some).exclude(state=Lookup.State.FOUND))
            update_states(some)
    start_lookups()
