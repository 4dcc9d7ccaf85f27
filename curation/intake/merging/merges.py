"""Making one paper of two, and two again."""

from typing import Any

from django.db.models import Q
from django.dispatch import receiver
from django.utils import timezone

from classification.models import Decision, Membership, Person, Topic
from classification.signals import topic_changed
from classification.topics import deciding
from classification.topics.locking import lock_rows
from classification.topics.membership import add_to_topic
from curation.intake.imports.labelling import label_again
from curation.intake.merging.changes import move_belongings, revert, write
from curation.intake.merging.duplicates import tell_apart
from curation.intake.merging.memberships import pass_membership
from curation.intake.models import Import, Merge, Pair, Row
from curation.intake.removing import note_abandoned, release_unclaimed
from curation.routing.merging import after_merge, after_unmerge
from curation.visibility import check_may_change_everywhere
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.identity.catalogue import DESCRIPTION
from documents.identity.matching import identifier_keys, text_key
from documents.identity.models import Alias
from documents.locks import changing_identities, lock_papers
from documents.models import Figure, Paper
from documents.pipeline import refresh
from documents.signals import twins_found
from documents.sources.identifiers import KINDS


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


def merge(kept_id: int, absorbed_id: int, user: Person | None = None) -> Merge:
    """Everything of the absorbed paper passes to the kept one, in every topic."""
    with changing_identities():
        if kept_id == absorbed_id or (current_id(kept_id), current_id(absorbed_id)) != (kept_id, absorbed_id):
            raise CannotMerge("One of these papers has already been merged.")
        _lock([kept_id, absorbed_id], user)
        kept, absorbed = Paper.objects.get(pk=kept_id), Paper.objects.get(pk=absorbed_id)
        step = Merge(kept=kept, absorbed=absorbed, user_id=user.pk if user else None)
        _pass_identity(step)
        _pass_figures(step)
        for membership in absorbed.memberships.select_related("topic").order_by("pk"):
            pass_membership(step, membership)
        move_belongings(step, absorbed, kept)
        absorbed.lookups.all().delete()
        step.save()
        after_merge(step)
        _refresh(step)
    return step


def undo_merge(step: Merge, user: Person | None, *, for_good: bool = True) -> None:
    """`for_good` keeps the two from being merged by themselves, or offered, again."""
    user_id = user.pk if user else None
    with changing_identities():
        in_force = Merge.objects.filter(undone_at=None)
        if in_force.filter(Q(kept=step.kept) | Q(absorbed=step.kept), pk__gt=step.pk).exists():
            raise CannotMerge("This paper was merged again later. Undo that merge first.")
        if not in_force.filter(pk=step.pk).update(undone_at=timezone.now(), undone_by=user_id):
            raise CannotMerge("This merge has already been undone.")
        _lock([step.kept_id, step.absorbed_id], user)
        step.refresh_from_db()  # the undoing of an import may have added to it
        revert(step)
        step.absorbed.refresh_from_db()
        step.absorbed.memberships.update(merged_into=None)
        Alias.objects.filter(key__in=identifier_keys(step.absorbed)).delete()
        _return_full_text(step)
        # The files may have been read since, and figures follow their files.
        Figure.objects.filter(file__paper=step.absorbed).update(paper=step.absorbed)
        for topic in Topic.objects.filter(memberships__paper=step.kept):
            deciding.undo(topic, Decision.objects.filter(pk__in=step.copied_decisions), user_id)
        _catch_up_with_imports(step, user_id)
        if identifier_keys(step.absorbed):
            schedule.want(Lookup.Want.RECORD, [step.absorbed_id])
        if for_good:
            tell_apart(step.kept_id, step.absorbed_id)
        after_unmerge(step, user_id)
        _refresh(step)


def _lock(paper_ids: list[int], user: Person | None) -> None:
    check_may_change_everywhere(paper_ids, user)
    lock_papers(paper_ids)
    lock_rows(list(Membership.objects.filter(paper__in=paper_ids).values_list("pk", flat=True)))


def _pass_identity(step: Merge) -> None:
    kept, absorbed = step.kept, step.absorbed
    missing = [field for field in (*KINDS, *DESCRIPTION) if getattr(absorbed, field) and not getattr(kept, field)]
    gained = {field: getattr(absorbed, field) for field in missing}
    if absorbed.is_retracted:
        gained["is_retracted"] = True
    write(step, Paper.objects.filter(pk=absorbed.pk), **dict.fromkeys(KINDS))
    write(step, Paper.objects.filter(pk=kept.pk), **gained)
    for file in absorbed.files.all():
        write(step, absorbed.files.filter(pk=file.pk), supplied=[field for field in file.supplied if field in gained])
    # Its record must still find it, also if that record's title is unlike the kept paper's.
    spare = [key for key in identifier_keys(absorbed) if key.partition(":")[0] not in gained]
    spare += [text_key(absorbed)] if absorbed.title and identifier_keys(absorbed) else []
    Alias.objects.bulk_create((Alias(key=key, paper=absorbed) for key in spare), ignore_conflicts=True)


def _pass_figures(step: Merge) -> None:
    figures = step.absorbed.figures.all()
    if step.kept.figures.filter(file=None).exists():  # one set of imported captions is enough
        figures = figures.exclude(file=None)
    write(step, figures, paper_id=step.kept_id)


def _return_full_text(step: Merge) -> None:
    """That which was fetched by the absorbed paper's PMCID while the two were one."""
    fetched = step.kept.files.filter(added_at__gt=step.created_at, name__startswith=f"{step.absorbed.pmcid}.")
    if step.absorbed.pmcid and fetched.update(paper=step.absorbed_id):
        step.kept.lookups.filter(want=Lookup.Want.FULL_TEXT, paper__pmcid=None).delete()


def _catch_up_with_imports(step: Merge, user_id: int | None) -> None:
    """Those made or undone while the two papers were one."""
    meanwhile = Row.objects.filter(paper=step.kept_id, created_at__gt=step.created_at)
    labelled = Import.objects.filter(pk__in=meanwhile.exclude(decision="").values("in_import"), undone_at=None)
    labellers = list(labelled.order_by("pk"))
    keys = [*identifier_keys(step.absorbed), *step.absorbed.aliases.values_list("key", flat=True)]
    meanwhile.filter(key__in=keys).update(paper=step.absorbed_id)
    for paper_id in (step.kept_id, step.absorbed_id):
        importers = Topic.objects.filter(imports__rows__paper=paper_id, imports__undone_at=None)
        for topic in importers.exclude(memberships__paper=paper_id).distinct():
            add_to_topic(topic, [paper_id])
        for this_import in labellers:
            label_again(this_import, paper_id, user_id)
        undoers = Topic.objects.filter(imports__rows__paper=paper_id, imports__undone_at__gt=step.created_at)
        for topic in undoers.distinct():
            release_unclaimed(topic, [paper_id], user_id)


def _refresh(step: Merge) -> None:
    paper_ids = [step.kept_id, step.absorbed_id]
    note_abandoned(paper_ids)
    for paper_id in paper_ids:
        refresh(paper_id)
    for topic in Topic.objects.filter(memberships__paper__in=paper_ids).distinct():
        topic_changed.send(Topic, topic=topic)
