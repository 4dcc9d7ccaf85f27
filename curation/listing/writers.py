"""Exported papers in each format, such that they can be imported again."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from classification.models import Verdict
from classification.spreadsheets import safe_cell
from jobs.chunks import chunks

COLUMNS = (
    *("rank", "score", "decision", "pmid", "pmcid", "doi", "title", "figures"),
    *("authors", "journal", "year", "tags", "problem", "abstract"),
)
LABELS: dict[str, int] = {Verdict.RELEVANT: 1, Verdict.IRRELEVANT: 0}
Record = dict[str, Any]


def as_csv(records: Iterable[Record]) -> Iterator[bytes]:
    def encoded(lines: Iterable[Iterable[Any]]) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows(lines)
        return text.getvalue().encode()

    yield encoded([COLUMNS])
    for some in chunks(records):
        yield encoded([safe_cell(record[column]) for column in COLUMNS] for record in some)


def as_xlsx(records: Iterable[Record]) -> Iterator[bytes]:
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with TemporaryFile() as file:
        with Workbook(file, options) as book:
            sheet = book.add_worksheet("Papers")
            sheet.freeze_panes(1, 0)
            sheet.set_column(COLUMNS.index("title"), COLUMNS.index("title"), 80)
            # `write` takes "{=...}" for a formula whatever the options say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else 0)
            sheet.write_row(0, 0, COLUMNS, book.add_format({"bold": True}))
            for record in records:
                for number, column in enumerate(COLUMNS):
                    sheet.write(record["rank"], number, record[column])
        file.seek(0)
        yield from iter(lambda: file.read(2**16), b"")


def as_ris(records: Iterable[Record]) -> Iterator[bytes]:
    tags = {
        "TI": "title",
        "JO": "journal",
        "PY": "year",
        "AB": "abstract",
        "DO": "doi",
        "C2": "pmcid",
        "LB": "decision",
    }
    for record in records:
        fields = [
            ("TY", "JOUR"),
            *(("AU", author) for author in record["authors"].split(";")),
            *((tag, record[name]) for tag, name in tags.items()),
            *([("AN", record["pmid"]), ("DB", "PubMed")] if record["pmid"] else []),
            *(("KW", tag) for tag in record["tags"].split(";")),
        ]
        lines = [f"{tag}  - {' '.join(str(value).split())}" for tag, value in fields if value]
        yield "\r\n".join([*lines, "ER  - ", "", ""]).encode()


def as_json_lines(records: Iterable[Record]) -> Iterator[bytes]:
    for record in records:
        for_sets = {"captions": record["captions"].splitlines(), "label": LABELS.get(record["decision"])}
        yield json.dumps(record | for_sets).encode() + b"\n"


def as_pmids(records: Iterable[Record]) -> Iterator[bytes]:
    """One line a paper, so that none drops out of the count for want of a PMID."""
    for record in records:
        yield f"{record['pmid'] or record['pmcid'] or record['doi'] or '(no identifier)'}\n".encode()
