"""Claiming a job, running it, and recording how it ended."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import tenacity
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q
from django.utils import timezone

from jobs.models import PRESUMED_DEAD_AFTER, Job, JobQuerySet, Queue
from jobs.processes import heartbeat, is_known_dead, process_name
from jobs.registry import JobFailed, job_types, running_job
from jobs.waking import wake

MAX_ATTEMPTS = 3
RETRY_DELAY = timedelta(seconds=3)  # times the attempts so far
POLL_SECONDS = 0.2

logger = logging.getLogger(__name__)


def claim(queues: Sequence[str]) -> list[Job]:
    """Take the most urgent due job, and others of its kind if they can share a call. Twins never run side by side."""
    running = Job.objects.running()
    due = Job.objects.due().filter(queue__in=queues).exclude(key__in=running.values("key")).order_by("priority", "id")
    if not due.exists():  # the usual answer, which takes no lock
        return []
    with one_claim_at_a_time():
        # A locked job is being asked for again, by a transaction whose changes it must see. It has its turn later.
        free = due.select_for_update(skip_locked=True)
        if not (first := free.first()):
            return []
        chosen, job_type = [first], job_types().get(first.name)
        # A job that has failed before runs alone, so that one bad input cannot take others down with it.
        if job_type and job_type.batch > 1 and first.attempts == 0:
            alike = free.filter(name=first.name, priority=first.priority, attempts=0)[: job_type.batch]
            chosen = list({job.key: job for job in alike}.values())
        ids, token = [job.pk for job in chosen], uuid.uuid4()
        if first.attempts == 0:  # twins that were queued at one instant are all served by this run
            twins = free.filter(key__in=[job.key for job in chosen]).exclude(pk__in=ids)
            Job.objects.filter(pk__in=list(twins.values_list("pk", flat=True))).delete()
        Job.objects.filter(pk__in=ids).update(
            state=Job.State.RUNNING,
            claim=token,
            process=process_name(),
            attempts=F("attempts") + 1,
            heartbeat_at=timezone.now(),
        )
        return list(Job.objects.filter(claim=token).order_by("id"))


@contextmanager
def one_claim_at_a_time() -> Iterator[None]:
    """Or two workers could each take one of two twins. SQLite has one writer in any case."""
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('claiming a job'))")
        yield


def run_next(queues: Sequence[str] = Queue.values) -> bool:
    """Run one due job; say whether there was one."""
    jobs = claim(queues)
    if not jobs:
        return False
    first, started = jobs[0], time.monotonic()
    ours = Job.objects.running().filter(claim=first.claim)
    outer = running_job.set(first)
    try:
        with heartbeat(lambda: ours.update(heartbeat_at=timezone.now())):
            job_types()[first.name](*(arg for job in jobs for arg in job.args))
    except JobFailed as failure:
        # Which job of a batch it was shows when each is tried alone.
        record(give_up if len(jobs) == 1 else retry_or_give_up, ours, str(failure))
    except KeyboardInterrupt:
        put_back(ours, "The command was stopped.")
        raise
    except Exception as crash:
        logger.exception("Job %s (%s) crashed on attempt %s", first.pk, first.name, first.attempts)
        record(retry_or_give_up, ours, reason_for(crash), RETRY_DELAY * first.attempts)
    else:
        record(finish, ours)
        logger.info("Job %s (%s) took %.2f s", first.pk, first.name, time.monotonic() - started)
    finally:
        running_job.reset(outer)
    return True


def reason_for(crash: Exception) -> str:
    """Curators may read it, so it leaves out the server's paths. The log has them."""
    return f"{type(crash).__name__}: {getattr(crash, 'strerror', None) or crash}"


@tenacity.retry(
    retry=tenacity.retry_if_exception_type((OperationalError, InterfaceError)),
    before_sleep=lambda _: connection.close(),
    wait=tenacity.wait_fixed(1),
    stop=tenacity.stop_after_delay(PRESUMED_DEAD_AFTER),  # by then the scheduler will have taken the job back
    reraise=True,
)
def record(outcome: Callable[..., None], *args: Any) -> None:
    """Write down how a job ended, waiting for a database that is restarting."""
    outcome(*args)


def finish(jobs: JobQuerySet) -> None:
    jobs.update(state=Job.State.DONE, finished_at=timezone.now(), error="")


def put_back(jobs: JobQuerySet, reason: str) -> None:
    """Let running jobs wait again without counting this attempt."""
    jobs.update(state=Job.State.WAITING, attempts=F("attempts") - 1, error=reason, run_after=timezone.now())


def retry_or_give_up(jobs: JobQuerySet, reason: str, delay: timedelta = timedelta()) -> None:
    give_up(jobs.filter(attempts__gte=MAX_ATTEMPTS), f"Failed {MAX_ATTEMPTS} times. {reason}")
    jobs.update(state=Job.State.WAITING, error=reason, run_after=timezone.now() + delay)


def give_up(jobs: JobQuerySet, reason: str, state: str = Job.State.FAILED) -> None:
    for job in jobs.all():
        with transaction.atomic():
            ended = jobs.filter(pk=job.pk).update(state=state, error=reason, finished_at=timezone.now())
            if ended:
                tell_of_failure(job, reason)
        logger.info("Job %s (%s) %s: %s", job.pk, job.name, state, reason)


def tell_of_failure(job: Job, reason: str) -> None:
    """The job ends even if its handler crashes, or the scheduler would try to end it for ever and do nothing else."""
    job_type = job_types().get(job.name)
    if job_type and job_type.on_failure:
        try:
            with transaction.atomic():
                job_type.on_failure(reason, *job.args)
        except (OperationalError, InterfaceError):  # the database is busy or restarting, which passes
            raise
        except Exception:
            logger.exception("The failure handler of job %s (%s) crashed", job.pk, job.name)


def cancel(jobs: JobQuerySet) -> int:
    """Stop unfinished jobs and set failed ones aside; say how many there were."""
    count = jobs.filter(state=Job.State.FAILED).update(state=Job.State.CANCELLED) + jobs.unfinished().count()
    give_up(jobs.unfinished(), "Cancelled by an admin.", Job.State.CANCELLED)
    return count


def retry(jobs: JobQuerySet) -> int:
    """Queue failed and cancelled jobs again; say how many there were."""
    ended = jobs.filter(state__in=[Job.State.FAILED, Job.State.CANCELLED])
    queues = set(ended.values_list("queue", flat=True))
    count = ended.update(state=Job.State.WAITING, attempts=0, run_after=timezone.now(), finished_at=None, progress="")
    for queue in queues:
        wake(queue)
    return count


def abandoned() -> JobQuerySet:
    """Running jobs whose process has died or fallen silent."""
    running = Job.objects.running()
    dead = [process for process in set(running.values_list("process", flat=True)) if is_known_dead(process)]
    # Asked anew by each update, so that a job that has beaten meanwhile is left alone.
    return running.filter(Q(process__in=dead) | Q(heartbeat_at__lt=timezone.now() - PRESUMED_DEAD_AFTER))


def rescue_abandoned() -> None:
    if (jobs := abandoned()).exists():
        retry_or_give_up(jobs, "Its worker died or ran out of time.")


def work_off(queues: Sequence[str] = Queue.values) -> None:
    """Run jobs in this process until none is due."""
    while run_next(queues):
        pass


def work_until(is_done: Callable[[], bool], queues: Sequence[str]) -> None:
    """Run jobs in this process, beside any workers, until `is_done`: commands finish with or without a server."""
    rescue_abandoned()
    while not is_done():
        if not run_next(queues):
            time.sleep(POLL_SECONDS)
            rescue_abandoned()
