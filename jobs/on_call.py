"""Which queues need a worker now. An idle one would hold hundreds of megabytes for nothing."""

import time

from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from jobs.models import HEARTBEAT_SECONDS, Job, Queue, Worker
from jobs.processes import report_alive
from jobs.registry import JobType, job

ALWAYS_NEEDED = {Queue.FETCH}  # it is light, and runs the periodic jobs
# These load their libraries while a file is still being read.
NEEDED_NEXT = {Queue.PDF: [Queue.PANELS, Queue.RANKING]}


class OnCall:
    """Stands in for the workers that are not needed, so that their queues do not look abandoned."""

    def __init__(self) -> None:
        self.needed_until = dict.fromkeys(Queue, float("-inf"))
        self.last_job = Job.objects.order_by("pk").values_list("pk", flat=True).last() or 0
        self.next_beat: dict[Queue, float] = {}

    def needed(self) -> set[Queue]:
        now = time.monotonic()
        for busy in self._busy_queues():
            for queue in [busy, *NEEDED_NEXT.get(busy, [])]:
                self.needed_until[queue] = now + settings.WORKER_IDLE_SECONDS
        needed = ALWAYS_NEEDED | {queue for queue, until in self.needed_until.items() if until >= now}
        for queue in set(Queue) - needed:
            if now >= self.next_beat.get(queue, now):
                report_alive(queue, Worker.State.ON_CALL)
                self.next_beat[queue] = now + HEARTBEAT_SECONDS
        return needed

    def _busy_queues(self) -> set[Queue]:
        """A quick job may have come and gone since the last look."""
        new = Job.objects.filter(pk__gt=self.last_job, run_after__lte=timezone.now())
        last_of_each = dict(new.values_list("queue").annotate(Max("pk")))
        self.last_job = max(last_of_each.values(), default=self.last_job)
        at_work = Job.objects.due() | Job.objects.running()
        return {queue for queue in Queue if queue in last_of_each or at_work.filter(queue=queue).exists()}


@job(Queue.PDF)
def get_ready() -> None:
    """It only has to wait in the queue."""


@job(Queue.RANKING)
def get_ready_to_rank() -> None:
    """It only has to wait in the queue."""


def expect_files() -> None:
    """Have the workers start while someone is still choosing what to upload."""
    _call_in(get_ready)


def expect_decisions() -> None:
    """Have the worker that re-ranks start while someone is still reading the first paper."""
    _call_in(get_ready_to_rank)


def _call_in(waker: JobType) -> None:
    if Worker.objects.alive().filter(queue=waker.queue, state=Worker.State.ON_CALL).exists():
        waker.enqueue()
