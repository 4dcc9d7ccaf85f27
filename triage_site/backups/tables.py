"""The tables that make up an installation, and their rows as JSON that either database can load."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.db import DEFAULT_DB_ALIAS, connection, connections, models

from jobs.chunks import chunks

# Logins and heartbeats belong to one running site; Django fills its own tables when it migrates.
LEFT_OUT = {"auth", "axes", "contenttypes", "sessions", "jobs.worker", "classification.paperterms"}
WRITTEN_AS_TEXT = (models.BinaryField, models.DateField, models.DurationField, models.TimeField, models.UUIDField)
VALUES_A_STATEMENT = 20_000  # SQLite takes at most 32,766

Table = type[models.Model]


def tables(apps: Apps = installed_apps) -> list[Table]:
    every = apps.get_models(include_auto_created=True)
    return [
        table for table in every if not table._meta.proxy and not LEFT_OUT & {table._meta.app_label, label_of(table)}
    ]


def label_of(table: Table) -> str:
    return table._meta.label_lower


def columns_of(table: Table) -> dict[str, models.Field]:
    return {field.attname: field for field in table._meta.local_concrete_fields if not field.generated}


@contextmanager
def snapshot() -> Iterator[None]:
    """Read everything as it is at one moment. `atomic` would not do: on SQLite it would keep every writer waiting."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def as_text(value: Any) -> str:
    # Not Django's encoder, which drops the microseconds that put decisions in order.
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def dump_rows(table: Table) -> Iterator[str]:
    encode = json.JSONEncoder(default=as_text, separators=(",", ":")).encode
    return map(encode, table._base_manager.order_by("pk").values_list(*columns_of(table)).iterator())


def load_rows(table: Table, columns: list[str], lines: Iterable[bytes]) -> int:
    """Plain SQL, since `bulk_create` is slower and would stamp new times on some columns. Gives the number of rows."""
    database = connections[DEFAULT_DB_ALIAS]  # `connection` looks this up at each use
    fields, quote = [columns_of(table)[name] for name in columns], database.ops.quote_name
    insert = f"INSERT INTO {quote(table._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    placeholders, count = f"({', '.join(['%s'] * len(fields))})", 0
    with database.cursor() as cursor:
        for some in chunks(lines, VALUES_A_STATEMENT // len(fields)):
            values = [
                field.get_db_prep_save(
                    field.to_python(value) if isinstance(field, WRITTEN_AS_TEXT) else value, database
                )
                for line in some
                for field, value in zip(fields, json.loads(line), strict=True)
            ]
            cursor.execute(f"{insert} VALUES {', '.join([placeholders] * len(some))}", values)
            count += len(some)
    return count
