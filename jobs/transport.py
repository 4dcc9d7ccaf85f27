"""Celery's SQLite transport, made cheap enough to poll ten times a second on a laptop."""

from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy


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


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.1
