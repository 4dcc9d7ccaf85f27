"""PMIDs, PMCIDs and DOIs, as people paste them and spreadsheets mangle them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from documents.sources.records import tidy

Kind = Literal["pmid", "pmcid", "doi"]
KINDS: tuple[Kind, ...] = ("pmid", "pmcid", "doi")

MAX_DOI_LENGTH = 200
# Among words, a shorter number is a year, a volume or a page.
MIN_PMID_DIGITS_AMONG_WORDS = 7
# Among words, a higher one is a grant's or an order's. PubMed passed 40 million in 2025, and gains under two a year.
HIGHEST_PMID_AMONG_WORDS = 60_000_000

# Only old (SICI) DOIs hold a semicolon, as in "3.0.CO;2-X" or "2.0.CO;2"; any other separates two identifiers.
DOI = r"10\.\d{4,9}/(?:;2-[\w#]|(?<=\.co);2(?![\w.]\w)|(?!\]\()[^\s,;|\"“”‘’`])+"
# A library's proxy puts hyphens for the dots, and its own name after them.
PUBMED_PAGE = (
    r"(?:pubmed[.-]ncbi[.-]nlm[.-]nih[.-]gov[\w.:-]{0,80}/|pubmed\.gov/|/pubmed/)(?:\?term=(?=\d{5,9}(?![\d+])))?"
    r"|/(?:abstract|article)/med/"
)
# After the bare name of a database, a short number is a year or a count of hits.
PMID_PREFIX = r"\b(?:PMID|PubMed\ ?ID|PubMed(?=\W{0,4}\d{5}))[\s:=\#_-]{0,4}"
PMCID_PREFIX = r"(?<![a-z])PMC(?:[ :](?!(?:19|20)\d\d\b))?"
TOKEN = re.compile(
    rf"""(?P<url>https?://[^\s,;|]{{0,200}}?|(?:www\.|dx\.)?doi\.org/|(?:www|pubmed|pmc|europepmc)\.[\w./]{{0,60}}?)?
    (?:(?<![\d.])(?P<doi>{DOI})
      |(?:{PMCID_PREFIX}|/pmc/articles/(?=\d))(?P<pmcid>\d{{1,9}})(?:\.\d+)?(?!\d)
      |(?:{PUBMED_PAGE}|{PMID_PREFIX})(?P<pmid>\d{{1,9}})(?:\.0+)?(?!\d)
    )(?(url)[^\s,;|]*)
    |(?<![^\s,;|"'(\[])(?P<number>\d{{1,9}})(?:\.0+)?(?=\.?(?:[\s,;|"')\]]|\[(?:uid|pmid)\]|$))""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
LIST_NUMBER = re.compile(r"^\s*(?:(?:\d{1,5}[.):]|[\[(]\d{1,4}[\])])\s+(?=\S)|[•·*–-]\s*)")
CITATION = re.compile(r"\b\d{1,3}(?:\(\d+\))?[:,] ?\d{7}\b")  # a volume and an article
# The numbers in a letter's signature are for telephones and the post.
SIGNATURE = re.compile(
    r"\b(?:tel|telephone|phone|fax|mobile)\b[.:]? *[+(\d]|\+\d{1,3}[ (-]+\d"
    r"|\b(?:street|road|avenue|universit[yäé]\w*|institute?|department)\b.*, \D+ \d{7}\b",
    re.IGNORECASE,
)
# The words before or after a number may say that it is something else's.
NAMES_A_NUMBER = re.compile(
    r"\b(?:(?:grant|award|contract|invoice|ticket|catalog(?:ue)?|lot|stock|position|gene ?id|isbn)s?"
    r"|(?:project|order|cat\.?)(?= ?(?:n[or]|number|id|#)))(?: (?:n[or]s?\.?|numbers?|ids?))?[:#\s]*$",
    re.IGNORECASE,
)
UNIT = re.compile(r" (?:bp|nt|bases|reads|cells|variants|SNPs|patients|participants|people|USD|EUR|euros|dollars)\b")
NAME_WITHIN = 30  # characters before the number
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069]")  # copied with text from pages and chats
DASH = re.compile("[‐–−]")  # which typesetters put for a DOI's hyphens
FILLER = re.compile(r"\b(?:pmids?|pmcids?|dois?|uid|and|or)\b", re.IGNORECASE)
PAGE_OF_ARTICLE = re.compile(r"(?:/(?:full|abstract|e?pdf|meta|html)|\.(?:pdf|full|abstract|full-text)|\+html)+/?$")
PREPRINT_VERSION = re.compile(r"^(10\.(?:1101|64898)/[\d.]+)v\d+$")
GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3})+")
GROUPED_PMID = re.compile(r"\d{1,2}([,.'’ ])\d{3}\1\d{3}")  # alone on its line, it is no list of three
SCIENTIFIC = re.compile(r"(\d)[.,](\d+)E\+?0?(\d)", re.IGNORECASE)


