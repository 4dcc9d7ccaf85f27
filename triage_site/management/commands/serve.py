import os
import signal
import socket
import sys
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from jobs.command import DatabaseCommand
from jobs.models import Queue
from jobs.running import abandoned, put_back
from triage_site.accounts.links import first_admin_path
from triage_site.supervisor import Supervisor

HOST = "127.0.0.1"
MAX_PDF_PROCESSES = 4


class Command(DatabaseCommand):
    help = "Run the site, its workers and the scheduler on this machine, until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, port: int, **_: Any) -> None:
        try:
            socket.create_server((HOST, port)).close()
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot use port {port} ({error}). Choose another with --port.") from error
        for stop in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(stop, lambda *_: sys.exit())
        processes = {Queue.PDF: min(os.cpu_count() or 1, MAX_PDF_PROCESSES)}
        try:
            with Supervisor() as supervisor:
                supervisor.start("web", f"--bind={HOST}:{port}")
                supervisor.wait_for_port(HOST, port)
                self.announce(settings.PUBLIC_URL or f"http://{HOST}:{port}")
                supervisor.start("scheduler")
                for queue in Queue:
                    supervisor.start("worker", queue, f"--processes={processes.get(queue, 1)}")
                supervisor.keep_alive()
        finally:
            put_back(abandoned(), "The server was stopped.")

    def announce(self, address: str) -> None:
        self.stdout.write(f"Figtriage is at {address}/ and keeps its data in {settings.HOME}. Ctrl-C stops it.")
        if path := first_admin_path():
            self.stdout.write(f"Create the first admin at {address}{path}")
        self.stdout.flush()
