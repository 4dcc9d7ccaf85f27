"""Celery's SQLite transport, made cheap enough to poll ten times a second on a laptop."""

from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy
from sqlalchemy.exc import IntegrityError


class Channel(sqlalchemy.Channel):
    last_found_empty = 0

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
