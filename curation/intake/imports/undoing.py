"""Taking papers out of a topic, singly or as a whole import. Nothing is deleted, and the history stays."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classification.models import Decision, Membership, Topic
from classification.signals import decisions_changed
from classification.topics import deciding
from classification.topics.membership import add_to_topic
from curation.intake.attaching import set_removed
from curation.intake.models import Import, Merge, Removal, Row, Source
from documents.identity.catalogue import changing_identities
from documents.models import PaperFile
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job


@transaction.atomic
def remove_from_topic(topic: Topic, membership_ids: Sequence[int], user_id: int | None) -> None:
    present = list(topic.papers.filter(pk__in=membership_ids).values_list("pk", flat=True))
    Membership.objects.filter(pk__in=present).update(removed=True)
    Removal.objects.bulk_create(Removal(membership_id=pk, removed=True, user_id=user_id) for pk in present)
    decisions_changed.send(Topic, topic=topic)


@transaction.atomic
def bring_back(membership: Membership, user_id: int | None) -> None:
    add_to_topic(membership.topic, [membership.paper_id])
    Removal.objects.create(membership=membership, removed=False, user_id=user_id)
    decisions_changed.send(Topic, topic=membership.topic)


def removed_papers(topic: Topic) -> QuerySet[Membership]:
    """Those that could be brought back, which a paper that was merged into another cannot."""
    absorbed = Merge.objects.filter(undone_at=None).values("absorbed")
    return topic.memberships.filter(removed=True).exclude(paper__in=absorbed)


def undo_import(batch: Import, user: Any) -> None:
    if not batch.may_be_undone_by(user):
        raise PermissionDenied("Only an admin, or whoever made an import, can undo it.")
    with changing_identities():
        if Import.objects.filter(pk=batch.pk, undone_at=None).update(undone_at=timezone.now(), undone_by=user):
            batch.sources.update(state=Source.State.DONE)
            withdraw_import.enqueue(batch.pk, priority=Priority.AWAITED)


@job(Queue.PDF)
def withdraw_import(import_id: int) -> None:
    """Take back an import's decisions, its papers, and the files that it gave to papers that were already here.

    A paper stays if it is still decided, and a paper or file stays if another import brought it too.
    """
    batch = Import.objects.select_related("topic").get(pk=import_id)
    deciding.undo(batch.topic, Decision.objects.filter(batch=batch.decisions), batch.undone_by_id)
    for some in chunks(sorted(set(batch.rows.exclude(paper=None).values_list("paper", flat=True)))):
        with changing_identities():
            _remove_papers(batch, some)
    given = PaperFile.objects.filter(pk__in=batch.rows.filter(is_new=False).values("file"), removed_at=None)
    uploaded_again = Row.objects.filter(paper=OuterRef("paper"), source=None, file=None, batch__undone_at=None)
    for file in given.exclude(Exists(uploaded_again)):
        set_removed(file, True)


def _remove_papers(batch: Import, paper_ids: Sequence[int]) -> None:
    elsewhere = Row.objects.filter(paper__in=paper_ids, batch__topic=batch.topic, batch__undone_at=None)
    unclaimed = set(paper_ids) - set(elsewhere.values_list("paper", flat=True))
    undecided = batch.topic.papers.filter(paper__in=unclaimed, decision="")
    remove_from_topic(batch.topic, list(undecided.values_list("pk", flat=True)), batch.undone_by_id)
