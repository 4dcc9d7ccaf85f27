"""Making one paper of two, and two again."""

from typing import Any

from django.apps import apps
from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from classification.models import FIRM, Decision, Membership, Topic
from classification.topics import deciding
from classification.topics.membership import add_to_topic
from curation.intake.merging.duplicates import tell_apart
from curation.intake.models import Merge, Pair
from curation.routing.merging import after_merge, after_unmerge
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.identity.catalogue import DESCRIPTION, identifier_keys
from documents.identity.models import Alias
from documents.locks import changing_identities, lock_papers
from documents.models import Figure, Paper
from documents.pipeline import refresh
from documents.signals import twins_found
from documents.sources.identifiers import KINDS

OVERRULED = "Labelled {}, but it has turned out to be the same paper as one that is {}. That stands."


class CannotMerge(Exception):
    """The message is for the user."""


@receiver(twins_found)
def on_twins_found(one: int, other: int, **_: Any) -> None:
    ids = sorted({current_id(one), current_id(other)})
    if len(ids) == 2 and not Pair.objects.filter(first=ids[0], second=ids[1], told_apart=True).exists():
        kept, absorbed = sorted(Paper.objects.filter(pk__in=ids), key=precedence)
        if not (kept.pmid and absorbed.pmid):
            merge(kept.pk, absorbed.pk)


def precedence(paper: Paper) -> tuple[bool, bool, int]:
    """The paper to keep sorts first: the one that a citation describes, and then the older."""
    return not paper.pmid, bool(paper.file_name), paper.pk


def current_id(paper_id: int) -> int:
    """The paper that this one has become."""
    while kept := Merge.objects.filter(absorbed=paper_id, undone_at=None).values_list("kept", flat=True).first():
        paper_id = kept
    return paper_id


def merge(kept_id: int, absorbed_id: int, user_id: int | None = None) -> Merge:
    """Everything of the absorbed paper passes to the kept one, in every topic."""
    with changing_identities():
        if kept_id == absorbed_id or (current_id(kept_id), current_id(absorbed_id)) != (kept_id, absorbed_id):
            raise CannotMerge("One of these papers has already been merged.")
        lock_papers([kept_id, absorbed_id])
        step = Merge(kept=Paper.objects.get(pk=kept_id), absorbed=Paper.objects.get(pk=absorbed_id), user_id=user_id)
        _pass_identity(step)
        _pass_content(step)
        for own in step.absorbed.memberships.select_related("topic").order_by("pk"):
            _pass_membership(step, own)
        _write(step, step.absorbed.import_rows.all(), paper_id=kept_id)
        step.save()
        after_merge(step)
        _refresh(step)
    return step


def undo_merge(step: Merge, user_id: int | None) -> None:
    with changing_identities():
        in_force = Merge.objects.filter(undone_at=None)
        if in_force.filter(Q(kept=step.kept) | Q(absorbed=step.kept), pk__gt=step.pk).exists():
            raise CannotMerge("This paper was merged again later. Undo that merge first.")
        if not in_force.filter(pk=step.pk).update(undone_at=timezone.now(), undone_by=user_id):
            raise CannotMerge("This merge has already been undone.")
        lock_papers([step.kept_id, step.absorbed_id])
        for model, pk, before in reversed(step.changes):
            apps.get_model(model).objects.filter(pk=pk).update(**before)
        step.absorbed.refresh_from_db()
        step.absorbed.memberships.update(merged_into=None)
        Alias.objects.filter(key__in=identifier_keys(step.absorbed)).delete()
        # The files may have been read since, and figures follow their files.
        Figure.objects.filter(file__paper=step.absorbed).update(paper=step.absorbed)
        for topic in Topic.objects.filter(memberships__paper=step.kept):
            deciding.undo(topic, Decision.objects.filter(pk__in=step.copied_decisions), user_id)
        # A topic that imported the kept paper meanwhile has just given its membership back to the other.
        imported_by = Topic.objects.filter(imports__rows__paper=step.kept, imports__undone_at=None)
        for topic in imported_by.exclude(memberships__paper=step.kept).distinct():
            add_to_topic(topic, [step.kept_id])
        if identifier_keys(step.absorbed):
            schedule.want(Lookup.Want.RECORD, [step.absorbed_id])
        tell_apart(step.kept_id, step.absorbed_id)
        after_unmerge(step, user_id)
        _refresh(step)


