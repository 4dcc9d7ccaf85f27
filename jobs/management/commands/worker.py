import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from jobs.models import Queue
from jobs.waking import broker
from jobs.worker import QUEUE_VARIABLE

RENEW_TRAINER_ABOVE_KB = 500_000  # only a new process gives back what torch or a large topic took


class Command(BaseCommand):
    help = "Run a Celery worker for one queue, until stopped."
    requires_system_checks: Any = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--processes", type=int, default=1, metavar="N", help="jobs to work on at once")

    def handle(self, queue: str, processes: int, **_: Any) -> None:
        if processes < 1:
            raise CommandError("--processes must be 1 or more.")
        # Django's checks would import every view.
        os.environ.update({QUEUE_VARIABLE: queue, "CELERY_SKIP_CHECKS": "1", "FIGTRIAGE_HOME": str(settings.HOME)})
        os.chdir(settings.SOURCE)  # Celery would import a stray jobs.py or random.py from the working directory
        options = [f"--queues={queue}", f"--concurrency={processes}", "--without-gossip", "--without-mingle"]
        if queue == Queue.TRAINING:
            options.append(f"--max-memory-per-child={RENEW_TRAINER_ABOVE_KB}")
        broker().start(["--quiet", "worker", "--without-heartbeat", *options])
