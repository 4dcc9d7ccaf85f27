"""Label sheets and citation tables: find the header, tell the columns apart, and read the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest
from statistics import median_low

from documents.sources import columns
from documents.sources.fields import record_from
from documents.sources.grids import DELIMITERS, MAX_COLUMNS, Row, delimited_rows
from documents.sources.identifiers import KINDS, holds_several
from documents.sources.records import Record, UnreadableFile, tidy

# Titles, search queries and notes above a header take a few rows, never this many.
MAX_ROWS_ABOVE_HEADER = 40
SAMPLE_ROWS = 200
NO_LABEL = "none"


class AmbiguousLabel(UnreadableFile):
    def __init__(self, candidates: Sequence[str]) -> None:
        quoted = ", ".join(f"“{heading}”" for heading in candidates)
        super().__init__(f"More than one column could be the label: {quoted}. Name the label column, or “{NO_LABEL}”.")


@dataclass
class Table:
    header: list[str]  # empty if the file has none
    rows: list[Row]
    fields: dict[str, int]  # the column of each field that record_from takes
    sheet: str = ""

    @cached_property
    def headings(self) -> list[str]:
        """A distinct name for every column."""
        width = max([len(self.header), *(len(cells) for _, cells in self.rows)])
        headings: list[str] = []
        for number, heading in zip_longest(range(1, min(width, MAX_COLUMNS) + 1), map(tidy, self.header[:MAX_COLUMNS])):
            headings.append(heading if heading and heading not in headings else f"{heading or 'Column'} {number}")
        return headings

    def column(self, heading: str) -> Iterator[str]:
        yield from _column(self.rows, self.headings.index(heading))

    def label_candidates(self) -> list[str]:
        return [
            heading
            for position, heading in enumerate(self.headings)
            if position not in self.fields.values()
            and columns.could_be_label(heading, self.column(heading), len(self.headings))
        ]

    def label_position(self, label_column: str = "") -> int | None:
        """The named column, or else the only one that could be the label."""
        if not label_column:
            candidates = self.label_candidates()
            if len(candidates) > 1:
                raise AmbiguousLabel(candidates)
            return self.headings.index(candidates[0]) if candidates else None
        if label_column in self.headings:  # "Relevant" and "Relevant?" may both be there
            return self.headings.index(label_column)
        names = [columns.plain(heading) for heading in self.headings]
        if columns.plain(label_column) in names:
            return names.index(columns.plain(label_column))
        if label_column.lower() == NO_LABEL:
            return None
        raise UnreadableFile(f"There is no column “{label_column}”. The columns are: {', '.join(self.headings)}.")

    def records(self, label_column: str = "") -> Iterator[Record]:
        label = self.label_position(label_column)
        fields = self.fields if label is None else self.fields | {"label": label}
        label_heading = "" if label is None else self.headings[label]
        for number, cells in self.rows:
            values = {field: cells[position] for field, position in fields.items() if position < len(cells)}
            yield record_from(values, f"{self.sheet} row {number}".strip(), label_heading)


def table_in_text(text: str) -> Table | None:
    lines = text.split("\n")
    fits = {delimiter: _fit(lines, delimiter) for delimiter in DELIMITERS}
    best = max(fits, key=fits.__getitem__)
    return table_in_rows(list(delimited_rows(lines, best))) if any(fits[best]) else None


def table_in_rows(rows: list[Row], sheet: str = "") -> Table | None:
    """The table of papers in these rows. None if they hold no papers, or only a list of identifiers."""
    table = _table(rows, sheet)
    return None if table is None or _is_list(table) else table


def _fit(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many columns make sense with this delimiter, then how many have a heading."""
    table = _table(list(islice(delimited_rows(lines, delimiter), SAMPLE_ROWS)))
    if table is None or (delimiter == " " and len(table.headings) != 2):  # spaces can only part identifier and label
        return 0, 0
    labelled = bool(table.label_candidates())
    return (len(table.fields) + labelled, len(table.header)) if labelled or delimiter != " " else (0, 0)


def _table(rows: list[Row], sheet: str = "") -> Table | None:
    header, body = _header_and_body(rows)
    table = Table(header, body, columns.named_columns(header), sheet)
    if not table.fields.keys() & set(KINDS):
        cells = [_column(body[:SAMPLE_ROWS], position) for position in range(len(table.headings))]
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
    # Files that were joined repeat their header.
    return top[index], [row for row in rows[index + 1 :] if row[1] != top[index]]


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


def _is_list(table: Table) -> bool:
    """Lists may have several identifiers on a line, where a table has one paper a row."""
    if len(table.fields) > 1 or "title" in table.fields or _filled(table.header) > 1 or table.label_candidates():
        return False
    row_numbers = [str(number) for number in range(1, len(table.rows) + 1)]
    if len(table.rows) > 1 and len(table.headings) == 2 and _column(table.rows, 0) == row_numbers:
        return table.fields.get("identifier") != 1
    is_headed = "identifier" not in table.fields or columns.plain("".join(table.header)) in columns.IDENTIFIER_HEADINGS
    return not is_headed or any(_filled(cells) > 1 or holds_several("".join(cells)) for _, cells in table.rows)


def _column(rows: Sequence[Row], position: int) -> list[str]:
    return [cells[position] for _, cells in rows if position < len(cells)]
