"""The one order in which locks are taken, so that no two transactions wait for each other on PostgreSQL.

    identities, then files, then papers, then memberships

A transaction skips what it does not need, and takes all its rows of one kind at once, in the order of their ids.
A paper's lock also covers its lookups and predictions.
"""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import IntEnum

from django.db import connection, transaction

from documents.models import Paper, PaperFile


class Lock(IntEnum):
    """Any numbers that nothing else in the database uses."""

    IDENTITIES = 0x666967
    FEED = 0x666968  # never held with another


def changing_identities() -> AbstractContextManager[None]:
    """A transaction in which no one else adds or merges papers."""
    return holding(Lock.IDENTITIES)


@contextmanager
def holding(lock: Lock) -> Iterator[None]:
    """A transaction that has the lock to itself. SQLite's transactions are all like that."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock.value])
        yield


def locked_file(file_id: int) -> PaperFile:
    return PaperFile.objects.select_for_update(no_key=True).get(pk=file_id)


def lock_papers(paper_ids: Collection[int]) -> None:
    """With their files."""
    if connection.features.has_select_for_update:
        for rows in (PaperFile.objects.filter(paper__in=paper_ids), Paper.objects.filter(pk__in=paper_ids)):
            list(rows.select_for_update(no_key=True).order_by("pk").values("pk"))
