import time
from datetime import timedelta
from queue import Empty

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from jobs import scheduler
from jobs.models import SCHEDULER, Job, Queue, Worker
from jobs.processes import lock_folder, report_alive
from jobs.running import MAX_ATTEMPTS, claim, work_off
from jobs.waking import broker, forget_messages

LONG_AGO = timezone.now() - timedelta(days=30)


def run_on(process, **fields):
    [job] = claim([Queue.PDF])
    Job.objects.filter(pk=job.pk).update(process=process, **fields)


def state():
    return Job.objects.get().state


@pytest.fixture
def messages():
    """messages() takes the waiting messages from the broker, and says how many there were."""
    with broker().connection_for_read() as connection:

        def take():
            try:
                connection.default_channel._get(Queue.PDF.value)
            except Empty:
                return 0
            return 1 + take()

        forget_messages()
        yield take


def test_the_job_of_a_killed_process_is_rescued_at_once(declare, neighbour):
    declare(lambda: None).enqueue()
    run_on(neighbour.name)
    scheduler.clear_up_after_the_dead()
    assert (state(), Worker.objects.alive().count()) == ("running", 1)
    neighbour.kill()
    neighbour.wait()
    scheduler.clear_up_after_the_dead()
    assert (state(), Worker.objects.alive().count()) == ("waiting", 0)
    assert not (lock_folder() / neighbour.name).exists()


def test_a_process_on_another_machine_is_judged_by_its_heartbeat_and_its_job_fails_in_the_end(declare):
    failures = []
    declare(lambda: None, on_failure=failures.append).enqueue()
    for _ in range(MAX_ATTEMPTS):
        run_on("elsewhere:1:a")
        scheduler.clear_up_after_the_dead()
        assert state() == "running"
        Job.objects.update(heartbeat_at=LONG_AGO)
        scheduler.clear_up_after_the_dead()
    assert (state(), failures) == ("failed", ["Failed 3 times. Its worker died or ran out of time."])


def test_a_job_ends_even_if_its_failure_handler_crashes(declare):
    declare(lambda: None, on_failure=lambda _: Job.objects.get(name="gone")).enqueue()
    run_on("elsewhere:1:a", heartbeat_at=LONG_AGO, attempts=MAX_ATTEMPTS)
    scheduler.clear_up_after_the_dead()
    assert state() == "failed"


@pytest.mark.parametrize(("seconds_away", "outcome"), [(3600, "running"), (1, "waiting")])
def test_a_job_is_not_taken_away_because_the_laptop_slept(declare, seconds_away, outcome):
    declare(lambda: None).enqueue()
    run_on("elsewhere:1:a", heartbeat_at=LONG_AGO)
    scheduler.excuse_silence(since=time.time() - seconds_away)
    scheduler.clear_up_after_the_dead()
    assert state() == outcome


def test_only_an_idle_worker_with_work_to_do_is_woken(declare, neighbour, messages, django_capture_on_commit_callbacks):
    nothing = declare(lambda _: None)
    with django_capture_on_commit_callbacks(execute=True):
        nothing.enqueue(1)
    scheduler.wake_idle_workers()
    assert messages() == 2
    run_on(neighbour.name)
    with django_capture_on_commit_callbacks(execute=True):
        nothing.enqueue(2)
    scheduler.wake_idle_workers()
    assert messages() == 0


def test_a_periodic_job_runs_once_a_period(declare):
    runs = []
    declare(lambda: runs.append(1), every=timedelta(hours=1))
    for _ in range(2):
        scheduler.start_periodic_jobs()
        work_off()
    assert len(runs) == 1
    Job.objects.update(created_at=LONG_AGO)
    scheduler.start_periodic_jobs()
    work_off()
    assert len(runs) == 2


def test_old_finished_jobs_are_forgotten_but_failures_are_kept(db):
    for ending in ("done", "failed"):
        Job.objects.create(name="old", queue=Queue.PDF, state=ending, finished_at=LONG_AGO)
    scheduler.forget_old_work()
    assert state() == "failed"


def test_a_container_is_healthy_only_while_a_process_of_its_own_beats(neighbour):
    with pytest.raises(CommandError, match="recent heartbeat"):
        call_command("check_heartbeat")
    report_alive(SCHEDULER)
    call_command("check_heartbeat")
    Worker.objects.update(heartbeat_at=LONG_AGO)
    with pytest.raises(CommandError, match="recent heartbeat"):
        call_command("check_heartbeat")
