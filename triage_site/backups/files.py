"""The stored files that the database names, and what can be wrong with them."""

import hashlib
from collections.abc import Iterator
from enum import StrEnum
from pathlib import PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage

from documents.storage import StoredName
from triage_site.backups.tables import columns_of, tables


class Fault(StrEnum):
    MISSING = "missing"
    DAMAGED = "damaged"
    ORPHANED = "orphaned"


def files_in_use() -> dict[str, str]:
    """Each file's name, with a row that uses it.

    Small tables come first. Their files, such as a topic's model, are the ones that may be replaced at any moment.
    """
    columns = [
        (table, column)
        for table in tables()
        for column, field in columns_of(table).items()
        if isinstance(field, StoredName)
    ]
    return {
        name: f"{table._meta.verbose_name} {pk}"
        for table, column in sorted(columns, key=lambda pair: pair[0]._base_manager.count())
        for name, pk in table._base_manager.values_list(column, "pk").iterator()
        if name
    }


def files_in_storage(folder: str = "") -> Iterator[str]:
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:  # nothing has been stored yet
        return
    yield from (folder + name for name in names)
    for inner in folders:
        yield from files_in_storage(f"{folder}{inner}/")


def is_intact(name: str, file: File) -> bool:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return PurePosixPath(name).name.startswith(digest.hexdigest())


def fault_of(name: str) -> Fault | None:
    try:
        with default_storage.open(name) as file:
            return None if is_intact(name, file) else Fault.DAMAGED
    except FileNotFoundError:
        return Fault.MISSING
    except OSError:  # a bad sector, say
        return Fault.DAMAGED
