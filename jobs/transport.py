"""Celery's SQLite transport, made cheap enough to poll ten times a second on a laptop."""

from pathlib import Path
from queue import Empty
from typing import Any

from filelock import FileLock
from kombu.transport import sqlalchemy
from sqlalchemy import make_url
from sqlalchemy.exc import IntegrityError


class Channel(sqlalchemy.Channel):
    last_found_empty = 0

    def _open(self) -> Any:
        """Kombu looks for its tables and then creates them, which two processes must not do at once."""
        with FileLock(f"{make_url(self.connection.client.hostname).database}.lock"):
            return super()._open()

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Asking the database takes its write lock and a millisecond; a look at the file's date takes neither."""
        changed_at = Path(self.session.bind.url.database).stat().st_mtime_ns
        if changed_at == self.last_found_empty:
            raise Empty
        try:
            return super()._get(queue)
        except Empty:
            self.last_found_empty = changed_at
            raise

    def _get_or_create(self, queue: str) -> Any:
        try:
            return super()._get_or_create(queue)
        except IntegrityError:  # another process has just created it; left alone, this would end the worker
            self.session.rollback()
            return super()._get_or_create(queue)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.1
