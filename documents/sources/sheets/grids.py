"""The rows and cells of delimited text and of XLSX workbooks."""

import csv
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice

import openpyxl
from lxml import etree

from documents.sources.content import MAX_FILE_BYTES, TOO_LARGE
from documents.sources.records import UnreadableFile, is_missing

Row = tuple[int, list[str]]  # its number as a spreadsheet shows it, and its cells

DELIMITERS = "\t,;| "
MAX_COLUMNS = 500  # Zotero writes about 90
MAX_ROWS = 500_000  # several times the largest topics, of some 60,000 papers
ROWS_IN_A_SHEET = 2**20  # Excel has no more
# The author list of a large consortium passes csv's own limit of 128 kB.
MAX_CELL_CHARACTERS = 1_000_000
# Exports put an apostrophe before a cell that a spreadsheet would otherwise run.
FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r\n])")

csv.field_size_limit(MAX_FILE_BYTES)  # past its limit, a long cell would look like a stray quote


def delimited_rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    """The rows that are not blank. A stray quote spoils no row but its own."""
    position = number = 0
    while position < len(lines):
        following = (lines[index] + "\n" for index in range(position, len(lines)))
        reader = csv.reader(following, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells = next(reader)
            position += reader.line_num
        except csv.Error:
            cells = [cell if '"' in cell[1:-1] else cell.strip('"') for cell in lines[position].split(delimiter)]
            position += 1
        number += 1
        if any(cells := [_cell(cell) for cell in cells]):
            yield number, cells


def workbook_sheets(data: bytes) -> tuple[dict[str, list[Row]], list[str]]:
    """The rows that are not blank, for each visible sheet; and the names of the hidden sheets that have any."""
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_FILE_BYTES:
            raise UnreadableFile(TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            hidden = [one.title for one in workbook.worksheets if one.sheet_state == "hidden" and any(_rows(one))]
            return _visible_sheets(workbook), hidden
    except UnreadableFile:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
        SyntaxError,
        LookupError,
        ValueError,
        OSError,
    ) as error:
        raise UnreadableFile("This is not an XLSX workbook, or it is damaged. Save it again as XLSX or CSV.") from error


def check_size(rows: list[Row]) -> None:
    for number, cells in rows:
        if any(cells[MAX_COLUMNS:]):
            raise UnreadableFile(f"Row {number} has more than {MAX_COLUMNS} columns. Delete those that are not needed.")
        if max(map(len, cells)) > MAX_CELL_CHARACTERS:
            raise UnreadableFile(
                f"Row {number} has a cell of more than {MAX_CELL_CHARACTERS:,} characters. Shorten it."
            )


def _visible_sheets(workbook: openpyxl.Workbook) -> dict[str, list[Row]]:
    sheets, room = {}, MAX_ROWS
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            sheets[sheet.title] = list(islice(_rows(sheet), room + 1))
            if (room := room - len(sheets[sheet.title])) < 0:
                raise UnreadableFile(f"The workbook has more than {MAX_ROWS:,} rows. Split it into smaller files.")
    return sheets


def _rows(sheet: "openpyxl.worksheet._read_only.ReadOnlyWorksheet") -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a size that leaves rows out
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), ROWS_IN_A_SHEET), 1):
        # Formatted empty cells can reach to the sheet's far edge. Of those past the limit, one is enough to refuse.
        beyond = [value for value in values[MAX_COLUMNS:] if value is not None][:1]
        if any(cells := ["" if value is None else _cell(str(value)) for value in (*values[:MAX_COLUMNS], *beyond)]):
            yield number, cells


def _cell(text: str) -> str:
    return "" if is_missing(text) else FORMULA_GUARD.sub("", text).strip()
