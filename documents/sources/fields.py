"""From a file's named fields to a record, the same for every format."""

from collections.abc import Mapping

from documents.sources.identifiers import KINDS, holds_several, identifier_in, named_identifiers, not_an_identifier
from documents.sources.labels import decision_for, label_problem, rayyan_decision
from documents.sources.records import Record, tidy, year_in


def record_from(fields: Mapping[str, str], place: str, label_heading: str = "") -> Record:
    """`fields` may hold the record's own text fields, and also:

    identifier  a PMID, PMCID or DOI, whichever it is
    links       addresses and remarks in which the paper's own identifiers may stand
    label       the decision, in any of the usual words
    notes       where Rayyan writes decisions
    """
    label = fields.get("label", "")
    record = Record(
        title=tidy(fields.get("title", "")),
        abstract=tidy(fields.get("abstract", "")),
        authors=tidy(fields.get("authors", "")),
        journal=tidy(fields.get("journal", "")),
        year=year_in(fields.get("year", "")),
        decision=decision_for(label, label_heading) or rayyan_decision(fields.get("notes", "")),
        place=place,
        problem=label_problem(tidy(label)),
    )
    unread = _identify(record, fields)
    if crowded := next(filter(holds_several, (fields.get("pmid", ""), fields.get("identifier", ""))), ""):
        record.problem = f"“{tidy(crowded)[:80]}” holds several identifiers. Give each paper a row of its own."
    elif unread and not record.identifier and not record.has_content:
        record.problem = not_an_identifier(tidy(unread))
    return record


def _identify(record: Record, fields: Mapping[str, str]) -> str:
    """Set the record's identifiers, and return a value that should have been one."""
    unread, identifiers = "", []
    for name in (*KINDS, "identifier"):
        if value := fields.get(name, "").strip():
            if found := identifier_in(value, "pmcid" if name == "pmcid" else None if name == "doi" else "pmid"):
                identifiers.append(found)
            else:
                unread = value
    for kind, value in (*identifiers, *named_identifiers(fields.get("links", ""))):
        if not getattr(record, kind):
            setattr(record, kind, value)
    return unread
