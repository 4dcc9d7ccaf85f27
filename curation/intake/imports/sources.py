"""The job that reads a list of papers into an import, a chunk at a time."""

import time

from django.db import connection, transaction

from curation.intake.imports.entering import enter
from curation.intake.imports.preview import preview_of
from curation.intake.models import Row, Source
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.fetching.tasks import start_lookups
from documents.identity.catalogue import Catalogue, changing_identities
from documents.models import Paper
from documents.sources.files import read_contents, records_in
from documents.sources.records import Record, UnreadableFile, tidy
from documents.sources.tables import AmbiguousLabel
from documents.storage import load
from jobs.chunks import chunks
from jobs.models import Priority, Queue, Worker
from jobs.registry import job, report_progress

SQLITE_RETRY_SECONDS = 0.1  # how often a waiting writer tries again
NO_PAPER = "There is no identifier, title or abstract here."
CONFIRM_COLUMNS = "Not imported yet: confirm its columns on the import's page."


def stop_source(problem: str, source_id: int, state: str = Source.State.FAILED) -> None:
    with transaction.atomic():
        source = Source.objects.get(pk=source_id)
        if Source.objects.filter(pk=source_id, state=Source.State.WAITING).update(state=state):
            source.batch.rows.create(source=source, place=source.name, problem=problem)


@transaction.atomic
def resume_source(source: Source, label_column: str) -> None:
    stopped = Source.objects.filter(pk=source.pk, state__in=[Source.State.PREVIEW, Source.State.FAILED])
    if stopped.update(state=Source.State.WAITING, label_column=tidy(label_column), wants_preview=False):
        source.batch.rows.filter(source=source, place=source.name).delete()
        read_source.enqueue(source.pk, priority=Priority.AWAITED)


@job(Queue.PDF, on_failure=stop_source)
def read_source(source_id: int) -> None:
    source = Source.objects.select_related("batch__topic").get(pk=source_id)
    if source.state != Source.State.WAITING:
        return
    try:
        contents = read_contents(load(source.content))
        source.preview = preview_of(contents)
        candidates = source.preview["candidates"] if source.preview else []
        if len(candidates) == 1 and not source.label_column and len(contents) == 1:
            source.label_column = candidates[0]["heading"]  # so that the report can name it
        source.save(update_fields=["preview", "label_column"])
        if source.wants_preview and candidates:
            stop_source(CONFIRM_COLUMNS, source_id, Source.State.PREVIEW)
            return
        records = records_in(contents, source.label_column)
    except UnreadableFile as error:
        stop_source(
            str(error), source_id, Source.State.PREVIEW if isinstance(error, AmbiguousLabel) else Source.State.FAILED
        )
        return
    for some in chunks(records[source.records_done :]):
        if not _import_records(source, some):
            return
        report_progress(f"{source.name}: {source.records_done:,} of {len(records):,}")
        _let_others_write()
    Source.objects.filter(pk=source_id).update(state=Source.State.DONE)
    start_lookups()


def _let_others_write() -> None:
    """SQLite has no queue of writers, so a curator's decision gets in only if we leave a gap."""
    if connection.vendor == "sqlite" and Worker.objects.alive().exists():
        time.sleep(SQLITE_RETRY_SECONDS)


def _import_records(source: Source, records: list[Record]) -> bool:
    """Says whether to go on, which it should not if the import was undone or a twin of this job got here first."""
    with changing_identities():
        ours = Source.objects.filter(pk=source.pk, state=Source.State.WAITING, records_done=source.records_done)
        source.records_done += len(records)
        if not ours.update(records_done=source.records_done):
            return False
        catalogue = Catalogue(records)
        papers = [catalogue.paper_for(one) if one.identifier or one.has_content else None for one in records]
        catalogue.save()
        described = list(zip(records, papers, strict=True))
        _want_records([(record, paper) for record, paper in described if paper and record.identifier])
        enter(source.batch, [_row(source, record, paper) for record, paper in described])
        catalogue.announce_twins()
    return True


def _row(source: Source, record: Record, paper: Paper | None) -> Row:
    return Row(
        batch=source.batch,
        source=source,
        place=f"{source.name}, {record.place}"[-320:],
        paper=paper,
        decision=record.decision or ("" if record.problem or not paper else source.batch.label),
        problem=record.problem or ("" if paper else NO_PAPER),
    )


def _want_records(described: list[tuple[Record, Paper]]) -> None:
    """An import waits for PubMed only where it brought nothing to rank a paper by."""
    bare = {paper.pk for record, paper in described if not record.abstract and not record.captions}
    schedule.want(Lookup.Want.RECORD, {paper.pk for _, paper in described} - bare)
    schedule.want(Lookup.Want.RECORD, bare, awaited=True)
    schedule.ask_again(Lookup.objects.filter(paper__in=bare, want=Lookup.Want.FULL_TEXT, state=Lookup.State.FAILED))
    schedule.show_on_bare_papers(bare)
