"""Where an import stands. Pages, the API and the `add` command all tell it from here."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet
from django.template.defaultfilters import pluralize

from classification.models import Person
from curation.intake.imports.undoing import withdraw_import
from curation.intake.models import Import, Source, Status
from curation.visibility import imports_seen_by, open_topics
from documents.fetching.models import Lookup
from documents.fetching.steps import OTHER_PAPER
from documents.identity.catalogue import merge_twins
from documents.models import Paper, PaperFile
from documents.pipeline import identify
from jobs.chunks import ROWS_A_TRANSACTION
from jobs.models import Job

NAMED_MISMATCHES = 20
SOURCES_WITH_REMARKS = 100


def _is_in(this_import: Import) -> Exists:
    """For starting from a few files or lookups, rather than from a long import's rows."""
    return Exists(this_import.rows.filter(paper=OuterRef("paper")))


def rows_of(this_import: Import, status: str = "") -> QuerySet[Any]:
    rows = this_import.rows.having_status(status) if status in Status.values else this_import.rows.with_status()
    return rows.prefetch_related(Prefetch("paper", Paper.objects.defer(*Paper.LONG_TEXTS))).order_by("pk")


def is_reading(this_import: Import) -> bool:
    """Whether a list, a PDF or its panels have yet to be read."""
    working = Paper.objects.filter(state=Paper.State.WORKING)
    unread = PaperFile.objects.filter(paper__in=working, removed_at=None).exclude(state=PaperFile.State.DONE)
    return (
        this_import.sources.filter(state__in=Source.UNREAD).exists()
        or unread.filter(_is_in(this_import)).exists()
        or Job.objects.unfinished().filter(name__in=[identify.name, merge_twins.name]).exists()
    )


def is_fetching(this_import: Import) -> bool:
    return Lookup.objects.filter(_is_in(this_import), awaited=True, paper__abandoned=None).exists()


def is_finished(this_import: Import) -> bool:
    if this_import.undone_at:
        return not withdraw_import.jobs(this_import.pk).unfinished().exists()
    # Reading leads to fetching and fetching to reading, so one look at each could fall between the two.
    return not (is_fetching(this_import) or is_reading(this_import) or is_fetching(this_import))


def unanswered(this_import: Import) -> QuerySet[Lookup]:
    """The records and full texts that are still to come. The import does not wait for these."""
    asked = Lookup.objects.filter(paper__in=this_import.rows.values("paper")).exclude(want=Lookup.Want.ENTITIES)
    return asked.filter(state__in=[Lookup.State.WAITING, Lookup.State.FAILED], was_found=False)


def still_to_come(this_import: Import) -> str:
    counts = dict(unanswered(this_import).values_list("state").annotate(Count("paper", distinct=True)))
    sentences = {
        Lookup.State.FAILED: "PubMed or PMC could not be asked about {}, and will be asked again.",
        Lookup.State.WAITING: "Records and figures for {} will be fetched in the background.",
    }
    return " ".join(
        text.format(f"{counts[state]:,} paper{pluralize(counts[state])}")
        for state, text in sentences.items()
        if state in counts
    )


def has_failures(this_import: Import) -> bool:
    for row in rows_of(this_import, Status.ATTENTION).iterator(ROWS_A_TRANSACTION):
        files = [] if row.problem else row.paper.files.filter(removed_at=None)
        if not files or any(file.has_failed for file in files):
            return True
    return False


def mismatch_warning(this_import: Import) -> str:
    """These papers count as added, though they have only what their rows said of them."""
    refused = Lookup.objects.filter(_is_in(this_import), reason=OTHER_PAPER, from_file=False).order_by("pk")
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


def remarks_of(this_import: Import) -> list[str]:
    """How its labels and dates were read, and what was left out."""
    sources = this_import.sources.exclude(remarks=[]).order_by("pk")[:SOURCES_WITH_REMARKS]
    return [f"{name}: {remark}" for name, remarks in sources.values_list("name", "remarks") for remark in remarks]


def activity(paper: Paper) -> str:
    """What is being done for a paper just now, if anything. Prefetch its files, its lookups and `abandoned`."""
    for file in paper.files.all():
        if file.state != PaperFile.State.DONE and not file.removed_at:
            return file.get_state_display()
    if hasattr(paper, "abandoned"):
        return ""
    awaited = {lookup.want for lookup in paper.lookups.all() if lookup.awaited}
    if Lookup.Want.RECORD in awaited:
        return "Asking PubMed"
    return "Fetching the full text" if Lookup.Want.FULL_TEXT in awaited else ""


def others_seen_by(this_import: Import, user: Person) -> list[Import]:
    """The imports of the same input into other topics."""
    first = this_import.came_with_id or this_import.pk
    others = Import.objects.filter(Q(pk=first) | Q(came_with=first), topic__in=open_topics(user))
    return [
        other
        for other in others.exclude(pk=this_import.pk).select_related("topic").order_by("pk")
        if imports_seen_by(other.topic, user).filter(pk=other.pk).exists()
    ]
