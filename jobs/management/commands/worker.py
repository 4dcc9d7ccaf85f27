import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser

from jobs.models import Queue
from jobs.waking import broker
from jobs.worker import QUEUE_VARIABLE

SQLITE_POLL_SECONDS = 0.1


class Command(BaseCommand):
    help = "Run a Celery worker for one queue, until stopped."
    requires_system_checks: Any = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--processes", type=int, default=1)

    def handle(self, queue: str, processes: int, **_: Any) -> None:
        os.environ[QUEUE_VARIABLE] = queue
        if not settings.REDIS_URL:
            from kombu.transport.sqlalchemy import Transport

            # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
            Transport.polling_interval = SQLITE_POLL_SECONDS
        quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        broker().start(["--quiet", "worker", f"--queues={queue}", f"--concurrency={processes}", *quiet])
