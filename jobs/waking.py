"""Telling workers that there is work. A lost message costs only time: the scheduler sends another."""

import logging
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.module_loading import import_string

from jobs.models import Queue, Worker

if TYPE_CHECKING:
    from celery import Celery

WORK_TASK = "jobs.work"
TIME_LIMITS: dict[str, int] = {Queue.TRAINING: 24 * 3600}
DEFAULT_TIME_LIMIT = 3600

logger = logging.getLogger(__name__)


@cache
def broker() -> "Celery":
    return import_string(settings.JOBS_CELERY_APP)


def wake(queue: str) -> None:
    """A busy worker needs no message: it looks for more work when it is done."""
    if Worker.objects.idle().filter(queue=queue).exists():
        try:
            send_message(queue)
        except Exception as error:  # each broker has errors of its own
            logger.warning("The broker cannot be reached, so work on the %s queue waits: %r", queue, error)


def send_message(queue: str) -> None:
    limit = TIME_LIMITS.get(queue, DEFAULT_TIME_LIMIT)
    broker().send_task(WORK_TASK, [queue], queue=queue, time_limit=limit, retry=False)


def forget_messages() -> None:
    """SQLite's transport keeps each message that it has delivered until the queue is purged."""
    with broker().connection_for_write() as connection:
        for queue in Queue.values:
            connection.default_channel.queue_purge(queue)
