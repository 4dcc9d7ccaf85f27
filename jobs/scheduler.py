"""The loop that makes up for lost messages and dead workers, and starts periodic jobs.

It runs no job itself and waits for no worker, so it is never stuck behind the work that it watches.
"""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import connection
from django.db.models import Exists, OuterRef
from django.utils import timezone

from jobs.models import HEARTBEAT_SECONDS, PRESUMED_DEAD_AFTER, SCHEDULER, Job, Priority, Worker
from jobs.processes import is_known_dead, locks_of_the_dead, report_alive
from jobs.registry import job_types
from jobs.running import rescue_abandoned
from jobs.waking import forget_messages, send_message

TICK_SECONDS = 0.5
SECONDS_AFTER_AN_ERROR = 2
KEEP_DONE_FOR = timedelta(days=8)  # longer than any period, since the last run tells when the next is due

logger = logging.getLogger(__name__)


def wake_idle_workers() -> None:
    # Asked first, because it is cheap and the answer is nearly always no.
    if Job.objects.due().exists():
        has_work = Exists(Job.objects.due().filter(queue=OuterRef("queue")))
        for queue in list(Worker.objects.idle().filter(has_work).values_list("queue", flat=True)):
            send_message(queue)


def mark_the_gone() -> None:
    """Each queue keeps its last, to show when it was seen."""
    alive = [worker.pk for worker in Worker.objects.beating() if not is_known_dead(worker.process)]
    gone = list(Worker.objects.exclude(pk__in=alive).order_by("heartbeat_at"))
    if any(worker.state != Worker.State.GONE for worker in gone):
        last = {worker.queue: worker.pk for worker in gone}.values()
        Worker.objects.filter(pk__in=last).update(state=Worker.State.GONE)
        Worker.objects.filter(pk__in=[worker.pk for worker in gone]).exclude(pk__in=last).delete()


def clear_up_after_the_dead() -> None:
    locks = locks_of_the_dead()
    mark_the_gone()
    rescue_abandoned()
    for lock in locks:
        lock.unlink(missing_ok=True)


def start_periodic_jobs() -> None:
    for job_type in job_types().values():
        if job_type.every and not job_type.jobs().filter(created_at__gt=timezone.now() - job_type.every).exists():
            job_type.enqueue(priority=Priority.BULK)


def forget_old_work() -> None:
    Job.objects.filter(state=Job.State.DONE, finished_at__lt=timezone.now() - KEEP_DONE_FOR).delete()
    if not settings.REDIS_URL:
        forget_messages()


def excuse_silence(since: float) -> None:
    """While the machine slept or the database was away, no job could show that it was alive."""
    if time.time() - since > PRESUMED_DEAD_AFTER.total_seconds() / 2:
        Job.objects.running().update(heartbeat_at=timezone.now())


SECONDS_BETWEEN: dict[Callable[[], None], float] = {
    partial(report_alive, SCHEDULER): HEARTBEAT_SECONDS,
    clear_up_after_the_dead: 2,
    start_periodic_jobs: 60,
    forget_old_work: 3600,
    wake_idle_workers: 0,
}


def run_forever() -> None:
    last_tick, next_turn = time.time(), dict.fromkeys(SECONDS_BETWEEN, 0.0)
    while True:
        try:
            excuse_silence(since=last_tick)
            last_tick = time.time()
            for duty, seconds in SECONDS_BETWEEN.items():
                if time.monotonic() >= next_turn[duty]:
                    next_turn[duty] = time.monotonic() + seconds
                    duty()
        except Exception as error:  # the database or the broker is restarting
            logger.warning("The scheduler will try again: %r", error)
            connection.close()
            time.sleep(SECONDS_AFTER_AN_ERROR)
        time.sleep(TICK_SECONDS)
