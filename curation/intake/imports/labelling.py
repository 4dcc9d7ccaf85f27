"""Turning an import's labels into decisions, without overturning anyone's."""

from collections.abc import Mapping, Sequence

from classification.models import Decision, Membership, Origin, Verdict
from classification.topics.deciding import decide, histories_of, in_force, undo
from curation.intake.models import Import, Row

CURATOR_DIFFERS = "Labelled {}, but a curator has decided otherwise. The curator's decision stands."
FIRST_STANDS = "The first label stands."
IMPORT_DIFFERS = "Labelled {}, but {} at {}. " + FIRST_STANDS
REPLACES_IMPORT = "Replaces a different label from an earlier import."


def record_labels(this_import: Import, rows: Sequence[Row], membership_ids: Mapping[int, int]) -> None:
    """Also a label that changes nothing now, since what stands in its way may be undone. The ids are by paper id."""
    labelled = _first_labels(this_import, [(row.paper_id, row) for row in rows if row.paper_id and row.decision])
    by_membership = {membership_ids[paper_id]: row for paper_id, row in labelled.items()}
    if not this_import.is_blind:
        _tell_of_differences(by_membership)
    verdicts = {pk: row.decision for pk, row in by_membership.items()}
    credits = {pk: _credit(row) for pk, row in by_membership.items()}
    decide(this_import.topic, verdicts, this_import.user_id, Origin.IMPORTED, batch=this_import.batch, details=credits)


def label_again(this_import: Import, paper_id: int, user_id: int | None) -> None:
    """Once a merge is undone, a paper has the label of its own rows, and no other."""
    topic, batch = this_import.topic, this_import.batch
    membership = topic.memberships.filter(paper=paper_id).first()
    if membership is None:
        return
    first = this_import.rows.filter(paper=paper_id).exclude(decision="").order_by("pk").first()
    undo(topic, membership.decisions.filter(batch=batch).exclude(verdict=first.decision if first else ""), user_id)
    if first:
        verdicts, credits = {membership.pk: first.decision}, {membership.pk: _credit(first)}
        decide(topic, verdicts, this_import.user_id, Origin.IMPORTED, batch=batch, details=credits)
        if first.problem.endswith(FIRST_STANDS):
            Row.objects.filter(pk=first.pk).update(problem="")


def _credit(row: Row) -> dict[str, object]:
    reason = row.told("reason") if row.decision == Verdict.IRRELEVANT else ""
    return {
        "sheet_curator": row.told("decided_by")[: Decision._meta.get_field("sheet_curator").max_length],
        "reason": reason[: Decision._meta.get_field("reason").max_length],
        "sheet_date": row.sheet_date,
    }


def _tell_of_differences(by_membership: Mapping[int, Row]) -> None:
    decided = Membership.objects.filter(pk__in=by_membership).exclude(decision="").values_list("pk", "decision")
    differing = [pk for pk, standing in decided if standing != by_membership[pk].decision]
    for pk, steps in histories_of(differing).items():
        row = by_membership[pk]
        if any(step.origin != Origin.IMPORTED for step in in_force(steps)):
            row.problem = CURATOR_DIFFERS.format(row.decision)
        else:
            row.note = REPLACES_IMPORT


def _first_labels(this_import: Import, rows: Sequence[tuple[int, Row]]) -> dict[int, Row]:
    """The rows that are the import's first word on their papers, by paper id."""
    # Found through their papers: through the import, each chunk would scan all that came before it.
    earlier = Row.objects.filter(paper__in=dict(rows)).exclude(decision="").order_by("-pk")
    first = {row.paper_id: row for row in earlier if row.in_import_id == this_import.pk}
    for paper_id, row in rows:
        other = first.setdefault(paper_id, row)
        if other.decision != row.decision:
            row.problem = IMPORT_DIFFERS.format(row.decision, other.decision, other.place)
    return {paper_id: row for paper_id, row in rows if first[paper_id] is row}
