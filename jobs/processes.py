"""Naming a process so that others can tell when it has died."""

import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import psutil
from django.db import Error, connection

from jobs.models import HEARTBEAT_SECONDS

logger = logging.getLogger(__name__)


def process_name(pid: int | None = None) -> str:
    # Process numbers are reused, so the name includes the start time (since boot: the clock can be reset).
    process = psutil.Process(pid)
    return f"{socket.gethostname()}:{process.pid}:{process.create_time() - psutil.boot_time():.1f}"


def is_known_dead(name: str) -> bool:
    host, pid, _ = name.split(":")
    if host != socket.gethostname():
        return False
    try:
        return process_name(int(pid)) != name or psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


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
