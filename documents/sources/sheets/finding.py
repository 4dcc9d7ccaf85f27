"""Finding the table in a grid of cells: its separator, its header and its rows of papers."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import median_low

from documents.sources.identifiers import (
    KINDS,
    MIN_PMID_DIGITS_AMONG_WORDS,
    find_identifiers,
    identifier_in,
    named_identifiers,
)
from documents.sources.lists import HEADING
from documents.sources.records import UnreadableFile, tidy
from documents.sources.sheets import columns
from documents.sources.sheets.grids import DELIMITERS, Row, check_size, delimited_rows
from documents.sources.sheets.tables import Table

# Titles, search queries and notes above a header take a few rows, never this many.
MAX_ROWS_ABOVE_HEADER = 40
SAMPLE_ROWS = 200
QUOTED_WORDS = re.compile(r'"[^"]*"(?: "[^"]*")+')
WORD = re.compile(r"\w")
LETTER = re.compile(r"[^\W\d]")
TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|count|average|mean)(?: (?:of )?(?:papers|articles|records|rows|included|count))?"
    r"[\s:=(n]*[\d,.]*\)?",
    re.IGNORECASE,
)


def table_in_text(text: str) -> Table | None:
    lines = text.split("\n")
    fits = {delimiter: _fit(lines, delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    return table_in_rows(list(delimited_rows(lines, best))) if any(fits[best]) else None


def table_in_rows(rows: list[Row], sheet: str = "") -> Table | None:
    """The table of papers in these rows. None if they hold no papers, or only a list of identifiers."""
    table = _table(rows, sheet)
    if table is None:
        return None
    strays = [] if "title" in table.fields else list(islice(_stray_identifiers(table, rows), 1))
    if _is_list(table, bool(strays)):
        _refuse_other_data(table)
        return None
    check_size(rows)
    _refuse_another_header(table, rows)
    table.remarks += (f"Identifiers outside the column of papers were not added, such as {one}." for one in strays)
    return table


def _fit(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many columns make sense with this delimiter, then how many have a heading."""
    table = _table(list(islice(delimited_rows(lines, delimiter), SAMPLE_ROWS)))
    if table is None:
        return 0, 0
    labelled = bool(table.familiar_label_positions())
    is_from_r = QUOTED_WORDS.fullmatch(lines[0].strip())
    if delimiter == " " and not is_from_r and not (labelled and len(table.headings) == 2):
        return 0, 0  # spaces can only part identifier and label, unless every text is quoted
    return len(table.fields) + labelled, len(table.header)


def _table(rows: list[Row], sheet: str = "") -> Table | None:
    header, body = _header_and_body(rows)
    if _has_row_names(header, body):
        header = ["", *header]
    totals = {number for number, cells in body if _is_total(cells, is_last=number == body[-1][0])}
    table = Table(header, [row for row in body if row[0] not in totals], columns.named_columns(header), sheet)
    table.remarks += (f"Row {number} is a total, and was left out." for number in sorted(totals)[:5])
    if not table.fields.keys() & set(KINDS):
        cells = [list(islice(table.column(position), SAMPLE_ROWS)) for position in range(len(table.headings))]
        position = columns.identifier_column(header, cells, has_titles="title" in table.fields)
        if position is not None:
            table.fields["identifier"] = position
        elif "title" not in table.fields:
            return None
    return table


def _header_and_body(rows: list[Row]) -> tuple[list[str], list[Row]]:
    top = [cells for _, cells in rows[:MAX_ROWS_ABOVE_HEADER]]
    index = _row_naming_fields(top)
    if index is None:
        index = _row_above_papers(top)
    if index is None:
        return [], rows
    # Files that were joined repeat their header, and Markdown rules it off.
    return top[index], [row for row in rows[index + 1 :] if row[1] != top[index] and any(map(WORD.search, row[1]))]


def _row_naming_fields(top: list[list[str]]) -> int | None:
    named = [columns.named_columns(cells) for cells in top]
    headers = [
        index
        for index, fields in enumerate(named)
        if fields.keys() & {*KINDS, "title"} and (len(fields) > 1 or not _has_identifier(top[index]))
    ]
    return max(headers, key=lambda index: (len(named[index]), _filled(top[index])), default=None)


def _row_above_papers(top: list[list[str]]) -> int | None:
    enough = min(2, median_low(map(_filled, top))) if top else 0
    first = next((index for index, cells in enumerate(top) if _filled(cells) >= enough and _has_identifier(cells)), 0)
    return first - 1 if first else None


def _has_identifier(cells: list[str]) -> bool:
    return any(columns.holds_identifier(cell) for cell in cells)


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _are_numbered(rows: list[Row]) -> bool:
    return all(cells[0] == str(number) for number, (_, cells) in enumerate(rows, 1))


def _has_row_names(header: list[str], body: list[Row]) -> bool:
    """R numbers its rows in a column that has no heading, not even an empty one."""
    is_wider = all(len(cells) == len(header) + 1 for _, cells in body) and any(cells[-1] for _, cells in body)
    return len(header) > 1 and is_wider and _are_numbered(body)


