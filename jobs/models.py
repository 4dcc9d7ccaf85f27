from datetime import timedelta

from django.db import models
from django.utils import timezone

HEARTBEAT_SECONDS = 10
# Generous, because a beat can wait a minute for SQLite's write lock. Deaths on the same host are seen at once.
PRESUMED_DEAD_AFTER = timedelta(seconds=90)
SCHEDULER = "scheduler"  # stands in place of a queue in the scheduler's own Worker row


class Queue(models.TextChoices):
    """Each kind of work has its own workers, so that none holds up another."""

    FETCH = "fetch"
    PDF = "pdf", "PDF"
    PANELS = "panels"
    RANKING = "ranking"
    TRAINING = "training"


class Priority(models.IntegerChoices):
    AWAITED = 0  # someone is watching
    NORMAL = 1
    BULK = 2


class JobQuerySet(models.QuerySet["Job"]):
    def due(self) -> "JobQuerySet":
        return self.filter(state=Job.State.WAITING, run_after__lte=timezone.now())

    def running(self) -> "JobQuerySet":
        return self.filter(state=Job.State.RUNNING)

    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    name = models.CharField(max_length=200)
    args = models.JSONField(default=list)
    key = models.CharField(max_length=64, help_text="The same for the same name and arguments")
    queue = models.CharField(max_length=20, choices=Queue)
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.SmallIntegerField(default=0)
    claim = models.UUIDField(null=True, db_index=True)
    process = models.CharField(max_length=300, blank=True)
    progress = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    run_after = models.DateTimeField(default=timezone.now)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["state", "queue", "priority", "id"]), models.Index(fields=["key", "state"])]

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


class WorkerQuerySet(models.QuerySet["Worker"]):
    def beating(self) -> "WorkerQuerySet":
        return self.filter(heartbeat_at__gt=timezone.now() - PRESUMED_DEAD_AFTER).exclude(state=Worker.State.GONE)

    def alive(self) -> "WorkerQuerySet":
        return self.beating().exclude(queue=SCHEDULER)

    def idle(self) -> "WorkerQuerySet":
        busy = Job.objects.running().values("process")
        return self.alive().filter(state=Worker.State.SERVING).exclude(process__in=busy)


class Worker(models.Model):
    """A process that serves a queue, or the scheduler."""

    class State(models.TextChoices):
        SERVING = "serving"
        ON_CALL = "on_call"  # the process is `serve`, which starts a worker when the queue has work
        GONE = "gone"

    process = models.CharField(max_length=300)
    queue = models.CharField(max_length=20, choices=[*Queue.choices, (SCHEDULER, "Scheduler")])
    state = models.CharField(max_length=10, choices=State, default=State.SERVING)
    heartbeat_at = models.DateTimeField()

    objects = WorkerQuerySet.as_manager()

    def __str__(self) -> str:
        host, pid, _ = self.process.split(":")
        return f"{host}, process {pid}"

    @property
    def is_beating(self) -> bool:
        return self.state != self.State.GONE and self.heartbeat_at > timezone.now() - PRESUMED_DEAD_AFTER
