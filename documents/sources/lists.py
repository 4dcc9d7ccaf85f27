"""Lists of identifiers, as people paste them: under headings, numbered, and among a few words."""

import re
from collections.abc import Iterator

from documents.sources.identifiers import MIN_PMID_DIGITS_AMONG_WORDS, Identifier, not_an_identifier, read_line
from documents.sources.records import YEAR, Record

# It says what the bare numbers after it are. "PMCID: PMC123" is no heading.
HEADING = re.compile(
    r"(?<![\w/.])(?:(?P<pmc>PMC[ -]?IDs?|PMCs|PubMed Central(?: IDs?)?|PMC(?=\s*(?::\s|:?$)))"
    r"|PMIDs|PubMed IDs|DOIs|(?:PMID|PubMed(?: ID)?|DOI)(?=\s*:?\s*$))\b[ \t]*:?",
    re.IGNORECASE,
)
# A message around a few identifiers has fewer words, and a citation that is wrapped over lines has fewer of its own.
MAX_MESSAGE_WORDS = 100
MAX_WORDS_AN_IDENTIFIER = 30
LONG_NUMBER = re.compile(rf"\d{{{MIN_PMID_DIGITS_AMONG_WORDS}}}")
SHORT_NUMBER = re.compile(rf"\d{{1,{MIN_PMID_DIGITS_AMONG_WORDS - 1}}}")
SMALL_CELL = re.compile(r"(?<![^\s,;|])\d{1,4}(?![^\s,;|])")  # a row's number, a grade or a count


def read_identifier_list(text: str) -> Iterator[Record]:
    """A record for each identifier, and one with a problem for whatever else a line holds."""
    lines = text.splitlines()
    is_doubtful = _doubter(lines)
    are_pmcids = False
    for number, line in enumerate(lines, 1):
        place, start = f"line {number}", 0
        for heading in (*HEADING.finditer(line), None):
            part = line[start : heading.start() if heading else None]
            identifiers, rest = read_line(part, "pmcid" if are_pmcids else "pmid", is_doubtful)
            yield from (_record(identifier, place) for identifier in identifiers)
            if rest:
                yield Record(place=place, problem=not_an_identifier(rest))
            if heading:
                are_pmcids, start = bool(heading["pmc"]), heading.end()
            elif re.search(r"[^\W\d]", part):  # whoever writes "PMC123" does not mean a bare number for one
                are_pmcids = False


def is_prose(text: str) -> bool:
    """Whether this is a document that mentions papers, rather than a list of them."""
    listing = words = 0
    for line in text.splitlines():
        if read_line(line)[0]:
            listing += 1
        else:
            words += len(line.split())
    return words > MAX_MESSAGE_WORDS + MAX_WORDS_AN_IDENTIFIER * listing


def _record(identifier: Identifier, place: str) -> Record:
    record = Record(place=place)
    setattr(record, identifier.kind, identifier.value)
    return record


def _doubter(lines: list[str]) -> re.Pattern[str] | None:
    """The bare numbers that the rest of the list shows to be no PMIDs, even on a line without words."""
    wordy = sum(len(re.findall(r"[^\W\d]{2,}", line)) > 3 and bool(read_line(line)[1]) for line in lines)
    half = max(1, sum(map(bool, lines)) / 2)
    if wordy > half:  # wrapped citations leave years and pages on their own
        return SHORT_NUMBER
    with_long = list(filter(LONG_NUMBER.search, lines))
    if len(list(filter(SMALL_CELL.search, with_long))) > half:  # a column that was pasted with the papers
        return SMALL_CELL
    return YEAR if with_long else None
