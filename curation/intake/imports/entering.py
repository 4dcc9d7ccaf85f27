"""Putting an import's papers in its topic."""

from collections.abc import Sequence

from classification.topics.membership import add_to_topic
from curation.intake.imports.history import history_of, record_history
from curation.intake.imports.labelling import record_labels
from curation.intake.models import Import, Row, Source
from curation.intake.removing import note_abandoned
from documents.fetching import schedule
from documents.fetching.models import Lookup
from documents.identity.catalogue import Catalogue
from documents.identity.matching import identifier_keys, keys_of
from documents.identity.models import Original
from documents.models import Paper
from documents.pipeline import save_catalogue
from documents.sources.records import Record

NO_PAPER = "There is no identifier, title or abstract here."
SHARED_DOI = "Its DOI is also that of “{}”, as happens in a meeting's abstracts. It is kept as a paper of its own."
ANOTHERS_NUMBER = "Its {} is that of “{}”, so it is kept as a paper of its own. Check which of the two is right."


def enter_records(source: Source, records: Sequence[Record]) -> None:
    """Find or make each record's paper, and enter it. Call this inside `changing_identities`."""
    catalogue = Catalogue(records)
    catalogue.forget(_withdrawn(catalogue.misdescribed(records)))
    papers = [catalogue.paper_for(one) if one.identifier or one.has_content else None for one in records]
    save_catalogue(catalogue)
    described = list(zip(records, papers, strict=True))
    _want_records(
        [(record, paper) for record, paper in described if paper and (record.identifier or record.guessed_pmid)]
    )
    enter(source.in_import, [_row(source, record, paper, catalogue) for record, paper in described])


def _withdrawn(papers: Sequence[Paper]) -> list[Paper]:
    """Those known only from undone imports. A sheet with its columns out of step must not outlive its undoing."""
    standing = Row.objects.filter(paper__in=papers, in_import__undone_at=None)
    confirmed = Lookup.objects.filter(paper__in=papers, want=Lookup.Want.RECORD, state=Lookup.State.FOUND)
    left = Paper.objects.filter(pk__in=[paper.pk for paper in papers], abandoned__isnull=False, file_name="")
    ids = set(left.exclude(pk__in=standing.values("paper")).exclude(pk__in=confirmed.values("paper")))
    return [paper for paper in papers if paper in ids]


def _row(source: Source, record: Record, paper: Paper | None, catalogue: Catalogue) -> Row:
    row = Row(
        in_import=source.in_import,
        source=source,
        place=f"{source.name}, {record.place}"[-320:],
        paper=paper,
        key=next(iter(keys_of(record)), ""),
        decision=record.decision or ("" if record.problem or not paper else source.in_import.label),
        problem=record.problem or ("" if paper else NO_PAPER),
        history=history_of(record) if paper else None,
    )
    kind, holder = catalogue.withheld.get(id(record), ("", None))
    if kind == "doi":
        row.note = SHARED_DOI.format(holder)
    elif kind:
        row.problem = row.problem or ANOTHERS_NUMBER.format(kind.upper(), holder)
    return row


def _want_records(described: list[tuple[Record, Paper]]) -> None:
    """An import waits for PubMed only where it brought nothing to rank a paper by."""
    cited = {paper.pk for record, paper in described if identifier_keys(paper) or record.guessed_pmid}
    bare = cited & {paper.pk for record, paper in described if not record.abstract and not record.captions}
    schedule.want(Lookup.Want.RECORD, cited - bare)
    schedule.want(Lookup.Want.RECORD, bare, awaited=True)
    schedule.suggest({paper.pk: record.guessed_pmid for record, paper in described if not paper.pmid})
    schedule.ask_again(Lookup.objects.filter(paper__in=bare, want=Lookup.Want.FULL_TEXT, state=Lookup.State.FAILED))
    Original.objects.filter(paper__in=cited).delete()  # their identifiers no longer rest on a file


def enter(this_import: Import, rows: list[Row]) -> None:
    """Put the rows' papers in the topic with their labels and history, and save the rows."""
    paper_ids = [row.paper.pk for row in rows if row.paper]
    here = set(this_import.topic.current_memberships.filter(paper__in=paper_ids).values_list("paper_id", flat=True))
    for row in rows:
        if row.paper and row.paper.pk not in here:
            row.is_new = True
            here.add(row.paper.pk)
    membership_ids = add_to_topic(this_import.topic, paper_ids)
    note_abandoned(paper_ids)
    record_labels(this_import, rows, membership_ids)
    record_history(this_import, rows, membership_ids)
    Row.objects.bulk_create(rows)
