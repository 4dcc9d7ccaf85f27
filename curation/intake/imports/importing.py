"""Taking in what a user gives: PDFs at once, and lists of papers through a job."""

import io
from collections.abc import Sequence
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from classification.models import Topic
from curation.intake.imports.entering import enter
from curation.intake.imports.sources import read_source, stored
from curation.intake.models import Import, Row
from documents.identity.files import store_article
from documents.locks import changing_identities
from documents.models import PaperFile
from documents.pipeline import add_file
from documents.sources.archives import unzip
from documents.sources.articles import articles_in
from documents.sources.content import read_whole
from documents.sources.files import FileKind, is_archive, kind_of
from documents.sources.reading import EVERY_SHEET
from documents.sources.records import UnreadableFile, tidy
from documents.sources.sheets.labelling import Choices
from documents.storage import store
from jobs.models import Priority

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

    def _add_archive(self, name: str, file: IO[bytes], depth: int) -> None:
        if depth >= MAX_ZIP_DEPTH:
            raise UnreadableFile(f"Zips are opened only {MAX_ZIP_DEPTH} deep. Unpack this one and add its files.")
        for member in unzip(file):
            if member.problem:
                self.refuse(f"{name}/{member.name}", member.problem)
            else:
                self.add_file(f"{name}/{member.name}", io.BytesIO(member.data), depth + 1)

    def _add_article(self, name: str, data: bytes, kind: str) -> None:
        article = store_article(data, kind)
        with changing_identities():
            file, is_new = add_file(name.replace("\\", "/").rpartition("/")[2], article)
            row = Row(in_import=self.this_import, place=name, paper=file.paper, file=file if is_new else None)
            row.decision = self.this_import.label
            enter(self.this_import, [row])

    def _add_list(self, name: str, data: bytes) -> None:
        content = store(data, "")
        with transaction.atomic():
            source = self.this_import.sources.create(
                name=name, content=content, wants_preview=self.preview, **stored(self.choices)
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
    return intake.this_import


def name_for(inputs: Sequence[str]) -> str:
    first = tidy(inputs[0])[-200:]
    return f"{first} and {len(inputs) - 1:,} more" if len(inputs) > 1 else first
