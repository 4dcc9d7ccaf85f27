"""Giving a PDF or a supplement to a paper that is already here, and taking a wrong one away."""

from contextlib import suppress
from typing import IO

from django.db.models import Q
from django.utils import timezone

from classification.models import Person
from curation.intake.merging.merges import CannotMerge, undo_merge
from curation.intake.models import Merge
from curation.visibility import check_may_change_everywhere
from documents.identity.files import restore_original, store_article, withdraw_text
from documents.identity.matching import identifier_keys
from documents.identity.models import Original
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
    if not is_new and not attached.was_lost:
        raise UnreadableFile(f"This paper already has that file, as “{attached.name}”.")
    return attached


def set_removed(file: PaperFile, removed: bool, user: Person | None = None) -> None:
    """A file takes with it all that it changed. It is kept, with its figures, so that this can be undone."""
    if not file.is_misplaced:  # which has changed nothing
        check_may_change_everywhere([file.paper_id], user)
    if removed:
        _undo_merges_it_led_to(file, user)
    with changing_identities():
        file.refresh_from_db()
        lock_papers([file.paper_id])
        file.refresh_from_db()
        file.removed_at = timezone.now() if removed else None
        file.save(update_fields=["removed_at"])
        original = Original.objects.filter(file=file, paper=file.paper_id).first()
        if removed and original:
            restore_original(original)
        elif removed and identifier_keys(file.paper):  # else its text is all that tells which paper this is
            withdraw_text(file)
        paper = Paper.objects.get(pk=file.paper_id)
        if not (paper.title and paper.abstract) or (not removed and not identifier_keys(paper)):
            _read_for_text(paper)
        refresh(paper.pk)


def _undo_merges_it_led_to(file: PaperFile, user: Person | None) -> None:
    """A record that had no identifier has been merged only on the word of its file."""
    for paper_id in Original.objects.filter(file=file).values_list("paper", flat=True):
        since = Merge.objects.filter(created_at__gt=file.added_at, user=None, undone_at=None)
        for step in since.filter(Q(kept=paper_id) | Q(absorbed=paper_id)).order_by("-pk"):
            with suppress(CannotMerge):  # a later merge rests on it
                undo_merge(step, user, for_good=False)


def _read_for_text(paper: Paper) -> None:
    for file in paper.files.filter(removed_at=None).exclude(kind=PaperFile.Kind.SUPPLEMENT):
        process(file, Priority.AWAITED)
