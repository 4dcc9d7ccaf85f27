"""How a table's columns were read, for the user to check before its labels become decisions."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from documents.sources.labels import decision_for
from documents.sources.records import Record, tidy
from documents.sources.tables import Table

SHOWN_ROWS = 5
SHOWN_CHARACTERS = 70


def preview_of(contents: Sequence[Record | Table]) -> dict[str, Any] | None:
    """Of the first table that could have labels, or else of the first table."""
    tables = [part for part in contents if isinstance(part, Table)]
    if not tables:
        return None
    table = next((table for table in tables if table.label_candidates()), tables[0])
    candidates = table.label_candidates()
    read_as = {position: field for field, position in table.fields.items()}
    return {
        "row_count": sum(len(table.rows) for table in tables),
        "columns": [
            {"heading": heading, "read_as": "label?" if heading in candidates else read_as.get(position, "")}
            for position, heading in enumerate(table.headings)
        ],
        "rows": [[tidy(cell[:SHOWN_CHARACTERS]) for cell in cells] for _, cells in table.rows[:SHOWN_ROWS]],
        "candidates": [{"heading": heading, "counts": _label_counts(tables, heading)} for heading in candidates],
    }


def _label_counts(tables: Sequence[Table], heading: str) -> list[tuple[str, int]]:
    cells = (cell for table in tables if heading in table.headings for cell in table.column(heading))
    meanings = Counter(decision_for(cell, heading) or ("unknown" if cell else "undecided") for cell in cells)
    return meanings.most_common()
