"""Saved PubMed queries, which bring in new papers by themselves."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from classification.models import Topic
from curation.intake.imports.importing import Intake
from curation.intake.models import Import, QueryRun, SavedQuery
from documents.fetching.services import services
from documents.identity.models import Alias
from documents.sources.records import tidy
from documents.sources.services import pubmed
from documents.sources.services.transport import CouldNotAsk
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job

# PubMed maps most terms to MeSH, which is assigned weeks after a paper enters, so each run looks this far back again.
OVERLAP = timedelta(days=90)
RETRY_AFTER = timedelta(hours=1)
SHOWN_RUNS = 14  # a fortnight of daily ones; the imports of earlier ones stay under Add papers


@job(Queue.FETCH, every=timedelta(minutes=10))
def start_due_queries() -> None:
    for query in SavedQuery.objects.filter(active=True, topic__archived=False, due_at__lte=timezone.now()):
        run_query.enqueue(query.pk)


def latest_runs(query: SavedQuery) -> list[QueryRun]:
    return list(query.runs.order_by("-pk")[:SHOWN_RUNS])


def run_soon(query: SavedQuery) -> None:
    run_query.enqueue(query.pk, priority=Priority.AWAITED)


def save_query(query: SavedQuery, also_to: Iterable[Topic] | None = None) -> None:
    """Another term or first day makes it a new search, from the beginning."""
    if not SavedQuery.objects.filter(pk=query.pk, term=query.term, since=query.since).exists():
        query.searched_until, query.translation, query.warnings, query.error = None, "", [], ""
    query.save()
    if also_to is not None:
        query.also_to.set(also_to)
    if query.active:
        run_soon(query)


def note_failure(message: str, query_id: int) -> None:
    now = timezone.now()
    SavedQuery.objects.filter(pk=query_id).update(error=message, ran_at=now, due_at=now + RETRY_AFTER)


@job(Queue.FETCH, on_failure=note_failure)
def run_query(query_id: int) -> None:
    """Searches on from the last success, however long ago that was."""
    query = SavedQuery.objects.select_related("topic").filter(pk=query_id).first()
    if query is None:
        return
    today = timezone.localdate()
    first = max(query.since, query.searched_until - OVERLAP) if query.searched_until else query.since
    try:
        # NCBI's date may already be our tomorrow.
        hits = pubmed.search_entered(services().pubmed, query.term, first, today + timedelta(days=1))
    except (CouldNotAsk, pubmed.BadQuery) as error:
        note_failure(str(error), query_id)
        return
    new = {topic: _not_yet_seen(topic, hits.pmids) for topic in (query.topic, *query.also_to.filter(archived=False))}
    with transaction.atomic():
        still_the_same = SavedQuery.objects.filter(pk=query_id, term=query.term, since=query.since).update(
            searched_until=today,
            ran_at=timezone.now(),
            due_at=timezone.now() + timedelta(days=query.every_days),
            hits=hits.count,
            translation=hits.translation,
            warnings=hits.warnings,
            error="",
        )
        if still_the_same:
            query.runs.create(hits=hits.count, new_hits=len(new[query.topic]), in_import=_import_hits(query, new))


def _import_hits(query: SavedQuery, new: dict[Topic, list[str]]) -> Import | None:
    """Gives the import of the query's own topic, if it gained any."""
    own = None
    for topic, pmids in new.items():
        if pmids:
            this_import = topic.imports.create(name=tidy(f"PubMed: {query.term}")[:255], came_with=own)
            Intake(this_import).add_text("\n".join(pmids), name="PubMed's hits")
            own = this_import if topic == query.topic else own
    return own


def _not_yet_seen(topic: Topic, pmids: list[str]) -> list[str]:
    """A paper that was taken out of the topic, or merged into another, must not come back with every run."""
    seen: set[str | None] = set()
    for some in chunks(pmids):
        seen.update(topic.memberships.filter(paper__pmid__in=some).values_list("paper__pmid", flat=True))
        merged = Alias.objects.filter(key__in=[f"pmid:{pmid}" for pmid in some], paper__memberships__topic=topic)
        seen.update(key.removeprefix("pmid:") for key in merged.values_list("key", flat=True))
    return [pmid for pmid in pmids if pmid not in seen]
