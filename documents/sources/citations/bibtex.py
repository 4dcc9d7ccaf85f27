"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

import bibtexparser
from bibtexparser.model import Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from documents.sources.fields import record_from
from documents.sources.records import Record, tidy

START = re.compile(
    r"^[ \t]*@[A-Za-z]+\s*[{(][^=\n]*(?:,|\n)\s*[\w -]+=|^@(?i:string|preamble|comment)\s*\{", re.MULTILINE
)
# Databases leave these unescaped, and LaTeX would drop the rest of an abstract after "50%".
BARE_SIGN = re.compile(r"(?<!\\)[%&#]")
SUPERSCRIPT = re.compile(r"(?:\^|\\textsuperscript)\{([^{}\\]*)\}")
# Keys such as "PMID:123", from Europe PMC, and "pmid123".
PMID_KEY = re.compile(r"pmid[:_]?\d+", re.IGNORECASE)

for library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(library).setLevel(logging.ERROR)  # a broken entry is told in its own row


def read(text: str) -> Iterator[Record]:
    for block in bibtexparser.parse_string(text).blocks:
        place = f"line {(block.start_line or 0) + 1}"
        # An entry that repeats a key or a field is still whole, but its values have kept their quotes.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if isinstance(entry, Entry):
            yield record_from(_fields(entry, quotes="" if entry is block else '"'), place)
        elif entry is None:
            start = tidy(block.raw or "")[:80]
            yield Record(place=place, problem=f"This BibTeX entry lacks its key, or a brace or comma: “{start}”.")


def _fields(entry: Entry, quotes: str) -> dict[str, str]:
    values = {field.key.lower(): str(field.value).strip(quotes) for field in reversed(entry.fields)}

    def first(*names: str) -> str:
        return next(filter(None, map(values.get, names)), "")

    def verbatim(*names: str) -> str:
        return re.sub(r"[{}]|\\(?:url)?", "", re.sub(r"\\textunderscore ?", "_", first(*names)))

    is_in_pubmed = verbatim("eprinttype", "archiveprefix").lower() in ("pubmed", "pmid")
    eprint = verbatim("eprint") if is_in_pubmed else ""
    return {
        "pmid": verbatim("pmid", "pubmed_id", "pubmed-id", "pubmedid", "pubmed") or eprint,
        "pmcid": verbatim("pmcid", "pmc"),
        "doi": verbatim("doi"),
        "links": f"{verbatim('url')} {entry.key if PMID_KEY.fullmatch(entry.key) else ''}",
        "title": _text(first("title")),
        "abstract": _text(first("abstract", "abstractnote")),
        "authors": "; ".join(name for name in re.split(r"\s+and\s+", _text(first("author"))) if name != "others"),
        "journal": _text(first("journal", "journaltitle", "booktitle")),
        "year": first("year", "date"),
        "remarks": "\n".join(_text(values.get(name, "")) for name in ("note", "annote", "annotation")),
    }


def _text(latex: str) -> str:
    latex = SUPERSCRIPT.sub(lambda found: f"<sup>{found[1]}</sup>", latex)
    if "\\" not in latex and latex.count("$") < 2:  # most values, and decoding is slow
        return re.sub(r"[{}]", "", latex)
    if latex.count("$") % 2:  # a price
        latex = re.sub(r"(?<!\\)\$", r"\\$", latex)
    return LatexNodes2Text().latex_to_text(BARE_SIGN.sub(r"\\\g<0>", latex))
