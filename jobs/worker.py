"""What a Celery worker process does: announce itself, and run jobs when woken."""

import os
import time
from typing import Any

from celery import shared_task
from celery.signals import setup_logging, worker_process_init
from django.db import close_old_connections

from jobs.processes import report_alive, start_heartbeat
from jobs.registry import job_types
from jobs.running import run_next
from jobs.waking import WORK_TASK, wake

QUEUE_VARIABLE = "FIGTRIAGE_WORKER_QUEUE"  # spawned children learn their queue from the environment
SHIFT_SECONDS = 60  # Celery's time limit is for a whole task, so a task must not take on new jobs for ever


@shared_task(name=WORK_TASK)
def work(queue: str) -> None:
    close_old_connections()
    end_of_shift = time.monotonic() + SHIFT_SECONDS
    while run_next([queue]):
        if time.monotonic() > end_of_shift:
            wake(queue)
            return


@setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery leaves logging alone if anything listens to this signal."""


@worker_process_init.connect
def report_for_work(**_: Any) -> None:
    queue, parent = os.environ[QUEUE_VARIABLE], os.getppid()

    def beat() -> None:
        if os.getppid() != parent:
            os._exit(1)  # nothing can wake an orphan, yet it would look alive
        report_alive(queue)

    start_heartbeat(beat)
    beat()
    for job_type in job_types().values():
        if job_type.queue == queue and job_type.warm_up:
            job_type.warm_up()
