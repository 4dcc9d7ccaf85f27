"""The site's own jobs."""

from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore

from jobs.models import Queue
from jobs.registry import job


@job(Queue.FETCH, every=timedelta(days=7))
def forget_expired_logins() -> None:
    SessionStore.clear_expired()
