"""Tell a user's file by its content, whatever its name, and read it."""

import re
import zipfile
from collections.abc import Sequence
from enum import Enum, auto
from itertools import chain
from typing import IO

from lxml import etree

from documents.sources import citations
from documents.sources.archives import DAMAGE
from documents.sources.content import decoded, gunzipped, xml_tree
from documents.sources.grids import Row, workbook_sheets
from documents.sources.identifiers import MIN_PMID_DIGITS_AMONG_WORDS, read_identifier_list
from documents.sources.pubmed_xml import read_pubmed_xml
from documents.sources.records import Record, UnreadableFile
from documents.sources.sets import read_set_text
from documents.sources.tables import Table, table_in_rows, table_in_text

# A PDF's signature may follow up to 1,024 other bytes; a JATS root follows its declarations.
HEAD_BYTES = 4096
JATS_ROOT = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*(?:<[?!][^<]*)*<(?:article|pmc-articleset)[\s>]")
# Several times the largest topics, of some 60,000 papers.
MAX_LINES = 500_000
MAX_LIST_CHARACTERS = 10_000_000
SET_START = re.compile(r'\{|\[\s*\{|.*\n\s*\{"')  # its first line may be the bad one
BIBTEX_ENTRY = re.compile(r"^@[A-Za-z]+\{", re.MULTILINE)
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
NO_PAPERS = (
    "No papers were found. A table needs a column of PMIDs, PMCIDs, DOIs or titles; "
    "other files must be PDF, JATS, MEDLINE, RIS, EndNote XML or JSON Lines."
)


class FileKind(Enum):
    PDF = auto()
    JATS = auto()
    RECORDS = auto()


def is_archive(file: IO[bytes]) -> bool:
    """Whether it is a zip of files, which a workbook is not. Leaves the file at its start."""
    try:
        return file.read(4) in ZIP_SIGNATURES and "[Content_Types].xml" not in zipfile.ZipFile(file).namelist()
    except DAMAGE:
        return True  # unpacking it will say what is wrong
    finally:
        file.seek(0)


def kind_of(data: bytes) -> FileKind:
    if b"%PDF-" in data[:HEAD_BYTES]:
        return FileKind.PDF
    return FileKind.JATS if JATS_ROOT.match(data[:HEAD_BYTES]) else FileKind.RECORDS


def records_in(contents: Sequence[Record | Table], label_column: str = "") -> list[Record]:
    parts = (part.records(label_column) if isinstance(part, Table) else [part] for part in contents)
    records = list(chain.from_iterable(parts))
    if not any(record.identifier or record.has_content for record in records):
        raise UnreadableFile(records[0].problem if len(records) == 1 and records[0].problem else NO_PAPERS)
    return records


def read_contents(data: bytes) -> list[Record | Table]:
    """What a citation file, label sheet, set or list of identifiers holds. Raises UnreadableFile.

    Tables are left for `records_in`, since the user may first have to say which column is the label.
    """
    data = gunzipped(data)
    if not data.strip():
        raise UnreadableFile("The file is empty.")
    if data.startswith(OLD_OFFICE_SIGNATURE):
        raise UnreadableFile("This is an old or password-protected Office file. Save it as XLSX or CSV.")
    if data.startswith(ZIP_SIGNATURES):
        return _read_workbook(data)
    return _read_text(decoded(data))


def _read_text(text: str) -> list[Record | Table]:
    head = text[:HEAD_BYTES].lstrip()
    if head.count("\0", 0, 1000) > 1:
        raise UnreadableFile("This is not a PDF, zip or XLSX file, nor text in UTF-8, UTF-16 or Windows-1252.")
    if head.startswith("<"):
        return [*_read_xml(text)]
    if citations.MEDLINE_START.search(head):
        return [*citations.read_medline(text)]
    if citations.RIS_START.search(head):
        return [*citations.read_ris(text)]
    if BIBTEX_ENTRY.search(head):
        raise UnreadableFile("BibTeX is not read. Export the references as RIS.")
    if text.count("\n") > MAX_LINES:
        raise UnreadableFile(f"The file has more than {MAX_LINES:,} lines. Split it into smaller files.")
    if SET_START.match(head):
        return [*read_set_text(text)]
    if table := table_in_text(text):
        return [table]
    if len(text) > MAX_LIST_CHARACTERS:
        raise UnreadableFile(f"This is no table, and too long for a list of identifiers. {NO_PAPERS}")
    return [*read_identifier_list(text)]


def _read_xml(text: str) -> list[Record]:
    try:
        root = xml_tree(re.sub(r"\A\s*<\?xml[^>]*>", "", text).encode())  # the declared encoding no longer holds
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(f"The file is not well-formed XML: {error.msg}. Export it again.") from error
    return list(read_pubmed_xml(root) if root.tag == "PubmedArticleSet" else citations.read_endnote(root))


def _read_workbook(data: bytes) -> list[Record | Table]:
    sheets = workbook_sheets(data)
    filled = {name: rows for name, rows in sheets.items() if rows}
    contents: list[Record | Table] = []
    for name, rows in filled.items():
        if table := table_in_rows(rows, name if len(filled) > 1 else ""):
            contents.append(table)
        elif (listed := _listed(rows)) and (len(filled) == 1 or not _are_notes(listed)):
            contents += listed
    return contents


def _are_notes(listed: list[Record]) -> bool:
    """A sheet of remarks and totals has no numbers long enough to be PMIDs."""
    return all(len(record.identifier) < MIN_PMID_DIGITS_AMONG_WORDS for record in listed)


def _listed(rows: list[Row]) -> list[Record]:
    cells = dict(rows)
    lines = ("\t".join(cells.get(number, ())) for number in range(1, max(cells, default=0) + 1))
    return list(read_identifier_list("\n".join(lines)))
