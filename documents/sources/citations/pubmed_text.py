"""PubMed's "Abstract (text)" and "Summary (text)", which are made for people and name other papers too."""

import re
from collections.abc import Iterator
from itertools import takewhile

from documents.sources.fields import record_from
from documents.sources.records import YEAR, Record, tidy

# In the abstract format, a paragraph of identifiers closes each record.
CLOSING = re.compile(
    r"^[ \t]*\n(?:DOI: *(?P<doi>\S+)\s+)?(?:PMCID: *(?P<pmcid>PMC\d+)\s+)?PMID: *(?P<pmid>\d+)(?: +\[[^\]\n]*\])? *$",
    re.MULTILINE,
)
OPENING = re.compile(r"\s*(?:\d+[.:] )?[^\n]{2,200}?\. (?:1[89]|20)\d\d\b")  # "1. Dev Biol. 2023 Mar;"
NEXT_RECORD = re.compile(r"\n\n(?=\d+\. [^\n]{2,200}?\. (?:1[89]|20)\d\d\b)")
ASIDE = re.compile(
    r"Author information:|Collaborators?:|Conflict of interest|RETRACTED ARTICLE|\[Article in |\[No authors listed\]$"
    r"|(?:Comment|Erratum|Update|Retraction|Republished|Expression of concern|Corrected and republished|Dataset)"
    r"(?: \w+)? (?:in|on|of|for|from)\n"
)
RIGHTS = re.compile(r"©|\(c\) ?\d{4}|Copyright\b|Published (?:by|\d{4})|This (?:article is protected|is an open)")

_ENDING = r"PMID:\s+(?P<pmid>\d+)(?:;\s+(?:PubMed\s+Central\s+)?PMCID:\s+PMC\d+)?\.?[ \t]*$"
# A numbered summary runs over several lines, up to a blank one or the next. "Cite" gives one on a line.
SUMMARY = re.compile(rf"^\d+: (?=\D)(?:[^\n]|\n(?![ \t]*\n|\d+: \D))*?{_ENDING}", re.MULTILINE)
CITED = re.compile(rf"^(?:(?!PMID)[^\n])*?{_ENDING}", re.MULTILINE)
MIN_CITATION_WORDS = 8


def holds_abstracts(text: str) -> bool:
    first = CLOSING.search(text)
    return bool(first and len(_paragraphs(text[: first.start()])) > 2 and OPENING.search(text[:300].lstrip()))


def read_abstracts(text: str) -> Iterator[Record]:
    start = number = 0
    for number, closing in enumerate(CLOSING.finditer(text), 1):
        identifiers = {kind: value or "" for kind, value in closing.groupdict().items()}
        yield record_from(identifiers | _described(text[start : closing.start()]), f"record {number}")
        start = closing.end()
    if NEXT_RECORD.search(text, start):
        yield Record(place=f"record {number + 1}", problem="The file ends before this record's PMID. Save it again.")


def summaries_as_pmids(text: str) -> str:
    """The text with each of PubMed's citations cut down to its own PMID, and every line where it was."""

    def pmid(found: re.Match[str]) -> str:
        is_citation = YEAR.search(found[0]) and len(found[0].split()) >= MIN_CITATION_WORDS
        return f"PMID: {found['pmid']}" + "\n" * found[0].count("\n") if is_citation else found[0]

    return CITED.sub(pmid, SUMMARY.sub(pmid, text)) if "PMID:" in text else text


def _paragraphs(text: str) -> list[str]:
    return [paragraph.strip() for paragraph in re.split(r"\n[ \t]*\n", text) if paragraph.strip()]


def _described(record: str) -> dict[str, str]:
    """Nothing for a book, whose parts come in another order: PubMed will describe it."""
    paragraphs = _paragraphs(NEXT_RECORD.split(record)[-1])
    if len(paragraphs) < 3 or not OPENING.match(tidy(paragraphs[0])):
        return {}
    citation, *rest = paragraphs
    has_authors = "[No authors listed]" not in rest
    parts = [paragraph for paragraph in rest if not ASIDE.match(paragraph)]
    authors, body = ("".join(parts[1:2]), parts[2:]) if has_authors else ("", parts[1:])
    abstract = takewhile(lambda paragraph: not RIGHTS.match(paragraph), body)
    journal, _, date = re.sub(r"^\d+[.:] ", "", tidy(citation)).partition(". ")
    return {
        "title": "".join(parts[:1]),
        "authors": re.sub(r"\((?:\d+|#)\)", "", tidy(authors)).rstrip(".").replace(", ", "; "),
        "abstract": " ".join(abstract),
        "journal": journal,
        "year": date,
    }
