"""Giving a PDF or a supplement to a paper that is already here."""

from typing import IO

from documents.identity.files import add_file, store_article
from documents.models import Paper, PaperFile
from documents.sources.content import read_whole
from documents.sources.files import FileKind, kind_of
from documents.sources.records import UnreadableFile
from jobs.models import Priority


def attach(paper: Paper, name: str, file: IO[bytes], is_supplement: bool) -> PaperFile:
    """Raises UnreadableFile."""
    data = read_whole(file)
    if kind_of(data) is not FileKind.PDF:
        raise UnreadableFile(f"“{name}” is not a PDF. A publisher's site may have sent a web page in its place.")
    kind = PaperFile.Kind.SUPPLEMENT if is_supplement else PaperFile.Kind.PDF
    attached, is_new = add_file(name, store_article(data, kind), paper, Priority.AWAITED)
    if not is_new:
        raise UnreadableFile(f"This paper already has that file, as “{attached.name}”.")
    return attached