class Identifier(NamedTuple):
    kind: Kind
    value: str  # "123", "PMC123", or a DOI in lower case


def find_identifiers(text: str) -> list[Identifier]:
    """Each distinct identifier in the text, in order."""
    return list(dict.fromkeys(found for line in text.splitlines() for found in read_line(line)[0]))


def not_an_identifier(text: str) -> str:
    if SCIENTIFIC.fullmatch(text):
        return f"A spreadsheet has rounded this identifier to “{text}”. Format the column as text and save it again."
    if text.rstrip(".").isdecimal() and 0 < int(text.rstrip(".")[:20]) < 10**MIN_PMID_DIGITS_AMONG_WORDS:
        return f"“{text[:80]}” looks like a year or a page. If it is a PMID, write “PMID:” before it."
    return f"“{text[:80]}” is not a PMID, PMCID or DOI."


def named_identifiers(text: str) -> Iterator[Identifier]:
    """The identifiers that say what they are, which a bare number does not."""
    matches = TOKEN.finditer(tidy(unquote(text)))
    return (found for match in matches if not match["number"] and (found := _identifier(match)))


def identifier_in(cell: str, bare_number: Kind | None = "pmid") -> Identifier | None:
    """The identifier in one cell or field. `bare_number` says what a number without a prefix is."""
    cell = _as_typed(cell)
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


def _as_typed(text: str) -> str:
    return text if text.isascii() else INVISIBLE.sub("", normalize("NFKC", text))


def _whole_number(cell: str) -> str:
    if GROUPED_DIGITS.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    elif (written := SCIENTIFIC.fullmatch(cell)) and len(written[2]) == int(written[3]):  # no digit was rounded off
        cell = written[1] + written[2]
    found = re.fullmatch(r"0*([1-9]\d{0,8})(?:[.,]0{1,2})?", cell, re.ASCII)
    return found[1] if found else ""


def read_line(
    line: str, bare_number: Kind = "pmid", doubtful: re.Pattern[str] | None = None
) -> tuple[list[Identifier], str]:
    """The line's identifiers, and what is left of it. A bare number that matches `doubtful` is left."""
    line = LIST_NUMBER.sub("", tidy(_as_typed(unquote(line))))
    if GROUPED_PMID.fullmatch(line):
        line = _whole_number(line)
    words = FILLER.sub("", TOKEN.sub(" ", line))
    has_words = any(character.isalnum() for character in words)
    # In a citation, seven digits are an article's number.
    shortest = MIN_PMID_DIGITS_AMONG_WORDS + bool(CITATION.search(line)) if has_words else 1
    is_signature = has_words and SIGNATURE.search(line)
    identifiers = []

    def take(match: re.Match[str]) -> str:
        number = match["number"]
        is_doubtful = number and (is_signature or len(number) < shortest or (doubtful and doubtful.fullmatch(number)))
        if is_doubtful or (number and has_words and _counts_something_else(match)) or not (found := _identifier(match)):
            return match[0]
        identifiers.append(Identifier("pmcid", f"PMC{found.value}") if number and bare_number == "pmcid" else found)
        return " "

    rest = TOKEN.sub(take, line)
    if not any(character.isalnum() for character in FILLER.sub("", rest)):
        return identifiers, ""
    return identifiers, tidy(rest).strip(" ,;|")


def _counts_something_else(match: re.Match[str]) -> bool:
    line, (start, end) = match.string, match.span()
    is_named = NAMES_A_NUMBER.search(line, max(start - NAME_WITHIN, 0), start)
    has_unit = start > 0 and UNIT.match(line, end)  # a line that opens with a PMID may go on with any word
    return bool(is_named or has_unit) or int(match["number"]) > HIGHEST_PMID_AMONG_WORDS


def _identifier(match: re.Match[str]) -> Identifier | None:
    if match["doi"]:
        doi = _trimmed_doi(DASH.sub("-", match["doi"][: MAX_DOI_LENGTH + 1].lower()), from_url=bool(match["url"]))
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
    while doi[-1] in ".:'/*" or (doi[-1] in opening and doi.count(doi[-1]) > doi.count(opening[doi[-1]])):
        doi = doi[:-1]
    return PREPRINT_VERSION.sub(r"\1", doi)
