"""Running several of our own commands as one program."""

import logging
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any, Self

from django.core.management import CommandError

SECONDS_BETWEEN_RESTARTS = 20  # a command that cannot start must not keep a core busy with trying
# Waits for its input to close, which happens however we end, even by kill -9; then kills its whole process group.
WATCHDOG = ["/bin/sh", "-c", "read -r _; kill -s KILL 0"]

logger = logging.getLogger(__name__)


class Supervisor:
    def __init__(self) -> None:
        self.watchdog = subprocess.Popen(WATCHDOG, stdin=subprocess.PIPE, process_group=0)
        self.children: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self.not_before: dict[tuple[str, ...], float] = {}
        self.let_go: set[tuple[str, ...]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        """Jobs are safe to stop at any line, so they are not given time to finish."""
        self.watchdog.communicate()
        for child in self.children.values():
            child.kill()
            child.wait()

    def start(self, *command: str, stdout: int | None = subprocess.DEVNULL) -> None:
        # One thread each: the processes already fill the cores.
        environment = {"OMP_NUM_THREADS": "1", **os.environ}
        self.children[command] = subprocess.Popen(
            [sys.executable, sys.argv[0], *command],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            process_group=self.watchdog.pid,
        )

    def wait_for_port(self, host: str, port: int) -> None:
        while all(child.poll() is None for child in self.children.values()):
            with suppress(OSError), socket.create_connection((host, port)):
                return
            time.sleep(0.05)
        raise CommandError("The web server did not start; its error is above.")

    def keep_running(self, *command: str) -> None:
        if self.is_running(*command) or time.monotonic() < self.not_before.get(command, 0):
            return
        if command in self.children and command not in self.let_go:
            self.not_before[command] = time.monotonic() + SECONDS_BETWEEN_RESTARTS
            status = self.children[command].returncode
            logger.warning("`%s` ended with status %s; starting it again", " ".join(command), status)
        self.let_go.discard(command)
        self.start(*command)

    def stop(self, *command: str) -> None:
        """Ask it to end once its work in hand is done."""
        if self.is_running(*command) and command not in self.let_go:
            self.let_go.add(command)
            self.children[command].terminate()

    def is_running(self, *command: str) -> bool:
        return command in self.children and self.children[command].poll() is None
