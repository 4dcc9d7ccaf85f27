"""Exported papers in each format, such that they can be imported again."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any

from classification.spreadsheets import safe_cell
from curation.listing.subjects import SEPARATOR
from documents.sources.authors import names_in, surname_first
from documents.sources.history import HISTORY_FIELDS, own_note
from documents.sources.labels import asreview_note
from documents.subjects import SUBJECTS
from jobs.chunks import chunks

COLUMNS = (
    *("rank", "score", "decision", "pmid", "pmcid", "doi", "title", "figures"),
    *("authors", "journal", "year", "tags", "problem", "abstract"),
    *("decided_by", "decided_at", "notes", "stage", "assignee", "accession", "retracted", "starred"),
    *("included", "disputed", "reason", "priority"),
    *SUBJECTS,
)
MAX_XLSX_CHARACTERS = 32_767  # in one cell
CUT = " … [Cut here: a cell holds no more. The CSV export has the whole text.]"
RIS_TAGS = {"TI": "title", "JO": "journal", "PY": "year", "AB": "abstract", "DO": "doi", "C2": "pmcid"}
Record = dict[str, Any]


def as_csv(records: Iterable[Record], columns: Iterable[str] = COLUMNS) -> Iterator[bytes]:
    def encoded(lines: Iterable[Iterable[Any]]) -> bytes:
        text = io.StringIO()
        csv.writer(text).writerows(lines)
        return text.getvalue().encode()

    yield encoded([columns])
    for some in chunks(records):
        yield encoded([safe_cell(record[column]) for column in columns] for record in some)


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
                    sheet.write(record["rank"], number, _fitted(record[column]))
        file.seek(0)
        yield from iter(lambda: file.read(2**16), b"")


def _fitted(value: Any) -> Any:
    if not isinstance(value, str) or len(units := value.encode("utf-16-le")) <= 2 * MAX_XLSX_CHARACTERS:
        return value
    return units[: 2 * (MAX_XLSX_CHARACTERS - len(CUT))].decode("utf-16-le", "ignore") + CUT  # Excel counts in UTF-16


def as_ris(records: Iterable[Record]) -> Iterator[bytes]:
    """Decisions are also in notes, since Zotero drops the label and ASReview reads only its own note."""
    for record in records:
        noted = (name for name in ("decision", "retracted", "starred", *HISTORY_FIELDS) if record.get(name))
        fields = [
            ("TY", "JOUR"),
            *(("AU", surname_first(author)) for author in names_in(record["authors"])),
            *((tag, record[name]) for tag, name in RIS_TAGS.items()),
            *([("AN", record["pmid"]), ("DB", "PubMed")] if record["pmid"] else []),
            ("UR", record["pmid"] and f"https://pubmed.ncbi.nlm.nih.gov/{record['pmid']}/"),
            *(("KW", tag) for tag in record["tags"].split(";")),
            *(("KW", name) for name in _keywords(record)),
            ("LB", record["decision"]),
            ("N1", asreview_note(record["decision"])),
            *(("N1", own_note(name, record[name])) for name in noted),
        ]
        lines = [f"{tag}  - {' '.join(str(value).split())}" for tag, value in fields if value]
        yield "\r\n".join([*lines, "ER  - ", "", ""]).encode()


def _keywords(record: Record) -> Iterable[str]:
    subjects = [name for column in SUBJECTS for name in record[column].split(SEPARATOR)]
    return dict.fromkeys([*subjects, record["retracted"] and "Retracted Publication"])


def as_json_lines(records: Iterable[Record]) -> Iterator[bytes]:
    for record in records:
        for_sets = {"captions": record["captions"].splitlines(), "label": record["included"]}
        lists = {column: list(filter(None, record[column].split(SEPARATOR))) for column in SUBJECTS}
        yield json.dumps(record | for_sets | lists).encode() + b"\n"


def as_pmids(records: Iterable[Record]) -> Iterator[bytes]:
    """One line a paper, so that none drops out of the count for want of a PMID."""
    for record in records:
        yield f"{record['pmid'] or record['pmcid'] or record['doi'] or '(no identifier)'}\n".encode()
