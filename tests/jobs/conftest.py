import subprocess
import sys
from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.models import Job, Queue, Worker
from jobs.processes import lock_folder, process_name
from jobs.registry import job

HOLD_A_LOCK = "import fcntl, sys; fcntl.flock(file := open(sys.argv[1], 'w'), fcntl.LOCK_EX); print(); input()"


@pytest.fixture
def declare(db, monkeypatch):
    """declare(function, **options) makes a job that lasts for one test, and hides the site's own."""
    declared = {}
    monkeypatch.setattr("jobs.registry._declared", declared)
    for module in ("running", "scheduler"):
        monkeypatch.setattr(f"jobs.{module}.job_types", lambda: declared)
    return lambda function, queue=Queue.PDF, **options: job(queue, **options)(function)


@pytest.fixture
def make_due():
    return lambda: Job.objects.update(run_after=timezone.now() - timedelta(seconds=1))


@pytest.fixture
def neighbour(db):
    """Another process of this installation, which has a `name` and can be killed."""
    process_name()
    name = "here:1:neighbour"
    command = [sys.executable, "-uc", HOLD_A_LOCK, lock_folder() / name]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.name = name
        Worker.objects.create(process=name, queue=Queue.PDF, heartbeat_at=timezone.now())
        yield process
        process.kill()
