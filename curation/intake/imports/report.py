"""Where an import stands. Pages, the API and the `add` command all tell it from here."""

from typing import Any

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from classification.models import Topic
from curation.intake.models import Import, Source, Status
from documents.fetching.models import Lookup
from documents.fetching.steps import OTHER_PAPER
from documents.fetching.tasks import identify
from documents.models import Paper, PaperFile
from jobs.chunks import ROWS_A_TRANSACTION
from jobs.models import Job

NAMED_MISMATCHES = 20


def imports_seen_by(topic: Topic, user: Any) -> QuerySet[Import]:
    """An import's rows, and often its very name, tell how its papers were labelled."""
    return topic.imports.filter(user=user) if topic.is_blind_for(user) else topic.imports.all()


def _is_in(batch: Import) -> Exists:
    return Exists(batch.rows.filter(paper=OuterRef("paper")))


def rows_of(batch: Import, status: str = "") -> QuerySet[Any]:
    rows = (
        batch.rows.with_status()
        .prefetch_related(Prefetch("paper", Paper.objects.defer(*Paper.LONG_TEXTS)))
        .order_by("pk")
    )
    return rows.filter(status=status) if status in Status.values else rows


def lookups_of(batch: Import) -> QuerySet[Lookup]:
    return Lookup.objects.filter(_is_in(batch))


def is_reading(batch: Import) -> bool:
    """Whether a list, a PDF or its panels have yet to be read."""
    working = Paper.objects.filter(state=Paper.State.WORKING)
    unread = PaperFile.objects.filter(paper__in=working, removed_at=None).exclude(state=PaperFile.State.DONE)
    return (
        batch.sources.filter(state=Source.State.WAITING).exists()
        or unread.filter(_is_in(batch)).exists()
        or Job.objects.unfinished().filter(name=identify.name).exists()
    )


def is_fetching(batch: Import) -> bool:
    return lookups_of(batch).filter(awaited=True).exists()


def is_finished(batch: Import) -> bool:
    # Reading leads to fetching and fetching to reading, so one look at each could fall between the two.
    return not (is_fetching(batch) or is_reading(batch) or is_fetching(batch))


def has_failures(batch: Import) -> bool:
    for row in rows_of(batch, Status.ATTENTION).iterator(ROWS_A_TRANSACTION):
        files = [] if row.problem else row.paper.files.filter(removed_at=None)
        if not files or any(file.has_failed for file in files):
            return True
    return False


def mismatch_warning(batch: Import) -> str:
    """These papers count as added, though they have only what their rows said of them."""
    refused = lookups_of(batch).filter(reason=OTHER_PAPER, from_file=False).order_by("pk")
    identifiers = list(refused.values_list("paper__pmid", "paper__pmcid", "paper__doi"))
    if not identifiers:
        return ""
    named = ", ".join(
        f"PMID {pmid}" if pmid else pmcid or doi or "" for pmid, pmcid, doi in identifiers[:NAMED_MISMATCHES]
    )
    return (
        f"PubMed has another title for {len(identifiers):,} of these papers, so nothing was fetched for them. "
        f"Check {named}{' and the rest' * (len(identifiers) > NAMED_MISMATCHES)}."
    )


def activity(paper: Paper) -> str:
    """What is being done for a paper just now, if anything. Prefetch its files and lookups."""
    for file in paper.files.all():
        if file.state != PaperFile.State.DONE and not file.removed_at:
            return file.get_state_display()
    awaited = {lookup.want for lookup in paper.lookups.all() if lookup.awaited}
    if Lookup.Want.RECORD in awaited:
        return "Asking PubMed"
    return "Fetching the full text" if Lookup.Want.FULL_TEXT in awaited else ""
