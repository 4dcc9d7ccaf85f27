"""Taking papers out of a topic, singly or as a whole import. Nothing is deleted, and the history stays."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classification.lifecycle.refitting import ask_for_refit
from classification.models import Decision, Membership, Topic
from classification.topics import deciding
from classification.topics.membership import add_to_topic
from curation.intake.attaching import set_removed
from curation.intake.models import Import, Merge, Removal, Row, Source
from curation.routing import changes
from curation.routing.models import Change
from documents.locks import changing_identities
from documents.models import PaperFile
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job


@transaction.atomic
def remove_from_topic(topic: Topic, membership_ids: Sequence[int], user_id: int | None) -> None:
    present = list(topic.papers.filter(pk__in=membership_ids).values_list("pk", flat=True))
    Membership.objects.filter(pk__in=present).update(removed=True)
    Removal.objects.bulk_create(Removal(membership_id=pk, removed=True, user_id=user_id) for pk in present)
    changes.record(Change.Kind.REMOVAL, present, user_id)
    ask_for_refit(topic.pk)


@transaction.atomic
def bring_back(membership: Membership, user_id: int | None) -> None:
    add_to_topic(membership.topic, [membership.paper_id])
    Removal.objects.create(membership=membership, removed=False, user_id=user_id)
    ask_for_refit(membership.topic.pk)


def removed_papers(topic: Topic) -> QuerySet[Membership]:
    """Those that could be brought back, which a paper that was merged into another cannot."""
    absorbed = Merge.objects.filter(undone_at=None).values("absorbed")
    return topic.memberships.filter(removed=True).exclude(paper__in=absorbed)


def undo_import(this_import: Import, user: Any) -> None:
    if not this_import.may_be_undone_by(user):
        raise PermissionDenied("Only an admin, or whoever made an import, can undo it.")
    with changing_identities():
        if Import.objects.filter(pk=this_import.pk, undone_at=None).update(undone_at=timezone.now(), undone_by=user):
            this_import.sources.update(state=Source.State.DONE)
            withdraw_import.enqueue(this_import.pk, priority=Priority.AWAITED)


@job(Queue.PDF)
def withdraw_import(import_id: int) -> None:
    """Take back an import's decisions, its papers, and the files that it gave to papers that were already here.

    A paper stays if it is still decided, and a paper or file stays if another import brought it too.
    """
    this_import = Import.objects.select_related("topic").get(pk=import_id)
    deciding.undo(this_import.topic, Decision.objects.filter(batch=this_import.batch), this_import.undone_by_id)
    for some in chunks(sorted(set(this_import.rows.exclude(paper=None).values_list("paper", flat=True)))):
        with changing_identities():
            _remove_papers(this_import, some)
    given = PaperFile.objects.filter(pk__in=this_import.rows.filter(is_new=False).values("file"), removed_at=None)
    uploaded_again = Row.objects.filter(paper=OuterRef("paper"), source=None, file=None, in_import__undone_at=None)
    for file in given.exclude(Exists(uploaded_again)):
        set_removed(file, True)


def _remove_papers(this_import: Import, paper_ids: Sequence[int]) -> None:
    elsewhere = Row.objects.filter(paper__in=paper_ids, in_import__topic=this_import.topic, in_import__undone_at=None)
    unclaimed = set(paper_ids) - set(elsewhere.values_list("paper", flat=True))
    undecided = this_import.topic.papers.filter(paper__in=unclaimed, decision="")
    remove_from_topic(this_import.topic, list(undecided.values_list("pk", flat=True)), this_import.undone_by_id)
