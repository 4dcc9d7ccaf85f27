"""Naming a process so that others can tell when it has died.

Each holds a lock on a file of its name, which the system releases however the process ends. So processes that
share a home see a death at once; those on other machines go by heartbeats.
"""

import fcntl
import logging
import os
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from jobs.models import HEARTBEAT_SECONDS, Worker

logger = logging.getLogger(__name__)


def lock_folder() -> Path:
    return settings.HOME / "processes"


@cache
def process_name() -> str:
    name = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(4)}"  # process numbers are reused
    lock_folder().mkdir(exist_ok=True)
    fcntl.flock(os.open(lock_folder() / name, os.O_CREAT | os.O_WRONLY, 0o600), fcntl.LOCK_EX)
    return name


def is_known_dead(name: str) -> bool:
    try:
        with (lock_folder() / name).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError:  # it holds its lock, or it has another home
        return False
    return True


def locks_of_the_dead() -> list[Path]:
    return [path for path in lock_folder().glob("*") if is_known_dead(path.name)]


def start_heartbeat(beat: Callable[[], object]) -> threading.Event:
    """Call `beat` every few seconds until the returned event is set."""
    stopped = threading.Event()

    def keep_beating() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            try:
                beat()
            except Error as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
        connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    return stopped


@contextmanager
def heartbeat(beat: Callable[[], object]) -> Iterator[None]:
    stopped = start_heartbeat(beat)
    try:
        yield
    finally:
        stopped.set()


def report_alive(queue: str, state: str = Worker.State.SERVING) -> None:
    beat = {"state": state, "heartbeat_at": timezone.now()}
    Worker.objects.update_or_create(process=process_name(), queue=queue, defaults=beat)
