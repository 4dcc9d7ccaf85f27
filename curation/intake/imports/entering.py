"""Putting an import's papers in its topic, and turning their labels into decisions without overturning anyone's."""

from collections.abc import Mapping, Sequence

from classification.models import Membership, Origin
from classification.topics.deciding import decide, histories_of, in_force
from classification.topics.membership import add_to_topic
from curation.intake.models import Import, Row, Source
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.identity.catalogue import Catalogue
from documents.models import Paper
from documents.pipeline import update_states
from documents.sources.records import Record

NO_PAPER = "There is no identifier, title or abstract here."
CURATOR_DIFFERS = "Labelled {}, but a curator has decided otherwise. The curator's decision stands."
IMPORT_DIFFERS = "Labelled {}, but {} at {}. The first label stands."
REPLACES_IMPORT = "Replaces a different label from an earlier import."


def enter_records(source: Source, records: Sequence[Record]) -> None:
    """Find or make each record's paper, and enter it. Call this inside `changing_identities`."""
    catalogue = Catalogue(records)
    papers = [catalogue.paper_for(one) if one.identifier or one.has_content else None for one in records]
    catalogue.save()
    described = list(zip(records, papers, strict=True))
    _want_records(
        [(record, paper) for record, paper in described if paper and (record.identifier or record.guessed_pmid)]
    )
    update_states({paper.pk for paper in papers if paper})
    enter(source.in_import, [_row(source, record, paper) for record, paper in described])


def _row(source: Source, record: Record, paper: Paper | None) -> Row:
    return Row(
        in_import=source.in_import,
        source=source,
        place=f"{source.name}, {record.place}"[-320:],
        paper=paper,
        decision=record.decision or ("" if record.problem or not paper else source.in_import.label),
        problem=record.problem or ("" if paper else NO_PAPER),
    )


def _want_records(described: list[tuple[Record, Paper]]) -> None:
    """An import waits for PubMed only where it brought nothing to rank a paper by."""
    bare = {paper.pk for record, paper in described if not record.abstract and not record.captions}
    schedule.want(Lookup.Want.RECORD, {paper.pk for _, paper in described} - bare)
    schedule.want(Lookup.Want.RECORD, bare, awaited=True)
    schedule.suggest({paper.pk: record.guessed_pmid for record, paper in described if not paper.pmid})
    schedule.ask_again(Lookup.objects.filter(paper__in=bare, want=Lookup.Want.FULL_TEXT, state=Lookup.State.FAILED))


def enter(this_import: Import, rows: list[Row]) -> None:
    """Put the rows' papers in the topic with their labels, and save the rows."""
    paper_ids = [row.paper.pk for row in rows if row.paper]
    here = set(this_import.topic.papers.filter(paper__in=paper_ids).values_list("paper_id", flat=True))
    for row in rows:
        if row.paper and row.paper.pk not in here:
            row.is_new = True
            here.add(row.paper.pk)
    _record_labels(this_import, rows, add_to_topic(this_import.topic, paper_ids))
    Row.objects.bulk_create(rows)


def _record_labels(this_import: Import, rows: Sequence[Row], membership_ids: Mapping[int, int]) -> None:
    """Decide each labelled row's paper, or tell on the row why not. `membership_ids` are by paper id."""
    labelled = _first_labels(this_import, [(row.paper_id, row) for row in rows if row.paper_id and row.decision])
    by_membership = {membership_ids[paper_id]: row for paper_id, row in labelled.items()}
    decided = Membership.objects.filter(pk__in=by_membership).exclude(decision="")
    standing = dict(decided.values_list("pk", "decision"))
    differing = {pk: row for pk, row in by_membership.items() if standing.get(pk) != row.decision}
    by_curators = _decided_by_curators([pk for pk in differing if pk in standing])
    if not this_import.is_blind:
        for pk, row in differing.items():
            if pk in by_curators:
                row.problem = CURATOR_DIFFERS.format(row.decision)
            elif pk in standing:
                row.note = REPLACES_IMPORT
    verdicts = {pk: row.decision for pk, row in differing.items() if pk not in by_curators}
    decide(this_import.topic, verdicts, this_import.user_id, Origin.IMPORTED, batch=this_import.batch)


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


def _decided_by_curators(membership_ids: Sequence[int]) -> set[int]:
    histories = histories_of(membership_ids).items()
    return {pk for pk, steps in histories if any(step.origin != Origin.IMPORTED for step in in_force(steps))}
