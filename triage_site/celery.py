"""The Celery app. Its messages only wake workers; what there is to do is in the job rows."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage_site.settings")

app = Celery("figtriage", include=["jobs.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    # Only prefork enforces time limits, and a forked child could not use CUDA.
    worker_pool_start_method="spawn",
    worker_proc_alive_timeout=300,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
