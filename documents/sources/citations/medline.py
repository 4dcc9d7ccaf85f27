"""MEDLINE (.nbib), which PubMed writes, and ERIC and Ovid too, without a PMID."""

import re
from collections.abc import Iterator

from documents.sources.citations.tagged import entries
from documents.sources.fields import record_from
from documents.sources.flags import flags_for
from documents.sources.records import Record, terms_in

START = re.compile(r"^(?:PMID[-–] ?\d+\s+[A-Z]{2,4} *[-–] |(?:OWN |TI  )- )", re.MULTILINE)
TAG = re.compile(r"^(?=[A-Z ]{4}[-–])([A-Z]{2,4}) *[-–](?=\s|$)", re.MULTILINE)


def read(text: str) -> Iterator[Record]:
    for place, entry in entries(text, TAG, once=("PMID", "OWN", "TI")):
        fields = {
            "pmid": entry.first("PMID"),
            "pmcid": entry.first("PMC"),
            "doi": next((value for value in entry["AID"] + entry["LID"] if "[doi]" in value or "doi.org" in value), ""),
            "links": entry.joined("DO", "DOI"),
            "title": entry.first("TI", "TT", "BTI"),
            "abstract": entry.first("AB", "OAB"),
            "authors": entry.joined("AU", "CN", by="; ") or entry.joined("FAU", by="; "),
            "journal": entry.first("JT", "TA", "BTI"),
            "year": entry.first("DP", "YR"),
        }
        record = record_from(fields, place)
        record.mesh = terms_in(heading.partition("/")[0].lstrip("*") for heading in entry["MH"])
        record.keywords, record.publication_types = terms_in(entry["OT"]), terms_in(entry["PT"])
        record.flags = flags_for([*entry["PT"], *entry])
        yield record
