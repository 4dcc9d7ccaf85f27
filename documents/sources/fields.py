"""From a file's named fields to a record, the same for every format."""

import re
from collections.abc import Mapping

from documents.sources.authors import names_in
from documents.sources.flags import RETRACTED
from documents.sources.history import OWN_NOTE, history_from
from documents.sources.identifiers import (
    KINDS,
    SCIENTIFIC,
    holds_several,
    identifier_in,
    named_identifiers,
    not_an_identifier,
)
from documents.sources.labels import ANSWERS, decision_for, decisions_noted, label_problem, word_of
from documents.sources.markup import without_markup
from documents.sources.records import Record, is_missing, terms_in, tidy, year_in

TERM_FIELDS = ("mesh", "keywords", "publication_types")  # separated by semicolons
# Notes cite other papers too, so only a line that is nothing else counts, or EBSCO's way of giving a PMID.
OWN_IDENTIFIER = re.compile(
    r"^(?:<p>)?\s*((?:PMID|PMCID|DOI|PubMed ID):? ?\S+?)\s*(?:</p>)?$|\b(PMID:) NLM(\d+)", re.IGNORECASE | re.MULTILINE
)
COCHRANE_ENTRY = "10.1002/central/"  # names Cochrane's page about a paper, which has a DOI of its own
# What EBSCO, PsycInfo and Scopus put after an abstract, or in its place.
NOTICE = re.compile(
    r"\[ABSTRACT FROM (?:AUTHOR|PUBLISHER)\].*|\(Psyc(?:Info|INFO) Database Record.*|^\[?No abstract available\.?\]?$"
    r"|\bCopyright of .{1,200}? is the property of .*"
)


def record_from(given: Mapping[str, str], place: str) -> Record:
    """`given` may hold the record's own text fields, those of its history, and also:

    identifier    a PMID, PMCID or DOI, whichever it is
    guessed_pmid  a number that may as well be another database's
    links         addresses in which the paper's own identifiers may stand
    label         the decision, in any of the usual words
    remarks       where screening tools write decisions, and reference managers identifiers
    retracted     yes or no
    """
    fields = {name: value for name, value in given.items() if not is_missing(value)}
    label, remarks = fields.get("label", ""), fields.get("remarks", "")
    exported = dict(OWN_NOTE.findall(remarks))
    record = Record(
        title=_text(fields.get("title", "")),
        abstract=NOTICE.sub("", _text(fields.get("abstract", ""))).strip(),
        authors="; ".join(names_in(_text(fields.get("authors", "")))),
        journal=_text(fields.get("journal", "")),
        year=year_in(fields.get("year", "")),
        flags=[RETRACTED] if ANSWERS.get(word_of((exported | fields).get("retracted", ""))) else [],
        decision=_latest([decision_for(label), *decisions_noted(remarks)], decision_for(exported.get("decision", ""))),
        history=history_from(exported | fields),
        place=place,
        problem=label_problem(tidy(label)),
    )
    for name in TERM_FIELDS:
        setattr(record, name, terms_in(fields.get(name, "").split(";")))
    unread = _identify(record, fields)
    single = ("pmid", "identifier") if record.has_content else (*KINDS, "identifier")
    if crowded := next(filter(holds_several, (fields.get(name, "") for name in single)), ""):
        record.problem = f"“{tidy(crowded)[:80]}” holds several identifiers. Give each paper a row of its own."
    elif unread and not record.identifier and (SCIENTIFIC.fullmatch(unread) or not record.has_content):
        record.problem = not_an_identifier(tidy(unread))
    return record


def _text(field: str) -> str:
    return tidy(without_markup(tidy(field)))


def _latest(decisions: list[str], exported: str) -> str:
    """Our export writes its decision for several tools, so one that differs was changed since."""
    return next((decision for decision in decisions if decision and decision != exported), exported)


def _identify(record: Record, fields: Mapping[str, str]) -> str:
    """Set the record's identifiers, and return a value that should have been one."""
    unread, identifiers = "", []
    for name in (*KINDS, "identifier"):
        if value := fields.get(name, "").strip():
            if found := identifier_in(value, "pmcid" if name == "pmcid" else None if name == "doi" else "pmid"):
                identifiers.append(found)
            else:
                unread = value
    noted = map("".join, OWN_IDENTIFIER.findall(fields.get("remarks", "")))
    for kind, value in (*identifiers, *named_identifiers(" ".join([fields.get("links", ""), *noted]))):
        if not getattr(record, kind) and not value.startswith(COCHRANE_ENTRY):
            setattr(record, kind, value)
    if not record.pmid:
        record.guessed_pmid = fields.get("guessed_pmid", "")
    return unread
