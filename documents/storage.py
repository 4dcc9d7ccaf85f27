"""Files are named by their content: storing one twice is harmless, and a damaged one can be told by its name."""

import hashlib
import io
import os
import uuid
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import models

from jobs.registry import JobFailed

LOST = "Its stored file is lost. Upload it again, or try again once an admin has restored it from a backup."


class LostFile(JobFailed, FileNotFoundError):
    """A row names it, but the storage does not have it."""


class AtomicFileStorage(FileSystemStorage):
    """A crash or a full disk must not leave half a file under a name that promises the whole."""

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{uuid.uuid4()}.partial")
        try:
            with partial.open("wb") as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        return name

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name


class StoredName(models.CharField):
    """A column that names a stored file. Backup and verification find every file through these."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"max_length": 100, **options})


def store(data: bytes, suffix: str) -> str:
    return store_file(io.BytesIO(data), suffix)


def store_file(file: Any, suffix: str) -> str:
    file.seek(0)
    digest = hashlib.file_digest(file, "sha256").hexdigest()
    name = f"{digest[:2]}/{digest}{suffix}"
    if not default_storage.exists(name):
        file.seek(0)
        default_storage.save(name, File(file))
    return name


def load(name: str) -> bytes:
    try:
        with default_storage.open(name) as file:
            return file.read()
    except FileNotFoundError as error:
        raise LostFile(LOST) from error
