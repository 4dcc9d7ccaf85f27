"""Undoing an import leaves what the imports that still stand, and the curators, would have made without it."""

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classification.models import Decision, Person
from classification.topics import deciding
from curation.intake.attaching import set_removed
from curation.intake.imports.history import withdraw_history
from curation.intake.merging.memberships import reopen_disputes
from curation.intake.models import Import, Row, Source
from curation.intake.removing import release_unclaimed
from documents.locks import changing_identities
from documents.models import PaperFile
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job


def undo_import(this_import: Import, user: Person) -> None:
    """With it go the imports of the same input into other topics, as far as the person may change those."""
    if not this_import.may_be_undone_by(user):
        raise PermissionDenied("Only an admin, or whoever made an import, can undo it.")
    with changing_identities():
        for one in (this_import, *this_import.others_open_to(user)):
            if Import.objects.filter(pk=one.pk, undone_at=None).update(undone_at=timezone.now(), undone_by=user.pk):
                one.sources.exclude(state=Source.State.UNPACKING).update(state=Source.State.DONE)
                withdraw_import.enqueue(one.pk, priority=Priority.AWAITED)


@job(Queue.PDF)
def withdraw_import(import_id: int) -> None:
    this_import = Import.objects.select_related("topic").get(pk=import_id)
    topic, user_id = this_import.topic, this_import.undone_by_id
    deciding.undo(topic, Decision.objects.filter(batch=this_import.batch), user_id)
    withdraw_history(this_import)
    reopen_disputes(topic, this_import.rows.values("paper"))
    for some in chunks(list(this_import.rows.exclude(paper=None).values_list("pk", flat=True))):
        with changing_identities():  # no merge can now give the rows another paper
            release_unclaimed(topic, set(Row.objects.filter(pk__in=some).values_list("paper", flat=True)), user_id)
    for file in _files_to_remove(this_import):
        set_removed(file, True)


def _files_to_remove(this_import: Import) -> QuerySet[PaperFile]:
    """Those that only undone imports brought. A paper that came as a file keeps it, so that it can be brought back."""
    rows = Row.objects.filter(paper=OuterRef("paper"))
    standing = rows.filter(in_import__undone_at=None)
    return PaperFile.objects.filter(
        Exists(rows.filter(file=OuterRef("pk"), file_is_new=True)),
        ~Exists(standing.filter(file=OuterRef("pk"))),
        Exists(standing),
        pk__in=this_import.rows.values("file"),
        removed_at=None,
    )
