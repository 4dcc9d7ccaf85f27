"""The indexes on SQLite: FTS5, which knows where each word stands."""

from collections.abc import Collection, Sequence

from documents.search.query import Term
from documents.search.tables import Index, Sql


def creation(index: Index) -> list[str]:
    table, found, columns = index.table, f"{index.table}_found", ", ".join(index.parts)
    old, new = (", ".join(f"{row}.{column}" for column in ("id", *index.parts)) for row in ("old", "new"))
    return [
        f"CREATE TABLE IF NOT EXISTS {table} (id integer PRIMARY KEY, digest text, {columns})",
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {found} USING fts5"
        f"({columns}, content={table}, content_rowid=id, tokenize=ascii, columnsize=0)",
        f"CREATE TRIGGER IF NOT EXISTS {table}_insert AFTER INSERT ON {table}"
        f" BEGIN INSERT INTO {found} (rowid, {columns}) VALUES ({new}); END",
        f"CREATE TRIGGER IF NOT EXISTS {table}_delete AFTER DELETE ON {table}"
        f" BEGIN INSERT INTO {found} ({found}, rowid, {columns}) VALUES ('delete', {old}); END",
    ]


def columns(parts: dict[str, str]) -> dict[str, str]:
    return parts


def matching(index: Index, groups: Sequence[Sequence[Term]], among: Collection[int] | None) -> Sql:
    """The ids of the rows that have a term of every group."""
    found = f"{index.table}_found"
    query = " AND ".join(f"({' OR '.join(_phrase(index, term) for term in terms)})" for terms in groups)
    # A range, since FTS5 would run the whole query again for each id of a list.
    within = f" AND rowid BETWEEN {min(among):d} AND {max(among):d}" if among else ""
    return f"SELECT rowid FROM {found} WHERE {found} MATCH %s{within}", [query]


def _phrase(index: Index, term: Term) -> str:
    parts = index.parts_for(term)
    held = "" if len(parts) == len(index.parts) else f"{{{' '.join(parts)}}}: "
    return f'{held}"{" ".join(term.words)}"{"*" * term.is_prefix}'
