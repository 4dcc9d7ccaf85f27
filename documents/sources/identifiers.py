"""PMIDs, PMCIDs and DOIs, as people paste them and spreadsheets mangle them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from documents.sources.records import Record, tidy

Kind = Literal["pmid", "pmcid", "doi"]
KINDS: tuple[Kind, ...] = ("pmid", "pmcid", "doi")

MAX_DOI_LENGTH = 200
# Among words, a shorter number is a year, a volume or a page.
MIN_PMID_DIGITS_AMONG_WORDS = 7

# Only old Wiley (SICI) DOIs hold a semicolon, as in "3.0.CO;2-X"; any other separates two identifiers.
DOI = r"10\.\d{4,9}/(?:;2-[\w#]|[^\s,;|\"“”])+"
PUBMED_PAGE = r"pubmed\.ncbi\.nlm\.nih\.gov/|pubmed\.gov/|/pubmed/(?:\?term=)?|/med/"
TOKEN = re.compile(
    rf"""(?P<url>https?://[^\s,;|]{{0,200}}?|(?:www\.|dx\.)?doi\.org/|(?:www|pubmed|pmc|europepmc)\.[\w./]{{0,60}}?)?
    (?:(?<![\d.])(?P<doi>{DOI})
      |(?<![a-z])PMC[ :]?(?P<pmcid>\d{{1,9}})(?:\.\d+)?(?!\d)
      |(?:{PUBMED_PAGE}|\b(?:PMID|PubMed(?:\ ?ID)?)[\s:=\#_-]{{0,4}})(?P<pmid>\d{{1,9}})(?:\.0+)?(?!\d)
    )(?(url)[^\s,;|]*)
    |(?<![^\s,;|"'(\[])(?P<number>\d{{1,9}})(?:\.0+)?(?=\.?(?:[\s,;|"')\]]|$))""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
LIST_NUMBER = re.compile(r"^\s*\d{1,5}[.):]\s+(?=\S)")
FILLER = re.compile(r"\b(?:pmids?|pmcids?|dois?|and|or)\b", re.IGNORECASE)
PAGE_OF_ARTICLE = re.compile(r"(?:/(?:full|abstract|e?pdf|meta|html)|\.(?:pdf|full|abstract|full-text))+/?$")
PREPRINT_VERSION = re.compile(r"^(10\.(?:1101|64898)/[\d.]+)v\d+$")
GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3})+")
SCIENTIFIC = re.compile(r"(\d)[.,](\d+)E\+?0?(\d)", re.IGNORECASE)


class Identifier(NamedTuple):
    kind: Kind
    value: str  # "123", "PMC123", or a DOI in lower case


def find_identifiers(text: str) -> list[Identifier]:
    """Each distinct identifier in the text, in order."""
    return list(dict.fromkeys(found for line in text.splitlines() for found in _read_line(line)[0]))


def read_identifier_list(text: str) -> Iterator[Record]:
    """A record for each identifier, and one with a problem for whatever else a line holds."""
    for number, line in enumerate(text.splitlines(), 1):
        identifiers, rest = _read_line(line)
        for identifier in identifiers:
            record = Record(place=f"line {number}")
            setattr(record, identifier.kind, identifier.value)
            yield record
        if rest:
            yield Record(place=f"line {number}", problem=not_an_identifier(rest))


def not_an_identifier(text: str) -> str:
    if SCIENTIFIC.fullmatch(text):
        return f"A spreadsheet has rounded this identifier to “{text}”. Format the column as text and save it again."
    return f"“{text[:80]}” is not a PMID, PMCID or DOI."


def named_identifiers(text: str) -> Iterator[Identifier]:
    """The identifiers that say what they are, which a bare number does not."""
    matches = TOKEN.finditer(tidy(unquote(text)))
    return (found for match in matches if not match["number"] and (found := _identifier(match)))


def identifier_in(cell: str, bare_number: Kind | None = "pmid") -> Identifier | None:
    """The identifier in one cell or field. `bare_number` says what a number without a prefix is."""
    cell = normalize("NFKC", cell)
    digits = _whole_number(cell.strip().strip("'\"="))
    if not digits:
        return next(named_identifiers(cell), None)
    if bare_number == "pmcid":
        return Identifier("pmcid", f"PMC{digits}")
    return Identifier("pmid", digits) if bare_number == "pmid" else None


def identifier_in_file_name(stem: str) -> Identifier | None:
    """The PMID or PMCID in a name such as "123", "PMID_123", "PMC123" or "30237511_Smith (1)"."""
    return identifier_in(stem) or next(iter(find_identifiers(re.sub(r"[_-]", " ", stem))), None)


def holds_several(cell: str) -> bool:
    return not _whole_number(cell) and len(find_identifiers(cell)) > 1


def _whole_number(cell: str) -> str:
    if GROUPED_DIGITS.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    elif (written := SCIENTIFIC.fullmatch(cell)) and len(written[2]) == int(written[3]):  # no digit was rounded off
        cell = written[1] + written[2]
    found = re.fullmatch(r"0*([1-9]\d{0,8})(?:[.,]0{1,2})?", cell, re.ASCII)
    return found[1] if found else ""


def _read_line(line: str) -> tuple[list[Identifier], str]:
    """The line's identifiers, and what is left of it."""
    line = LIST_NUMBER.sub("", tidy(normalize("NFKC", unquote(line))))
    has_words = any(character.isalnum() for character in FILLER.sub("", TOKEN.sub(" ", line)))
    identifiers = []

    def take(match: re.Match[str]) -> str:
        doubtful = has_words and match["number"] and len(match["number"]) < MIN_PMID_DIGITS_AMONG_WORDS
        if doubtful or not (found := _identifier(match)):
            return match[0]
        identifiers.append(found)
        return " "

    rest = TOKEN.sub(take, line)
    if not any(character.isalnum() for character in FILLER.sub("", rest)):
        return identifiers, ""
    return identifiers, tidy(rest).strip(" ,;|")


def _identifier(match: re.Match[str]) -> Identifier | None:
    if match["doi"]:
        doi = _trimmed_doi(match["doi"][: MAX_DOI_LENGTH + 1].lower(), from_url=bool(match["url"]))
        return Identifier("doi", doi) if len(match["doi"]) <= MAX_DOI_LENGTH and "/" in doi else None
    digits = (match["pmcid"] or match["pmid"] or match["number"]).lstrip("0")
    if not digits:
        return None
    return Identifier("pmcid", f"PMC{digits}") if match["pmcid"] else Identifier("pmid", digits)


def _trimmed_doi(doi: str, from_url: bool) -> str:
    """Without the punctuation of the sentence around it, or the rest of a publisher's address."""
    if from_url:
        doi = PAGE_OF_ARTICLE.sub("", re.split(r"[?&]|(?<!;2-)#", doi)[0])
    opening = {")": "(", "]": "[", ">": "<", "}": "{"}
    while doi[-1] in ".:'/" or (doi[-1] in opening and doi.count(doi[-1]) > doi.count(opening[doi[-1]])):
        doi = doi[:-1]
    return PREPRINT_VERSION.sub(r"\1", doi)
