"""Declaring jobs and putting them in a queue.

A job may run twice, or stop at any line, so each must be safe to repeat.
"""

import hashlib
import json
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Least
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from jobs.models import Job, JobQuerySet, Priority, Queue
from jobs.waking import wake

running_job: ContextVar[Job | None] = ContextVar("running_job", default=None)
_declared: dict[str, "JobType"] = {}


class JobFailed(Exception):
    """An expected failure, with a message for users. Trying again would not help."""


@dataclass(frozen=True)
class JobType:
    function: Callable[..., None]
    queue: Queue
    batch: int = 1  # above 1, the arguments of up to this many waiting jobs are joined into one call
    every: timedelta | None = None
    on_failure: Callable[..., None] | None = None  # called with the message, then the job's arguments
    warm_up: Callable[[], object] | None = None  # called when a worker of the queue starts
    subject: Callable[..., object] | None = None  # given the job's arguments, names for an admin what it works on

    @property
    def name(self) -> str:
        """Stored with each job, so it leaves out the module, which may move. Renaming it takes a migration."""
        return self.function.__name__

    def __call__(self, *args: Any) -> None:
        self.function(*args)

    def key(self, *args: Any) -> str:
        return hashlib.sha256(json.dumps([self.name, args]).encode()).hexdigest()

    def jobs(self, *args: Any) -> JobQuerySet:
        """The jobs with just these arguments."""
        return Job.objects.filter(key=self.key(*args))

    def enqueue(self, *args: Any, priority: int | None = None, delay: timedelta = timedelta()) -> None:
        """Queue a call, unless the same one is waiting. By default it is as urgent as the job that asks for it."""
        if priority is None:
            priority = parent.priority if (parent := running_job.get()) else Priority.NORMAL
        run_after = timezone.now() + delay
        # The update locks the waiting twin until we commit, so that it cannot run without seeing our changes.
        # One that someone else has locked is passed over: waiting for it, with our own rows locked, could deadlock.
        free = self.jobs(*args).filter(state=Job.State.WAITING).select_for_update(skip_locked=True)
        with transaction.atomic(savepoint=False):
            twin = Job.objects.filter(pk__in=free.values("pk")[:1])
            reused = twin.update(priority=Least("priority", priority), run_after=Least("run_after", Value(run_after)))
        if not reused:
            Job.objects.create(
                name=self.name, args=args, key=self.key(*args), queue=self.queue, priority=priority, run_after=run_after
            )
        if not delay:
            transaction.on_commit(lambda: wake(self.queue), robust=True)


def job(queue: Queue, **options: Any) -> Callable[[Callable[..., None]], JobType]:
    """Declare a job. Its module must be imported by an app's `tasks` module."""

    def declare(function: Callable[..., None]) -> JobType:
        job_type = JobType(function, queue, **options)
        if _declared.setdefault(job_type.name, job_type).function.__module__ != function.__module__:
            raise ImproperlyConfigured(f"Two jobs are called {job_type.name}.")
        return job_type

    return declare


@cache
def job_types() -> dict[str, JobType]:
    autodiscover_modules("tasks")
    return _declared


def report_progress(message: str) -> None:
    """Say what the running job is doing, and stop it if it has been cancelled or given to another worker."""
    job = running_job.get()
    if job and not Job.objects.running().filter(claim=job.claim).update(progress=message[:200]):
        raise JobFailed("Cancelled.")
