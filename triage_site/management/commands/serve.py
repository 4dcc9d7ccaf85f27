import os
import signal
import socket
import sys
import time
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import Error, connection

from jobs.command import DatabaseCommand
from jobs.models import Queue
from jobs.on_call import OnCall
from jobs.running import abandoned, put_back
from triage_site.supervisor import Supervisor

HOST = "127.0.0.1"
CHECK_SECONDS = 0.5
# At least two, so that one long file holds up no other; the one panels process cannot keep up with more than four.
PDF_PROCESSES = min(max(os.cpu_count() or 1, 2), 4)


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
            if stop == signal.SIGINT or signal.getsignal(stop) != signal.SIG_IGN:  # nohup asks us to outlive a hang-up
                signal.signal(stop, lambda *_: sys.exit())
        # However the last run ended, that was not the fault of its jobs, so it does not count as one of their tries.
        put_back(abandoned(), "The server was stopped.")
        self.stdout.write(f"The data is in {settings.HOME}. Ctrl-C stops the server.")
        self.stdout.flush()
        with Supervisor() as supervisor:
            web = ("web", f"--bind={HOST}:{port}")
            supervisor.start(*web, stdout=None)  # it prints the address
            supervisor.wait_for_port(HOST, port)  # first and alone, so that the site answers soon
            on_call = OnCall()
            while True:
                supervisor.keep_running(*web)
                supervisor.keep_running("scheduler")
                staff_the_queues(supervisor, on_call)
                time.sleep(CHECK_SECONDS)


def staff_the_queues(supervisor: Supervisor, on_call: OnCall) -> None:
    try:
        needed = on_call.needed()
    except Error:  # the database is restarting, which the scheduler reports
        connection.close()
        return
    for queue in Queue:
        worker = ("worker", queue, f"--processes={PDF_PROCESSES if queue == Queue.PDF else 1}")
        if queue in needed:
            supervisor.keep_running(*worker)
        else:
            supervisor.stop(*worker)
