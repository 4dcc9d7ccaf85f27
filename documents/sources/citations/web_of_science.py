"""Web of Science's plain text (savedrecs.txt, .ciw), whose records also list the papers that they cite."""

import re
from collections.abc import Iterator

from documents.sources.citations.accessions import accession_fields
from documents.sources.citations.tagged import entries
from documents.sources.fields import record_from
from documents.sources.records import Record

START = re.compile(r"^PT [A-Z] *\s+[A-Z][A-Z0-9] ", re.MULTILINE)
TAG = re.compile(r"^(?!FN |VR |EF\b)([A-Z][A-Z0-9])(?: |$)", re.MULTILINE)


def read(text: str) -> Iterator[Record]:
    for place, entry in entries(text, TAG, once=("PT",)):
        fields = {
            "pmid": entry.first("PM"),
            **accession_fields(entry.first("UT"), "Web of Science"),
            "doi": entry.first("DI"),
            "title": entry.first("TI"),
            "abstract": entry.first("AB"),
            "authors": "; ".join(entry.lines("AU", "CA")),
            "journal": entry.first("SO"),
            "year": entry.first("PY", "EA"),
        }
        yield record_from(fields, place)
