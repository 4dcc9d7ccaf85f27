"""The files that PubMed and reference managers write: MEDLINE, RIS and EndNote XML."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from documents.sources.content import text_at
from documents.sources.fields import record_from
from documents.sources.flags import flags_for
from documents.sources.labels import decision_for
from documents.sources.records import Record, terms_in

MEDLINE_START = re.compile(r"^PMID- ?\d+\s+[A-Z]{2,4} *- ", re.MULTILINE)
RIS_START = re.compile(r"^TY {1,2}-", re.MULTILINE)
MEDLINE_TAG = re.compile(r"^(?=[A-Z \xa0]{4}[-–])([A-Z]{2,4})[ \xa0]*[-–](?=\s|$)", re.MULTILINE)
RIS_TAG = re.compile(r"^([A-Z][A-Z0-9])[ \xa0]{1,2}[-–](?=\s|$)", re.MULTILINE)


class Entry(defaultdict[str, list[str]]):
    """The values of each tag in one record."""

    def first(self, *tags: str) -> str:
        return next((value for tag in tags for value in self.get(tag, ()) if value.strip()), "")

    def joined(self, *tags: str, by: str = " ") -> str:
        return by.join(value for tag in tags for value in self.get(tag, ()))


def read_medline(text: str) -> Iterator[Record]:
    for place, entry in _entries(text, MEDLINE_TAG, first_tag="PMID"):
        fields = {
            "pmid": entry.first("PMID"),
            "pmcid": entry.first("PMC"),
            "doi": next((value for value in entry["AID"] + entry["LID"] if value.endswith("[doi]")), ""),
            "title": entry.first("TI", "TT", "BTI"),
            "abstract": entry.first("AB", "OAB"),
            "authors": entry.joined("AU", "CN", by="; "),
            "journal": entry.first("JT", "TA", "BTI"),
            "year": entry.first("DP"),
        }
        record = record_from(fields, place)
        record.mesh = terms_in(heading.partition("/")[0].lstrip("*") for heading in entry["MH"])
        record.keywords, record.publication_types = terms_in(entry["OT"]), terms_in(entry["PT"])
        record.flags = flags_for([*entry["PT"], *entry])
        yield record


def read_ris(text: str) -> Iterator[Record]:
    for place, entry in _entries(text, RIS_TAG, first_tag="TY"):
        database = entry.joined("DB", "DP")
        is_from_embase = "embase" in entry.joined("DB", "UR").lower()
        fields = {
            "pmid": entry.first("C5") if is_from_embase else _own_pmid(entry.first("AN"), database),
            "identifier": entry.first("C2"),  # EndNote's PMCID, Scopus's PMID
            "doi": entry.first("DO"),
            "links": entry.joined("UR", "L2", "AN"),
            "title": entry.first("TI", "T1", "CT", "BT"),
            "abstract": entry.joined("AB") or entry.joined("N2"),
            "authors": entry.joined("AU", "A1", by="; "),
            "journal": entry.first("JF", "T2", "JO", "JA", "J2"),
            "year": entry.first("PY", "Y1", "DA"),
            "label": _verdict(entry.first("LB")),
            "notes": entry.joined("N1"),
        }
        yield record_from(fields, place)


def read_endnote(root: etree._Element) -> Iterator[Record]:
    for number, entry in enumerate(root.iterfind("records/record"), 1):
        database = text_at(entry, "remote-database-name", "remote-database-provider")
        fields = {
            "pmid": _own_pmid(text_at(entry, "accession-num"), database),
            "identifier": text_at(entry, "custom2"),
            "doi": text_at(entry, "electronic-resource-num"),
            "links": " ".join(text_at(url, ".") for url in entry.iterfind("urls/*/url")),
            "title": text_at(entry, "titles/title"),
            "abstract": text_at(entry, "abstract"),
            "authors": "; ".join(text_at(author, ".") for author in entry.iterfind("contributors/authors/author")),
            "journal": text_at(entry, "periodical/full-title", "titles/secondary-title"),
            "year": text_at(entry, "dates/year", "dates/pub-dates/date"),
            "label": _verdict(text_at(entry, "label")),
        }
        yield record_from(fields, f"record {number}")


def _own_pmid(accession_number: str, database: str) -> str:
    """Other databases number their records too, and such a number would be some other paper's PMID."""
    return accession_number if not database or re.search("pubmed|medline|nlm", database, re.IGNORECASE) else ""


def _verdict(label: str) -> str:
    """Reference managers use the label for anything, such as a shelf number, so only words count."""
    return label if label.strip().isalpha() and len(label.strip()) > 1 and decision_for(label) else ""


def _entries(text: str, tag: re.Pattern[str], first_tag: str) -> Iterator[tuple[str, Entry]]:
    """A record runs from its first tag to the next record's, so that a missing end tag loses nothing."""
    _preamble, *parts = tag.split(text)
    number, entry = 0, Entry(list)
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        if name == first_tag:
            if number:
                yield f"record {number}", entry
            number, entry = number + 1, Entry(list)
        entry[name].append(value.strip())
    if number:
        yield f"record {number}", entry
