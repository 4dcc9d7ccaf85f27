"""What a merge does in each topic that holds the absorbed paper."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from classification.models import FIRM, Decision, Membership, Topic
from classification.topics import deciding
from classification.topics.locking import lock_rows
from curation.intake.merging.changes import move_belongings, write
from curation.intake.models import Merge, Row
from documents.locks import changing_identities, lock_papers

DISPUTED = "Labelled {}, but it has turned out to be the same paper as one that is not. It is now in dispute."


def pass_membership(step: Merge, absorbed: Membership) -> None:
    """Where only the absorbed paper is in a topic, its membership moves. Where both are, the two are joined."""
    kept = step.kept.memberships.filter(topic=absorbed.topic).first()
    if kept is None:
        write(step, _only(absorbed), paper_id=step.kept_id)
        return
    if not absorbed.removed and not kept.removed:
        later = max(absorbed, kept, key=lambda membership: membership.pk)
        write(step, _rows_of(later).filter(is_new=True), is_new=False)
    elif not absorbed.removed:  # the kept paper's removal must not count against whatever brought the other
        write(step, kept.removals.all(), membership_id=absorbed.pk)
        write(step, _only(kept), removed=False)
    write(step, _only(absorbed), removed=True, merged_into_id=kept.pk)
    move_belongings(step, absorbed, kept)
    _join_decisions(step, absorbed, kept)


def reopen_disputes(topic: Topic, paper_ids: QuerySet[Any]) -> None:
    """Labels that were undone may have hidden from a merge that the two papers were decided differently."""
    merges = Merge.objects.filter(kept__in=paper_ids, undone_at=None)
    for pk in list(merges.order_by("pk").values_list("pk", flat=True)):
        with changing_identities():
            if step := merges.filter(pk=pk).first():
                _reopen_dispute(step, topic)


def _reopen_dispute(step: Merge, topic: Topic) -> None:
    absorbed = topic.memberships.filter(paper=step.absorbed_id).first()
    if absorbed and (kept := absorbed.merged_into):
        lock_papers([step.kept_id, step.absorbed_id])
        lock_rows([kept.pk, absorbed.pk])
        own = kept.decisions.not_undone().exclude(pk__in=step.copied_decisions)
        if not own.filter(created_at__gt=step.created_at).exists():  # which was decided of the two as one
            _contest(step, absorbed, kept, own)
            step.save(update_fields=["copied_decisions", "changes"])


def _join_decisions(step: Merge, absorbed: Membership, kept: Membership) -> None:
    own = list(kept.decisions.all())
    _copy(step, list(absorbed.decisions.not_undone().order_by("pk")), kept)
    _contest(step, absorbed, kept, own)


def _contest(step: Merge, absorbed: Membership, kept: Membership, own: Iterable[Decision]) -> None:
    """Within one history a later decision replaces an earlier. Between two it must not, so they make a dispute.

    `own` is the kept paper's history, without what the merge has copied to it.
    """
    before = [*deciding.in_force(absorbed.decisions.all()), *deciding.in_force(own)]
    left = {decision.verdict for decision in deciding.in_force(kept.decisions.all())} & set(FIRM)
    overturned = [decision for decision in before if left and decision.verdict in set(FIRM) - left]
    _copy(step, overturned, kept, contests=True)
    deciding.refresh_standing(kept.topic, [kept.pk])
    for decision in overturned:
        for row in (_rows_of(absorbed) | _rows_of(kept)).filter(in_import__batch=decision.batch, problem=""):
            if row.decision == decision.verdict and not row.in_import.is_blind:
                write(step, Row.objects.filter(pk=row.pk), problem=DISPUTED.format(row.decision))


def _copy(step: Merge, decisions: list[Decision], kept: Membership, **changed: object) -> None:
    """A copy stays in its batch, so whoever undoes the decision undoes the copy too."""
    columns = [field.attname for field in Decision._meta.concrete_fields if not field.primary_key]
    copies = Decision.objects.bulk_create(
        Decision(**{column: getattr(decision, column) for column in columns} | {"membership_id": kept.pk} | changed)
        for decision in decisions
    )
    step.copied_decisions += [copy.pk for copy in copies]


def _only(membership: Membership) -> QuerySet[Membership]:
    return Membership.objects.filter(pk=membership.pk)


def _rows_of(membership: Membership) -> QuerySet[Row]:
    return Row.objects.filter(paper=membership.paper_id, in_import__topic=membership.topic_id)
