"""The loop that makes up for lost messages and dead workers, and starts periodic jobs.

It runs no job itself and waits for no worker, so it is never stuck behind the work that it watches.
"""

import itertools
import logging
import time
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from jobs.models import Job, Priority, Queue, Worker
from jobs.processes import is_known_dead
from jobs.registry import job_types
from jobs.running import rescue_abandoned
from jobs.waking import forget_messages, wake

TICK_SECONDS = 0.5
TICKS_BETWEEN_CHORES = 60
KEEP_DONE_FOR = timedelta(days=8)  # longer than any period, since the last run tells when the next is due

logger = logging.getLogger(__name__)


def wake_idle_workers() -> None:
    for queue in Queue.values:
        jobs = Job.objects.filter(queue=queue)
        if jobs.due().exists():
            busy = jobs.filter(state=Job.State.RUNNING).values("process")
            if Worker.objects.filter(queue=queue).exclude(process__in=busy).exists():
                wake(queue)


def forget_dead_workers() -> None:
    alive = {worker.pk for worker in Worker.objects.alive() if not is_known_dead(worker.process)}
    if dead := set(Worker.objects.values_list("pk", flat=True)) - alive:
        Worker.objects.filter(pk__in=dead).delete()


def start_periodic_jobs() -> None:
    for job_type in job_types().values():
        if job_type.every and not job_type.jobs().filter(created_at__gt=timezone.now() - job_type.every).exists():
            job_type.enqueue(priority=Priority.BULK)


def do_chores() -> None:
    start_periodic_jobs()
    Job.objects.filter(state=Job.State.DONE, finished_at__lt=timezone.now() - KEEP_DONE_FOR).delete()
    if not settings.REDIS_URL:
        forget_messages()


def tick(number: int) -> None:
    if number % TICKS_BETWEEN_CHORES == 0:
        do_chores()
    forget_dead_workers()
    rescue_abandoned()
    wake_idle_workers()


def run_forever() -> None:
    for number in itertools.count():
        try:
            tick(number)
        except Exception as error:  # the database or the broker is restarting
            logger.warning("The scheduler will try again: %r", error)
            connection.close()
        time.sleep(TICK_SECONDS)
