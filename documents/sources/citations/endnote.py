"""EndNote's XML and its tagged format (.enw), which Mendeley, Zotero and Google Scholar also write."""

import re
from collections.abc import Iterator

from lxml import etree

from documents.sources.citations.accessions import accession_fields, second_custom_field
from documents.sources.citations.tagged import entries, verdict_in
from documents.sources.content import text_at
from documents.sources.fields import record_from
from documents.sources.markup import raise_superscripts
from documents.sources.records import Record

START = re.compile(r"^%[0T]\s\S.*\s+%\S\s", re.MULTILINE)
TAG = re.compile(r"^%(\S)(?=\s|$)", re.MULTILINE)
# Mendeley gives its PMID as the accession number and names no database. EndNote's number for this type is 17.
FROM_MENDELEY = ".//ref-type[@name='Journal Article'][.='0']"


def read_tagged(text: str) -> Iterator[Record]:
    for place, entry in entries(text, TAG, once=("0", "T")):
        database = entry.joined("~", "W")
        custom = second_custom_field(entry.first("2"), f"{database} {entry.joined('U')}")
        fields = {
            **accession_fields(entry.first("M"), database, is_from_pubmed=custom.startswith("PMC")),
            "identifier": custom,
            "doi": entry.first("R"),
            "links": entry.joined("U", "M"),
            "title": entry.first("T"),
            "abstract": entry.abstract("X"),
            "authors": "; ".join(entry.lines("A")),
            "journal": entry.first("J", "B"),
            "year": entry.first("D", "8"),
            "label": verdict_in(entry.first("F")),
            "remarks": entry.joined("Z", "<", by="\n"),
        }
        yield record_from(fields, place)


def read_xml(root: etree._Element) -> Iterator[Record]:
    raise_superscripts(root, ".//style[@face='superscript']")
    is_from_mendeley = root.find(FROM_MENDELEY) is not None
    for number, entry in enumerate(root.iter("record"), 1):
        database = f"{text_at(entry, 'remote-database-name')} {text_at(entry, 'remote-database-provider')}".strip()
        links = " ".join(text_at(url, ".") for url in entry.iterfind("urls/*/url"))
        accession = text_at(entry, "accession-num")
        custom = second_custom_field(text_at(entry, "custom2"), f"{database} {links}")
        fields = {
            **accession_fields(accession, database, is_from_pubmed=is_from_mendeley or custom.startswith("PMC")),
            "identifier": custom,
            "doi": text_at(entry, "electronic-resource-num"),
            "links": f"{links} {accession} {text_at(entry, 'custom3')}",
            "title": text_at(entry, "titles/title"),
            "abstract": text_at(entry, "abstract"),
            "authors": "; ".join(text_at(author, ".") for author in entry.iterfind("contributors/authors/author")),
            "journal": text_at(entry, "periodical/full-title", "titles/secondary-title"),
            "year": text_at(entry, "dates/year", "dates/pub-dates/date"),
            "label": verdict_in(text_at(entry, "label")),
            "remarks": "\n".join(entry.xpath("notes//text() | research-notes//text()")).replace("\r", "\n"),
        }
        yield record_from(fields, f"record {number}")
