"""The Celery app. Its messages only wake workers; what there is to do is in the job rows."""

import os
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage_site.settings")
warnings.simplefilter("ignore", SecurityWarning)  # it is about running as root with pickled messages; ours are JSON

app = Celery("figtriage", include=["jobs.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    # Only prefork enforces time limits, and a forked child could not use CUDA.
    worker_pool_start_method="spawn",
    worker_proc_alive_timeout=300,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
