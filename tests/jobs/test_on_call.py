from datetime import timedelta

import pytest

from jobs.models import Job, Queue, Worker
from jobs.on_call import OnCall
from jobs.running import claim, work_off


@pytest.fixture
def wait(monkeypatch):
    """wait(seconds) moves the clock."""
    waits = [0]
    monkeypatch.setattr("jobs.on_call.time", type("Clock", (), {"monotonic": lambda: sum(waits)}))
    return waits.append


def test_a_queue_is_needed_while_it_has_work_and_for_a_while_after(declare, wait, settings):
    on_call, train = OnCall(), declare(lambda _: None, Queue.TRAINING)
    train.enqueue("later", delay=timedelta(hours=1))
    assert on_call.needed() == {Queue.FETCH}
    train.enqueue("quick")
    work_off()
    assert Queue.TRAINING in on_call.needed()
    wait(settings.WORKER_IDLE_SECONDS - 1)
    assert Queue.TRAINING in on_call.needed()
    wait(2)
    assert Queue.TRAINING not in on_call.needed()
    train.enqueue("slow")
    claim([Queue.TRAINING])
    for _ in range(2):
        assert Queue.TRAINING in on_call.needed()
        wait(settings.WORKER_IDLE_SECONDS + 1)


def test_queues_without_work_count_as_served_but_get_no_messages(declare):
    OnCall().needed()
    assert set(Worker.objects.alive().values_list("queue", flat=True)) == set(Queue) - {Queue.FETCH}
    assert not Worker.objects.idle().exists()


@pytest.mark.parametrize(("page", "started"), [("add", set(Queue) - {Queue.TRAINING}), ("review", {Queue.RANKING})])
def test_opening_a_page_starts_the_workers_that_it_will_need(topic, client_for, page, started):
    on_call = OnCall()
    on_call.needed()
    client_for("curator").get(f"/topics/{topic.pk}/{page}/")
    assert on_call.needed() == started | {Queue.FETCH}
    work_off()
    assert Job.objects.get().state == "done"
