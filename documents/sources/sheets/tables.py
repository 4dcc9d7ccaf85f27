"""A label sheet or citation table, whose header has been found."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, zip_longest

from documents.sources.identifiers import KINDS
from documents.sources.records import tidy
from documents.sources.sheets import columns
from documents.sources.sheets.grids import MAX_COLUMNS, Row


@dataclass
class Table:
    header: list[str]  # empty if the file has none
    rows: list[Row]
    fields: dict[str, int]  # the column of each field that record_from takes
    sheet: str = ""
    remarks: list[str] = field(default_factory=list)  # on what was left out

    @cached_property
    def headings(self) -> list[str]:
        """A distinct name for every column."""
        width = max([len(self.header), *(len(cells) for _, cells in self.rows)])
        headings: list[str] = []
        for number, heading in zip_longest(range(1, min(width, MAX_COLUMNS) + 1), map(tidy, self.header[:MAX_COLUMNS])):
            headings.append(heading if heading and heading not in headings else f"{heading or 'Column'} {number}")
        return headings

    @property
    def names_its_papers(self) -> bool:
        """Whether a heading says where the papers are. Otherwise the table is a guess from its cells."""
        if (
            "identifier" in self.fields
            and columns.plain(self.heading_at(self.fields["identifier"])) in columns.IDENTIFIER_HEADINGS
        ):
            return True
        return not self.fields.keys().isdisjoint({*KINDS, "title"})

    @property
    def other_positions(self) -> list[int]:
        """The columns that neither describe the paper nor number the rows, as R and pandas do under no heading."""
        is_numbered = self.header[:1] == [""] and list(islice(self.column(0), 2)) in (["0", "1"], ["1", "2"])
        return [at for at in range(is_numbered, len(self.headings)) if at not in self.fields.values()]

    def heading_at(self, position: int) -> str:
        """As the file has it, which may be nothing."""
        return self.header[position] if position < len(self.header) else ""

    def column(self, position: int) -> Iterator[str]:
        return (cells[position] if position < len(cells) else "" for _, cells in self.rows)

    def familiar_label_positions(self) -> list[int]:
        """The columns that hold the usual words for decisions."""
        width = len(self.headings)
        return [at for at in self.other_positions if columns.could_be_label(self.headings[at], self.column(at), width)]
