"""RIS, as each database bends it, and RefWorks' tagged format, which shares its tags."""

import re
from collections.abc import Iterator

from documents.sources.citations.accessions import accession_fields, second_custom_field
from documents.sources.citations.tagged import Entry, entries, verdict_in
from documents.sources.fields import record_from
from documents.sources.records import Record

START = re.compile(r"^[ \t]*(?:TY|ER) {1,2}[-–](?=\s|$)|^TY {1,2}-", re.MULTILINE)
TAG = re.compile(r"(?:^|^[ \t]+(?=\w\w  -))([A-Z][A-Z0-9])(?:(?<=ER)$| {1,2}[-–](?=\s|$))", re.MULTILINE)
REFWORKS_START = re.compile(r"^RT [A-Z][a-z]+[A-Za-z ,/]*\s+[A-Z][A-Z0-9] ", re.MULTILINE)
REFWORKS_TAG = re.compile(r"^([A-Z][A-Z0-9])(?: |$)", re.MULTILINE)


def read(text: str) -> Iterator[Record]:
    return (record_from(_fields(entry), place) for place, entry in entries(text, TAG, once=("TY",)))


def read_refworks(text: str) -> Iterator[Record]:
    for place, entry in entries(text, REFWORKS_TAG, once=("RT",)):
        own = {
            "year": entry.first("YR", "FD"),
            "remarks": entry.joined("NO", by="\n"),
            "links": entry.joined("UL", "LK"),
        }
        yield record_from(_fields(entry) | own, place)


def _fields(entry: Entry) -> dict[str, str]:
    database, source = entry.joined("DB", "DP"), entry.joined("DB", "DP", "UR")
    custom = second_custom_field(entry.first("C2"), source)
    is_from_ovid_medline = "ovid medline" in database.lower()
    number = entry.first("AN", "ID") if is_from_ovid_medline else entry.first("AN")
    fields = {
        **accession_fields(number, database, is_from_pubmed=custom.startswith("PMC")),
        "identifier": custom,
        "doi": entry.first("DO", "DI"),
        # EBSCO has the DOI in L3 or M3, and Cochrane "PUBMED 123" in C3.
        "links": entry.joined("UR", "L2", "L3", "M3", "C3", "AN"),
        "title": entry.first("TI", "T1", "CT", "BT"),
        "abstract": entry.abstract("AB", "N2"),
        "authors": "; ".join(entry.lines("AU", "A1")),
        "journal": entry.first("JF", "T2", "JO", "JA", "J2"),
        "year": entry.first("PY", "Y1", "DA"),
        "label": verdict_in(entry.first("LB")),
        "remarks": entry.joined("N1", "RN", by="\n"),
    }
    if "embase" in source.lower() and entry.first("C5").isdecimal():
        fields["pmid"] = entry.first("C5")
    if pmid := entry.first("PM").partition(" ")[0]:  # Ovid adds a link
        fields["pmid"] = pmid
    return fields