def _is_total(cells: list[str], is_last: bool) -> bool:
    """The word comes first, or alone among numbers. A spreadsheet's last row may have summed even the PMIDs."""
    words = list(islice(filter(LETTER.search, cells), 2))
    if not words or not TOTAL.fullmatch(words[0]) or (len(words) > 1 and words[0] != cells[0]):
        return False
    return (is_last and [cells[0]] == words) or not any(map(_is_telling, cells))


def _is_telling(cell: str) -> bool:
    """Whether it holds an identifier that could not be a year or a count."""
    is_long = len(cell) >= MIN_PMID_DIGITS_AMONG_WORDS
    return is_long and any(len(found.value) >= MIN_PMID_DIGITS_AMONG_WORDS for found in find_identifiers(cell))


def _stray_identifiers(table: Table, rows: list[Row]) -> Iterator[str]:
    """Those that reading the table would pass over: above its first paper, or in a column that is not read."""
    first = table.rows[0][0] if table.rows else len(rows) + 1
    read = set(table.fields.values()) if table.names_its_papers else {table.fields["identifier"]}
    for number, cells in rows:
        unread = (cell for position, cell in enumerate(cells) if number < first or position not in read)
        yield from (f"“{tidy(cell)[:60]}” in row {number}" for cell in unread if _is_telling(cell))


def _is_list(table: Table, has_strays: bool) -> bool:
    """Lists may have several identifiers on a line, and headings further down. A table has one paper a row."""
    if "title" in table.fields or table.familiar_label_positions():
        return False
    if len(table.fields) > 1 and table.names_its_papers:  # "PMIDs, DOIs" may also head a list
        return table.fields.keys() <= set(KINDS) and any(_names_several(table, cells) for _, cells in table.rows)
    position = table.fields.get("identifier", min(table.fields.values()))
    is_crowded = has_strays or any(map(_lists_papers, table.column(position)))
    if _filled(table.header) > 1:  # a greeting with a comma looks like a header
        is_ragged = any(any(cells[len(table.header) :]) for _, cells in table.rows)
        return is_crowded and (is_ragged or not table.names_its_papers)
    if len(table.rows) > 1 and len(table.headings) == 2 and _are_numbered(table.rows):
        return position != 1 or is_crowded
    if is_crowded or table.fields.keys() & {"pmcid", "doi"}:
        return True
    if table.names_its_papers:
        return any(_filled(cells) > 1 or HEADING.search(cells[0]) for _, cells in table.rows)
    return not all(_is_paper_and_word(cells) for _, cells in table.rows)


def _refuse_other_data(table: Table) -> None:
    """Full rows of words and long numbers, under headings that name no papers, may be anything: genes and positions."""
    is_grid = _filled(table.header) > 2 and all(_filled(cells) == len(table.header) for _, cells in table.rows)
    cells = [cell for _, row in table.rows[:SAMPLE_ROWS] for cell in row]
    has_words = all(any(map(LETTER.search, row)) for _, row in table.rows)
    if is_grid and has_words and not table.names_its_papers and not any(named_identifiers(" ".join(cells))):
        raise UnreadableFile("It is not clear which column of this table holds the papers. Head that one “PMID”.")


def _refuse_another_header(table: Table, rows: list[Row]) -> None:
    """Its rows would be read by this table's headings, and "yes" under its "Exclude" taken for "Include"."""
    at = min(position for field, position in table.fields.items() if field in (*KINDS, "identifier", "title"))
    headings = {*filter(None, table.header), *KINDS, *map(str.upper, KINDS)}
    own = _plain_headings(table.header)
    for (number, cells), (_, below) in pairwise(rows):
        is_header = at < len(cells) and cells[at] in headings and _filled(cells) > 1 and not _has_identifier(cells)
        if is_header and _plain_headings(cells) != own and any(map(_is_telling, below)):
            place = f"Row {number} of “{table.sheet}”" if table.sheet else f"Row {number}"
            raise UnreadableFile(f"{place} heads another table, with other columns. Give each a sheet or a file.")


def _plain_headings(cells: list[str]) -> list[str]:
    return [columns.plain(cell) for cell in cells if cell]


def _names_several(table: Table, cells: list[str]) -> bool:
    """Whether a row has two identifiers of one kind, in its columns for identifiers or past its last heading."""
    kind_at = {position: kind for kind, position in table.fields.items()}
    kinds = [
        found.kind
        for position, cell in enumerate(cells)
        if position in kind_at or position >= len(table.header)
        if (found := identifier_in(cell, "pmcid" if kind_at.get(position) == "pmcid" else "pmid"))
    ]
    return len(set(kinds)) < len(kinds)


def _lists_papers(cell: str) -> bool:
    return not cell.isdecimal() and not columns.holds_identifier(cell) and bool(find_identifiers(cell))


def _is_paper_and_word(cells: list[str]) -> bool:
    """The word may be a label that the user has yet to explain."""
    return len(cells) == 2 and columns.holds_identifier(cells[0]) and columns.is_word(cells[1])
