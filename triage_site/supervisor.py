"""Running several of our own commands as one program."""

import logging
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any, Self

import psutil
from django.conf import settings
from django.core.management import CommandError

CHECK_SECONDS = 1

logger = logging.getLogger(__name__)


class Supervisor:
    def __init__(self) -> None:
        self.children: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        """Jobs are safe to stop at any line, so there is no need to wait for them."""
        family = psutil.Process().children(recursive=True)
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(family, timeout=CHECK_SECONDS)

    def start(self, *command: str) -> None:
        # One thread each: the processes already fill the cores.
        environment = {"OMP_NUM_THREADS": "1", **os.environ}
        arguments = [sys.executable, str(settings.SOURCE / "manage.py"), *command]
        self.children[command] = subprocess.Popen(arguments, env=environment, stdin=subprocess.DEVNULL)

    def wait_for_port(self, host: str, port: int) -> None:
        while all(child.poll() is None for child in self.children.values()):
            with suppress(OSError), socket.create_connection((host, port)):
                return
            time.sleep(0.05)
        raise CommandError("The web server did not start; its error is above.")

    def keep_alive(self) -> None:
        while True:
            time.sleep(CHECK_SECONDS)
            for command, child in self.children.items():
                if child.poll() is not None:
                    logger.warning("`%s` ended with status %s; starting it again", " ".join(command), child.returncode)
                    self.start(*command)
