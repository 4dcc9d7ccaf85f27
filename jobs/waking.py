"""Telling workers that there is work. A lost message costs only time: the scheduler sends another."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.module_loading import import_string

from jobs.models import Queue, Worker

if TYPE_CHECKING:
    from celery import Celery

WORK_TASK = "jobs.work"
TIME_LIMITS = {Queue.TRAINING: 24 * 3600}
DEFAULT_TIME_LIMIT = 3600


@cache
def broker() -> "Celery":
    return import_string(settings.JOBS_CELERY_APP)


def wake(queue: str) -> None:
    if Worker.objects.alive().filter(queue=queue).exists():
        limit = TIME_LIMITS.get(Queue(queue), DEFAULT_TIME_LIMIT)
        broker().send_task(WORK_TASK, [queue], queue=queue, time_limit=limit, retry=False)


def forget_messages() -> None:
    """SQLite's transport keeps each message that it has delivered until the queue is purged."""
    with broker().connection_for_write() as connection:
        for queue in Queue.values:
            connection.default_channel.queue_purge(queue)
