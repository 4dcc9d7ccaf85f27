"""Taking in what a user gives: PDFs at once, and zips and lists of papers through jobs."""

import io
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO, Any

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from classification.models import Topic
from curation.intake.imports.entering import enter
from curation.intake.imports.sources import read_source, stored
from curation.intake.models import Import, Row, Source
from documents.identity.files import store_article
from documents.locks import changing_identities
from documents.models import PaperFile
from documents.pipeline import add_file
from documents.sources.archives import Member, unzip
from documents.sources.articles import articles_in
from documents.sources.content import read_whole
from documents.sources.files import FileKind, is_archive, kind_of
from documents.sources.reading import EVERY_SHEET
from documents.sources.records import UnreadableFile, tidy
from documents.sources.sheets.labelling import NO_LABEL, Choices
from documents.storage import store, store_file
from jobs.models import Priority, Queue
from jobs.registry import job, report_progress

PASTED = "Pasted text"
MAX_ZIP_DEPTH = 2  # a zip of publishers' zips
FILE_KINDS = {FileKind.PDF: PaperFile.Kind.PDF, FileKind.JATS: PaperFile.Kind.JATS}


class Intake:
    """Adds inputs to an import. One that cannot be read becomes a row of the report, never an exception."""

    def __init__(self, this_import: Import, label_column: str = "", preview: bool = False, **choices: Any) -> None:
        """`choices` are the other fields of Choices."""
        self.this_import, self.preview = this_import, preview
        self.choices = {EVERY_SHEET: Choices(tidy(label_column), **choices)}

    def add_text(self, text: str, name: str = PASTED) -> None:
        self._add_list(name, text.encode(errors="replace"))

    def add_file(self, name: str, file: IO[bytes], depth: int = 0) -> None:
        name = tidy(name)[-255:]
        file.seek(0)  # it may go to several topics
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
        if kind is FileKind.RECORDS:
            self._add_list(name, data)
            return
        articles = articles_in(data) if kind is FileKind.JATS else [data]
        for number, article in enumerate(articles, 1):
            self._add_article(f"{name}, article {number}" if len(articles) > 1 else name, article, FILE_KINDS[kind])

    def refuse(self, name: str, problem: str) -> None:
        self.this_import.rows.create(place=tidy(name)[-255:], problem=problem)

    def add_member(self, archive_name: str, member: Member, depth: int) -> None:
        if member.problem:
            self.refuse(f"{archive_name}/{member.name}", member.problem)
        else:
            self.add_file(f"{archive_name}/{member.name}", io.BytesIO(member.data), depth + 1)

    def _add_archive(self, name: str, file: IO[bytes], depth: int) -> None:
        if depth >= MAX_ZIP_DEPTH:
            raise UnreadableFile(f"Zips are opened only {MAX_ZIP_DEPTH} deep. Unpack this one and add its files.")
        if depth:
            for member in unzip(file):
                self.add_member(name, member, depth)
            return
        content = store_file(file, ".zip")
        with changing_identities():
            if not default_storage.exists(content):  # another import has just finished with the same zip
                store_file(file, ".zip")
            unpack.enqueue(self._source(name, content, Source.State.UNPACKING).pk, priority=Priority.NORMAL)

    def _add_article(self, name: str, data: bytes, kind: str) -> None:
        article = store_article(data, kind)
        with changing_identities():
            if self.is_open():
                file, is_new = add_file(name.replace("\\", "/").rpartition("/")[2], article)
                row = Row(in_import=self.this_import, place=name, paper=file.paper, file=file, file_is_new=is_new)
                row.decision = self.this_import.label
                enter(self.this_import, [row])

    def _add_list(self, name: str, data: bytes) -> None:
        content = store(data, "")
        with transaction.atomic():
            read_source.enqueue(self._source(name, content, Source.State.WAITING).pk, priority=Priority.AWAITED)

    def _source(self, name: str, content: str, state: str) -> Source:
        return self.this_import.sources.create(
            name=name, content=content, state=state, wants_preview=self.preview, **stored(self.choices)
        )

    def is_open(self) -> bool:
        return Import.objects.filter(pk=self.this_import.pk, undone_at=None).exists()


def give_up_unpacking(problem: str, source_id: int) -> None:
    source = Source.objects.get(pk=source_id)
    cut_short = f"Only {source.records_done:,} of its files were read. " if source.records_done else ""
    Intake(source.in_import).refuse(source.name, cut_short + problem)
    _finish_unpacking(source)


@job(Queue.PDF, on_failure=give_up_unpacking)
def unpack(source_id: int) -> None:
    """A zip is kept until its last file is in, so that this can go on after an interruption."""
    source = Source.objects.select_related("in_import__topic").get(pk=source_id)
    if source.state != Source.State.UNPACKING:
        return
    intake = Intake(source.in_import, source.label_column, source.wants_preview, **source.choices.get(EVERY_SHEET, {}))
    try:
        with default_storage.open(source.content) as archive:
            for member in islice(unzip(archive), source.records_done, None):
                if not intake.is_open():
                    break
                intake.add_member(source.name, member, depth=0)
                source.records_done += 1
                source.save(update_fields=["records_done"])
                report_progress(f"{source.name}: {source.records_done:,} files")
    except UnreadableFile as error:
        intake.refuse(source.name, str(error))
    _finish_unpacking(source)


def _finish_unpacking(source: Source) -> None:
    with changing_identities():
        source.in_import.sources.filter(pk=source.pk).delete()
        if not Source.objects.filter(content=source.content).exists():
            default_storage.delete(source.content)


def start_import(
    topic: Topic,
    user_id: int | None,
    text: str = "",
    files: Sequence[UploadedFile] = (),
    label: str = "",
    name: str = "",
    also_to: Iterable[Topic] = (),
    **reading: Any,
) -> Import:
    """`reading` holds the options of `Intake`."""
    name = tidy(name)[:255] or name_for([str(file) for file in files] or [PASTED])
    this_import, *others = create_imports(topic, also_to, name=name, label=label, user_id=user_id)
    add_inputs(this_import, others, text, files, **reading)
    return this_import


def create_imports(topic: Topic, also_to: Iterable[Topic], label: str, **shared: Any) -> list[Import]:
    """One for each topic. The label is for the first alone."""
    first = topic.imports.create(label=label, **shared)
    return [first, *(other.imports.create(came_with=first, **shared) for other in dict.fromkeys(also_to))]


def add_inputs(
    this_import: Import,
    others: Iterable[Import],
    text: str,
    files: Sequence[UploadedFile],
    preview: bool = False,
    **reading: Any,
) -> None:
    """A label answers one topic's question, so each other topic asks which column is its own, or else takes none."""
    for intake in (
        Intake(this_import, preview=preview, **reading),
        *(Intake(other, "" if preview else NO_LABEL, preview) for other in others),
    ):
        if text:
            intake.add_text(text)
        for file in files:
            intake.add_file(str(file), file)


def name_for(inputs: Sequence[str]) -> str:
    first = tidy(inputs[0])[-200:]
    return f"{first} and {len(inputs) - 1:,} more" if len(inputs) > 1 else first
