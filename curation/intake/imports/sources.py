"""The job that reads a list of papers into an import, a chunk at a time."""

import time
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import connection, transaction

from curation.intake.imports.entering import enter_records
from curation.intake.imports.preview import has_questions, preview_of
from curation.intake.models import Source
from documents.fetching.tasks import start_lookups
from documents.locks import changing_identities
from documents.sources.files import read_contents
from documents.sources.reading import EVERY_SHEET, read
from documents.sources.records import Record, UnreadableFile
from documents.sources.sheets.labelling import Choices, Unsettled
from documents.storage import load
from jobs.chunks import chunks
from jobs.models import Priority, Queue, Worker
from jobs.registry import job, report_progress

SQLITE_RETRY_SECONDS = 0.1  # how often a waiting writer tries again
CONFIRM_COLUMNS = "Not imported yet: confirm its columns on the import's page."


def stop_source(problem: str, source_id: int, state: str = Source.State.FAILED) -> None:
    with transaction.atomic():
        source = Source.objects.get(pk=source_id)
        if Source.objects.filter(pk=source_id, state=Source.State.WAITING).update(state=state):
            source.in_import.rows.create(source=source, place=source.name, problem=problem)


def stored(choices: Mapping[str, Choices]) -> dict[str, Any]:
    """The fields of a Source that hold them."""
    by_sheet = {sheet: asdict(one) for sheet, one in choices.items()}
    return {"label_column": by_sheet.get(EVERY_SHEET, {}).pop("label_column", ""), "choices": by_sheet}


def _choices(source: Source) -> dict[str, Choices]:
    general = {"label_column": source.label_column, **source.choices.get(EVERY_SHEET, {})}
    return {sheet: Choices(**one) for sheet, one in (source.choices | {EVERY_SHEET: general}).items()}


@transaction.atomic
def resume_source(source: Source, choices: Mapping[str, Choices] | None = None) -> None:
    """`choices`, by sheet, add to or replace what the user said before."""
    stopped = Source.objects.filter(pk=source.pk, state__in=[Source.State.PREVIEW, Source.State.FAILED])
    if stopped.update(
        state=Source.State.WAITING, wants_preview=False, **stored(_choices(source) | dict(choices or {}))
    ):
        source.in_import.rows.filter(source=source, place=source.name).delete()
        read_source.enqueue(source.pk, priority=Priority.AWAITED)


@job(Queue.PDF, on_failure=stop_source)
def read_source(source_id: int) -> None:
    source = Source.objects.select_related("in_import__topic").get(pk=source_id)
    if source.state != Source.State.WAITING:
        return
    try:
        contents = read_contents(load(source.content))
        source.preview = preview_of(contents)
        source.save(update_fields=["preview"])
        if source.wants_preview and has_questions(source.preview):
            raise Unsettled(CONFIRM_COLUMNS)
        reading = read(contents, _choices(source), is_for_another=bool(source.in_import.came_with_id))
    except UnreadableFile as error:
        stop_source(
            str(error), source_id, Source.State.PREVIEW if isinstance(error, Unsettled) else Source.State.FAILED
        )
        return
    records, source.remarks = reading.records, reading.remarks
    if len(contents) == len(reading.label_columns) == 1:
        source.label_column = reading.label_columns[0]
    source.save(update_fields=["remarks", "label_column"])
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
        ours = ours.filter(in_import__undone_at=None)
        source.records_done += len(records)
        if not ours.update(records_done=source.records_done):
            return False
        enter_records(source, records)
    return True