def _write(step: Merge, rows: QuerySet[Any], **values: Any) -> None:
    """Update rows, and note what they held."""
    if values:
        before = list(rows.values("pk", *values))
        rows.model.objects.filter(pk__in=[row["pk"] for row in before]).update(**values)
        step.changes += [(rows.model._meta.label, row.pop("pk"), row) for row in before]


def _pass_identity(step: Merge) -> None:
    kept, absorbed = step.kept, step.absorbed
    missing = [field for field in (*KINDS, *DESCRIPTION) if getattr(absorbed, field) and not getattr(kept, field)]
    gained = {field: getattr(absorbed, field) for field in missing}
    if absorbed.is_retracted:
        gained["is_retracted"] = True
    _write(step, Paper.objects.filter(pk=absorbed.pk), **dict.fromkeys(KINDS))
    _write(step, Paper.objects.filter(pk=kept.pk), **gained)
    for file in absorbed.files.all():
        _write(step, absorbed.files.filter(pk=file.pk), supplied=[field for field in file.supplied if field in gained])
    _write(step, absorbed.aliases.all(), paper_id=kept.pk)
    spare = [key for key in identifier_keys(absorbed) if key.partition(":")[0] not in gained]
    Alias.objects.bulk_create((Alias(key=key, paper=kept) for key in spare), ignore_conflicts=True)
    _write(step, absorbed.lookups.exclude(want__in=kept.lookups.values("want")), paper_id=kept.pk)
    absorbed.lookups.all().delete()


def _pass_content(step: Merge) -> None:
    figures = step.absorbed.figures.all()
    if step.kept.figures.filter(file=None).exists():  # one set of imported captions is enough
        figures = figures.exclude(file=None)
    _write(step, step.absorbed.files.all(), paper_id=step.kept_id)
    _write(step, step.absorbed.imported_bodies.all(), imported_for_id=step.kept_id)
    _write(step, figures, paper_id=step.kept_id)


def _pass_membership(step: Merge, own: Membership) -> None:
    """Where only the absorbed paper is in a topic, its membership moves. Where both are, its history is copied."""
    other = step.kept.memberships.filter(topic=own.topic).first()
    if other is None:
        _write(step, Membership.objects.filter(pk=own.pk), paper_id=step.kept_id)
        return
    if not own.removed and not other.removed:
        later = max(own, other, key=lambda membership: membership.pk)
        _write(step, later.paper.import_rows.filter(in_import__topic=own.topic, is_new=True), is_new=False)
    _write(step, Membership.objects.filter(pk=other.pk), removed=own.removed and other.removed)
    _write(step, Membership.objects.filter(pk=own.pk), removed=True)
    Membership.objects.filter(pk=own.pk).update(merged_into=other)
    _write(step, own.notes.all(), membership_id=other.pk)
    _write(step, own.tags.exclude(name__in=other.tags.values("name")), membership_id=other.pk)
    _copy_decisions(step, own, other)
    _report_overruled_labels(step, own, other)


def _copy_decisions(step: Merge, own: Membership, other: Membership) -> None:
    """A copy stays in its batch, so whoever undoes the decision undoes the copy too."""
    kept_as_it_is = ("user_id", "verdict", "origin", "settles", "batch", "score", "model_name", "created_at")
    copies = Decision.objects.bulk_create(
        Decision(membership=other, **decision)
        for decision in own.decisions.not_undone().order_by("pk").values(*kept_as_it_is)
    )
    step.copied_decisions += [copy.pk for copy in copies]
    deciding.refresh_standing(own.topic, [other.pk])


def _report_overruled_labels(step: Merge, own: Membership, other: Membership) -> None:
    """Two people who differ make a dispute, but an imported label just gives way."""
    standing = Membership.objects.get(pk=other.pk).decision
    for before in (own, other):
        if {before.decision, standing} == set(FIRM):
            rows = before.paper.import_rows.filter(in_import__topic=own.topic, decision=before.decision, problem="")
            told = [row.pk for row in rows if not row.in_import.is_blind]
            _write(step, rows.filter(pk__in=told), problem=OVERRULED.format(before.decision, standing))


def _refresh(step: Merge) -> None:
    refresh(step.kept_id)
    refresh(step.absorbed_id)
