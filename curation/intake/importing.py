"""Taking in what a user gives: PDFs at once, and lists of papers through a job."""

import io
import time
from collections.abc import Sequence
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import connection, transaction
from django.db.models import QuerySet

from classification.membership import add_to_topic
from classification.models import Topic
from curation.intake.labelling import record_labels
from curation.intake.models import Import, Row, Source
from curation.intake.preview import preview_of
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.fetching.tasks import start_lookups
from documents.identity.catalogue import Catalogue, changing_identities
from documents.identity.files import add_file, store_article
from documents.models import Paper, PaperFile
from documents.processing import process
from documents.sources.archives import unzip
from documents.sources.content import read_whole
from documents.sources.files import FileKind, is_archive, kind_of, read_contents, records_in
from documents.sources.records import Record, UnreadableFile, tidy
from documents.sources.tables import AmbiguousLabel
from documents.storage import load, store
from jobs.chunks import chunks
from jobs.models import Priority, Queue, Worker
from jobs.registry import job, report_progress

PASTED = "Pasted text"
MAX_ZIP_DEPTH = 2  # a zip of publishers' zips
SQLITE_RETRY_SECONDS = 0.1  # how often a waiting writer tries again
NO_PAPER = "There is no identifier, title or abstract here."
CONFIRM_COLUMNS = "Not imported yet: confirm its columns on the import's page."
FILE_KINDS = {FileKind.PDF: PaperFile.Kind.PDF, FileKind.JATS: PaperFile.Kind.JATS}


class Intake:
    """Adds inputs to an import. One that cannot be read becomes a row of the report, never an exception."""

    def __init__(self, batch: Import, label_column: str = "", preview: bool = False) -> None:
        self.batch, self.label_column, self.preview = batch, label_column, preview

    def add_text(self, text: str, name: str = PASTED) -> None:
        self._add_list(name, text.encode(errors="replace"))

    def add_file(self, name: str, file: IO[bytes], depth: int = 0) -> None:
        name = tidy(name)[-255:]
        try:
            if is_archive(file):
                self._add_archive(name, file, depth)
                return
            data = read_whole(file)
        except UnreadableFile as error:
            self.refuse(name, str(error))
            return
        # A broken download is still somebody's paper, and belongs under "needs attention".
        kind = FileKind.PDF if name.lower().endswith(".pdf") else kind_of(data)
        if kind in FILE_KINDS:
            self._add_article(name, data, FILE_KINDS[kind])
        else:
            self._add_list(name, data)

    def refuse(self, name: str, problem: str) -> None:
        self.batch.rows.create(place=tidy(name)[-255:], problem=problem)

    def _add_archive(self, name: str, file: IO[bytes], depth: int) -> None:
        if depth >= MAX_ZIP_DEPTH:
            raise UnreadableFile(f"Zips are opened only {MAX_ZIP_DEPTH} deep. Unpack this one and add its files.")
        for member in unzip(file):
            if member.problem:
                self.refuse(f"{name}/{member.name}", member.problem)
            else:
                self.add_file(f"{name}/{member.name}", io.BytesIO(member.data), depth + 1)

    def _add_article(self, name: str, data: bytes, kind: str) -> None:
        stored = store_article(data, kind)
        with changing_identities():
            file, is_new = add_file(name.replace("\\", "/").rpartition("/")[2], stored)
            row = Row(batch=self.batch, place=name, paper=file.paper, file=file if is_new else None)
            row.decision = self.batch.label
            _enter(self.batch, [row])

    def _add_list(self, name: str, data: bytes) -> None:
        content = store(data, "")
        with transaction.atomic():
            source = self.batch.sources.create(
                name=name, content=content, label_column=self.label_column, wants_preview=self.preview
            )
            read_source.enqueue(source.pk, priority=Priority.AWAITED)


def start_import(
    topic: Topic,
    user_id: int | None,
    text: str = "",
    files: Sequence[UploadedFile] = (),
    label: str = "",
    name: str = "",
    **reading: Any,
) -> Import:
    """`reading` holds the options of `Intake`."""
    name = tidy(name)[:255] or name_for([str(file) for file in files] or [PASTED])
    intake = Intake(topic.imports.create(user_id=user_id, name=name, label=label), **reading)
    if text:
        intake.add_text(text)
    for file in files:
        intake.add_file(str(file), file)
    return intake.batch


def name_for(inputs: Sequence[str]) -> str:
    first = tidy(inputs[0])[-200:]
    return f"{first} and {len(inputs) - 1:,} more" if len(inputs) > 1 else first


def _enter(batch: Import, rows: list[Row]) -> None:
    """Put the rows' papers in the topic with their labels, and save the rows."""
    paper_ids = [row.paper.pk for row in rows if row.paper]
    here = set(batch.topic.papers.filter(paper__in=paper_ids).values_list("paper_id", flat=True))
    for row in rows:
        if row.paper and row.paper.pk not in here:
            row.is_new = True
            here.add(row.paper.pk)
    record_labels(batch, rows, add_to_topic(batch.topic, paper_ids))
    Row.objects.bulk_create(rows)


def stop_source(problem: str, source_id: int, state: str = Source.State.FAILED) -> None:
    with transaction.atomic():
        source = Source.objects.get(pk=source_id)
        if Source.objects.filter(pk=source_id, state=Source.State.WAITING).update(state=state):
            source.batch.rows.create(source=source, place=source.name, problem=problem)


@transaction.atomic
def resume_source(source: Source, label_column: str) -> None:
    stopped = Source.objects.filter(pk=source.pk, state__in=[Source.State.PREVIEW, Source.State.FAILED])
    if stopped.update(state=Source.State.WAITING, label_column=tidy(label_column)[:255], wants_preview=False):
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
        _enter(source.batch, [_row(source, record, paper) for record, paper in described])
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


def retry_import(batch: Import) -> None:
    for source in batch.sources.filter(state=Source.State.FAILED):
        resume_source(source, source.label_column)
    retry_papers(Paper.objects.filter(pk__in=batch.rows.values("paper"), state=Paper.State.ATTENTION))


def retry_papers(papers: QuerySet[Paper]) -> None:
    """Read their faulty files again, and ask again for whatever has not been found."""
    for some in chunks(list(papers.values_list("pk", flat=True))):
        with transaction.atomic():
            for file in PaperFile.objects.filter(paper__in=some, removed_at=None).exclude(problems=[]):
                process(file, Priority.NORMAL)
            schedule.ask_again(Lookup.objects.filter(paper__in=some).exclude(state=Lookup.State.FOUND))
            schedule.show_on_bare_papers(some)
    start_lookups()
