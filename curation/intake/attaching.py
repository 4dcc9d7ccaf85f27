"""Giving a PDF or a supplement to a paper that is already here, and taking a wrong one away."""

from typing import IO

from django.utils import timezone

from documents.identity.catalogue import identifier_keys
from documents.identity.files import store_article
from documents.locks import changing_identities, lock_papers
from documents.models import Paper, PaperFile
from documents.pipeline import add_file, process, refresh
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


def set_removed(file: PaperFile, removed: bool) -> None:
    """The file and its figures are kept, so that this can be undone."""
    with changing_identities():
        lock_papers([file.paper_id])
        file.refresh_from_db()
        paper, emptied = file.paper, {}
        file.removed_at = timezone.now() if removed else None
        # A wrong file's text must go with it, unless that text is all that tells which paper this is.
        if removed and identifier_keys(paper):
            emptied, file.supplied = dict.fromkeys(file.supplied, ""), []
            Paper.objects.filter(pk=paper.pk).update(**emptied)
        file.save(update_fields=["removed_at", "supplied"])
        if emptied or not (removed or (paper.title and paper.abstract)):
            _read_for_text(paper)
        refresh(paper.pk)


def _read_for_text(paper: Paper) -> None:
    for file in paper.files.filter(removed_at=None).exclude(kind=PaperFile.Kind.SUPPLEMENT):
        process(file, Priority.AWAITED)
