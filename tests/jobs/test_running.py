import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction

from jobs import running
from jobs.models import Job, Priority, Queue
from jobs.registry import JobFailed, report_progress
from jobs.running import MAX_ATTEMPTS, cancel, claim, retry, run_next, work_off


def outcomes():
    return list(Job.objects.order_by("pk").values_list("state", "attempts"))


def test_urgent_jobs_go_first_and_equals_in_order(declare):
    done = []
    note = declare(lambda word: done.append(word))
    for word, priority in [("bulk", Priority.BULK), ("first", None), ("second", None), ("now", Priority.AWAITED)]:
        note.enqueue(word, priority=priority)
    work_off()
    assert done == ["now", "first", "second", "bulk"]


def test_a_waiting_twin_is_reused_and_made_as_urgent_as_the_new_call(declare):
    nothing = declare(lambda _: None)
    nothing.enqueue(1, priority=Priority.BULK, delay=timedelta(hours=1))
    assert not run_next()
    nothing.enqueue(1, priority=Priority.AWAITED)
    nothing.enqueue(1, priority=Priority.BULK, delay=timedelta(hours=1))
    assert Job.objects.due().get().priority == Priority.AWAITED
    assert Job.objects.count() == 1


def test_a_job_asked_for_while_it_runs_waits_and_then_runs_again(declare):
    nothing = declare(lambda: None)
    nothing.enqueue()
    [first] = claim([Queue.PDF])
    nothing.enqueue()
    assert claim([Queue.PDF]) == []
    running.finish(Job.objects.filter(pk=first.pk))
    assert run_next()


def test_a_job_is_undone_with_the_transaction_that_asked_for_it(declare):
    nothing = declare(lambda: None)
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        nothing.enqueue()
        raise ZeroDivisionError
    assert outcomes() == []


def test_a_follow_up_is_as_urgent_as_its_parent_and_stays_in_its_own_queue(declare):
    def follow_up():
        pass

    later = declare(follow_up, Queue.PANELS)
    declare(lambda: later.enqueue()).enqueue(priority=Priority.AWAITED)
    work_off([Queue.PDF])
    assert Job.objects.due().get(queue=Queue.PANELS).priority == Priority.AWAITED


def test_one_bad_input_does_not_fail_the_rest_of_its_batch(declare, make_due):
    calls, failures = [], []

    def divide(*numbers):
        calls.append(numbers)
        return [1 / number for number in numbers]

    batched = declare(divide, batch=3, on_failure=lambda *told: failures.append(told))
    for number in (1, 0, 2, 4):
        batched.enqueue(number)
    for _ in range(MAX_ATTEMPTS + 1):
        work_off()
        make_due()
    assert calls == [(1, 0, 2), (4,), (1,), (0,), (2,), (0,)]
    assert outcomes() == [("done", 2), ("failed", 3), ("done", 2), ("done", 1)]
    assert failures == [("Failed 3 times. ZeroDivisionError: division by zero", 0)]


def test_an_expected_failure_is_final(declare):
    def fail():
        raise JobFailed("No use.")

    declare(fail).enqueue()
    work_off()
    assert (outcomes(), Job.objects.get().error) == ([("failed", 1)], "No use.")


def test_an_expected_failure_spares_the_rest_of_its_batch(declare):
    def refuse_zero(*numbers):
        if 0 in numbers:
            raise JobFailed("No use.")

    batched = declare(refuse_zero, batch=2)
    batched.enqueue(0)
    batched.enqueue(1)
    work_off()
    assert outcomes() == [("failed", 2), ("done", 2)]


def test_a_crash_is_recorded_without_the_servers_paths(declare, tmp_path):
    declare(lambda: tmp_path.read_text()).enqueue()
    work_off()
    assert Job.objects.get().error == "IsADirectoryError: Is a directory"


def test_ctrl_c_does_not_use_up_a_try(declare):
    def interrupted():
        raise KeyboardInterrupt

    declare(interrupted).enqueue()
    with pytest.raises(KeyboardInterrupt):
        work_off()
    assert outcomes() == [("waiting", 0)]


def test_a_cancelled_job_stops_at_its_next_report_and_can_be_retried(declare):
    steps, failures = [], []

    def long_job():
        steps.append("began")
        if len(steps) == 1:
            cancel(Job.objects.all())
        report_progress("half way")
        steps.append("ended")

    declare(long_job, on_failure=failures.append).enqueue()
    work_off()
    assert (outcomes(), steps, failures) == ([("cancelled", 1)], ["began"], ["Cancelled by an admin."])
    assert retry(Job.objects.all()) == 1
    work_off()
    assert (outcomes(), steps[-1]) == ([("done", 1)], "ended")


def test_a_job_that_this_release_does_not_know_fails_visibly(declare, make_due):
    Job.objects.create(name="gone.long_ago", queue=Queue.PDF)
    for _ in range(MAX_ATTEMPTS):
        make_due()
        work_off()
    assert "gone.long_ago" in Job.objects.get(state="failed").error


@pytest.mark.django_db(transaction=True)
def test_the_end_of_a_job_is_recorded_once_the_database_is_back(declare):
    outage = []

    def fail_during_the_outage(execute, *arguments):
        if outage:
            raise outage.pop()
        return execute(*arguments)

    declare(lambda: outage.append(OperationalError("the server closed the connection"))).enqueue()
    with connection.execute_wrapper(fail_during_the_outage):
        work_off()
    assert outcomes() == [("done", 1)]


@pytest.mark.django_db(transaction=True)
def test_asking_for_a_job_never_waits_for_another_asker_and_one_run_serves_both(declare):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    runs = []
    refit = declare(lambda: runs.append(1))
    refit.enqueue()
    with ThreadPoolExecutor(1) as other, transaction.atomic():
        refit.enqueue()
        other.submit(lambda: (refit.enqueue(), connection.close())).result(timeout=60)
    assert Job.objects.count() == 2
    work_off()
    assert (runs, outcomes()) == ([1], [("done", 1)])


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_never_share_a_job(declare):
    done, start = [], threading.Barrier(4)
    note = declare(lambda number: done.append(number))
    for number in range(60):
        note.enqueue(number)

    def worker(_):
        start.wait()
        work_off()
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(worker, range(4)))
    assert sorted(done) == list(range(60))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("has_a_twin", [False, True])
def test_a_job_that_is_being_asked_for_again_holds_up_no_worker_and_runs_afterwards(declare, has_a_twin):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time.")
    done = []
    note = declare(lambda word: done.append(word))
    note.enqueue("asked again")
    note.enqueue("other")
    with ThreadPoolExecutor(1) as other, transaction.atomic():
        note.enqueue("asked again")
        if has_a_twin:
            other.submit(note.enqueue, "asked again").result(timeout=60)
        other.submit(lambda: (work_off(), connection.close())).result(timeout=60)
        assert done == ["other"] + ["asked again"] * has_a_twin
    work_off()
    assert done == ["other"] + ["asked again"] * (1 + has_a_twin)


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_never_each_take_a_twin(declare):
    nothing, start = declare(lambda _: None), threading.Barrier(4)
    Job.objects.bulk_create(
        Job(name=nothing.name, args=[n // 4], key=nothing.key(n // 4), queue=Queue.PDF, attempts=1) for n in range(80)
    )

    def worker(_):
        start.wait()
        while claim([Queue.PDF]):
            pass
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(worker, range(4)))
    assert sorted(Job.objects.running().values_list("args", flat=True)) == [[n] for n in range(20)]
