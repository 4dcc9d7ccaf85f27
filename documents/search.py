"""Full-text search of papers and captions: FTS5 on SQLite, GIN indexes on PostgreSQL.

Both want every word, stem it, take words in double quotes as a phrase, and know OR.
"""

import re
from typing import Any

from django.db import connection, connections
from django.db.models import BooleanField, Expression, Func, Model
from django.db.models.expressions import Combinable, RawSQL
from django.db.models.lookups import In

from documents.models import Figure, Paper

SEARCHED: dict[type[Model], tuple[str, ...]] = {
    Paper: ("title", "authors", "abstract", "captions"),
    Figure: ("caption",),
}
MAX_TERMS = 32
OR = "OR"


def matches(model: type[Model], text: str, key: Combinable) -> Expression:
    """The condition that `key` is the id of a paper or figure that matches what a user typed."""
    query, table = _query(text), model._meta.db_table
    if connection.vendor == "sqlite":
        return In(key, RawSQL(f"SELECT rowid FROM {table}_search WHERE {table}_search MATCH %s", [query]))
    if model is Figure:
        return In(key, RawSQL(f"SELECT id FROM {table} WHERE words @@ websearch_to_tsquery('english', %s)", [query]))
    # Papers' words are slow to unpack, which the planner does not know. With the query hidden in a subquery it always
    # takes the index; IS TRUE then keeps it from planning the joins for a handful of papers.
    by_index = RawSQL(f"SELECT id FROM {table} WHERE words @@ (SELECT websearch_to_tsquery('english', %s))", [query])
    return Func(In(key, by_index), template="(%(expressions)s) IS TRUE", output_field=BooleanField())


def _query(text: str) -> str:
    """Every word is quoted, so that nothing but OR has a meaning of its own."""
    alternatives: list[list[str]] = [[]]
    for term in re.findall(r'"[^"]*"|[^\s"]+', text)[:MAX_TERMS]:
        if term == OR:
            alternatives.append([])
        elif words := " ".join(re.findall(r"[^\W_]+", term)):
            alternatives[-1].append(f'"{words}"')
    return f" {OR} ".join(" ".join(terms) for terms in alternatives if terms) or '""'


def create_indexes(using: str, **_: Any) -> None:
    """Runs after every migration, because SQLite drops a table's triggers whenever Django alters the table."""
    database = connections[using]
    with database.cursor() as cursor:
        for model in SEARCHED:
            table = model._meta.db_table
            if table not in database.introspection.table_names():
                continue
            statements = _fts5_statements if database.vendor == "sqlite" else _gin_statements
            for statement in statements(table, SEARCHED[model]):
                cursor.execute(statement)


def _gin_statements(table: str, fields: tuple[str, ...]) -> list[str]:
    """The words are stored, because phrases and common words are checked row by row, and stemming a row is slow."""
    # PostgreSQL would read "Wnt/Shh" as a file name and "a<b and c>d" as a tag.
    text = " || ' ' || ".join(fields)
    words = f"to_tsvector('english', translate({text}, '/-.<>@', '      '))"
    return [
        f"ALTER TABLE {table} ADD COLUMN IF NOT EXISTS words tsvector GENERATED ALWAYS AS ({words}) STORED",
        f"CREATE INDEX IF NOT EXISTS {table}_search ON {table} USING gin (words)",
    ]


def _fts5_statements(table: str, fields: tuple[str, ...]) -> list[str]:
    index, columns = f"{table}_search", ", ".join(fields)
    old, new = (", ".join(f"{row}.{field}" for field in ("id", *fields)) for row in ("old", "new"))
    add = f"INSERT INTO {index} (rowid, {columns}) VALUES ({new});"
    remove = f"INSERT INTO {index} ({index}, rowid, {columns}) VALUES ('delete', {old});"
    return [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {index} USING fts5"
        f"({columns}, content={table}, content_rowid=id, tokenize='porter unicode61 remove_diacritics 2')",
        f"CREATE TRIGGER IF NOT EXISTS {index}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER IF NOT EXISTS {index}_delete AFTER DELETE ON {table} BEGIN {remove} END",
        f"CREATE TRIGGER IF NOT EXISTS {index}_update AFTER UPDATE OF {columns} ON {table}"
        f" WHEN ({old}) IS NOT ({new}) BEGIN {remove} {add} END",
    ]
