"""Tell a user's file by its content, whatever its name, and read it."""

import io
import re
import zipfile
from collections.abc import Iterable
from enum import Enum, auto
from typing import IO

from lxml import etree

from documents.sources import other_formats
from documents.sources.archives import DAMAGE
from documents.sources.articles import is_jats, is_pdf
from documents.sources.citations import bibtex, csl, endnote, medline, pubmed_text, ris, web_of_science
from documents.sources.content import decoded, gunzipped, xml_tree
from documents.sources.identifiers import MIN_PMID_DIGITS_AMONG_WORDS
from documents.sources.lists import is_prose, read_identifier_list
from documents.sources.pubmed_xml import read_pubmed_xml
from documents.sources.records import Record, UnreadableFile
from documents.sources.sheets.finding import table_in_rows, table_in_text
from documents.sources.sheets.grids import MAX_ROWS, Row, workbook_sheets
from documents.sources.sheets.tables import Table

HEAD_CHARACTERS = 8192  # some databases put their search and terms of use before the first record
MAX_LIST_CHARACTERS = 10_000_000
CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around what is pasted from a chat or a wiki
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}  # Office's and OpenDocument's files are zips too
# In this order: RIS has the tags by which MEDLINE is known.
CITATION_FORMATS = (
    (ris.START, ris.read),
    (medline.START, medline.read),
    (web_of_science.START, web_of_science.read),
    (ris.REFWORKS_START, ris.read_refworks),
    (endnote.START, endnote.read_tagged),
    (bibtex.START, bibtex.read),
)
NO_PAPERS = (
    "No papers were found. A table needs a column of PMIDs, PMCIDs, DOIs or titles; other files must be PDF, JATS, "
    "a list of identifiers, or an export in MEDLINE, RIS, EndNote, BibTeX, CSL-JSON or Web of Science format."
)


class FileKind(Enum):
    PDF = auto()
    JATS = auto()
    RECORDS = auto()


def is_archive(file: IO[bytes]) -> bool:
    """Whether it is a zip of files, which a workbook is not. Leaves the file at its start."""
    try:
        return file.read(4) in ZIP_SIGNATURES and DOCUMENT_PARTS.isdisjoint(zipfile.ZipFile(file).namelist())
    except DAMAGE:
        return True  # unpacking it will say what is wrong
    finally:
        file.seek(0)


def kind_of(data: bytes) -> FileKind:
    if is_pdf(data) and not other_formats.refusal_of_binary(data):  # a tar of PDFs has their signature too
        return FileKind.PDF
    return FileKind.JATS if is_jats(data) else FileKind.RECORDS


def read_contents(data: bytes) -> list[Record | Table]:
    """What a citation file, label sheet, set or list of identifiers holds. Raises UnreadableFile.

    Tables are left for `reading.read`, since the user may first have to say what their labels mean.
    """
    data = gunzipped(data)
    if not data.strip():
        raise UnreadableFile("The file is empty.")
    if refusal := other_formats.refusal_of_binary(data):
        raise refusal
    return _read_workbook(data) if data.startswith(ZIP_SIGNATURES) else [*_read_text(decoded(data))]


def _read_text(text: str) -> Iterable[Record | Table]:
    text = CODE_FENCE.sub("", text)
    head = text[:HEAD_CHARACTERS].lstrip()
    if head.count("\0", 0, 1000) > 1:
        raise UnreadableFile("This is not a PDF, zip or XLSX file, nor text in UTF-8, UTF-16 or Windows-1252.")
    if re.match(r"<(?:[?!]|[A-Za-z][\w:.-]*[\s>](?!//))", head):
        other_formats.refuse_text(head)
        return _read_xml(text)
    if read := next((read for start, read in CITATION_FORMATS if start.search(_plainly_spaced(head))), None):
        return read(_plainly_spaced(text))
    if "PMID:" in text and pubmed_text.holds_abstracts(spaced := _plainly_spaced(text)):
        return pubmed_text.read_abstracts(spaced)
    if text.count("\n") > MAX_ROWS and not head.startswith("["):
        raise UnreadableFile(f"The file has more than {MAX_ROWS:,} lines. Split it into smaller files.")
    if csl.START.match(head):
        return csl.read_json(text)
    other_formats.refuse_text(head)
    return _read_table_or_list(text)


def _plainly_spaced(text: str) -> str:
    """Undoes what mail and word processors do to spaces."""
    return "\n".join(map(str.rstrip, text.replace("\xa0", " ").split("\n")))


def _read_table_or_list(text: str) -> Iterable[Record | Table]:
    table = table_in_text(text)
    if table and table.names_its_papers:
        return [table]
    if len(text) > MAX_LIST_CHARACTERS and not table:
        raise UnreadableFile(f"This is no table, and too long for a list of identifiers. {NO_PAPERS}")
    other_formats.refuse_unknown_export(text)
    listed = pubmed_text.summaries_as_pmids(text := _plainly_spaced(text))
    if table and listed == text:
        return [table]
    if is_prose(listed):
        raise other_formats.refusal("running text rather than a list of papers", other_formats.PASTE)
    return read_identifier_list(listed)


def _read_xml(text: str) -> Iterable[Record]:
    try:
        root = xml_tree(re.sub(r"\A\s*<\?xml[^>]*>", "", text).encode())  # the declared encoding no longer holds
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(f"The file is not well-formed XML: {error.msg}. Export it again.") from error
    if root.tag in ("PubmedArticleSet", "PubmedArticle", "PubmedBookArticle"):
        return read_pubmed_xml(root)
    if root.tag in ("xml", "records") and root.find(".//record/titles") is not None:
        return endnote.read_xml(root)
    raise other_formats.refusal_of_xml(etree.QName(root).localname)


def _read_workbook(data: bytes) -> list[Record | Table]:
    if zipfile.is_zipfile(io.BytesIO(data)):
        other_formats.refuse_office(zipfile.ZipFile(io.BytesIO(data)).namelist())
    visible, hidden = workbook_sheets(data)
    filled = {name: rows for name, rows in visible.items() if rows}
    contents: list[Record | Table] = []
    for name, rows in filled.items():
        if table := table_in_rows(rows, name if len(filled) > 1 else ""):
            contents.append(table)
        elif (listed := _listed(rows)) and (len(filled) == 1 or not _are_notes(listed)):
            contents += listed
    if hidden and (first := next((part for part in contents if isinstance(part, Table)), None)):
        first.remarks.append(f"Hidden sheets were not read: “{'”, “'.join(hidden)}”.")
    return contents


def _are_notes(listed: list[Record]) -> bool:
    """A sheet of remarks and totals has no numbers long enough to be PMIDs."""
    return all(len(record.identifier) < MIN_PMID_DIGITS_AMONG_WORDS for record in listed)


def _listed(rows: list[Row]) -> list[Record]:
    cells = dict(rows)
    lines = ("\t".join(cells.get(number, ())) for number in range(1, max(cells, default=0) + 1))
    return list(read_identifier_list("\n".join(lines)))
