import gc
import threading
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.db import connections
from gunicorn.app.base import BaseApplication

from classification.lifecycle import model_files
from jobs.command import DatabaseCommand
from jobs.waking import broker
from triage_site.accounts.links import first_admin_path

WARM_UP_AFTER_SECONDS = 5  # so that it does not slow the start


def warm_up() -> None:
    model_files.warm_up()
    gc.freeze()  # or every full collection would walk the libraries' objects, in the middle of someone's request


def warm_up_soon(_worker: object) -> None:
    timer = threading.Timer(WARM_UP_AFTER_SECONDS, warm_up)
    timer.daemon = True
    timer.start()


OPTIONS = {
    "post_worker_init": warm_up_soon,
    "threads": 8,  # galleries ask for many images at once, and a slow upload holds one thread
    "preload_app": True,
    "limit_request_line": 0,  # a pasted list of identifiers lives in the URL
    "loglevel": "warning",
    "control_socket_disable": True,
}


class Server(BaseApplication):
    def __init__(self, **options: Any) -> None:
        self.options = OPTIONS | options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from triage_site.wsgi import application

        broker().connection_for_write().release()  # imports the transport, which the first upload would wait for
        connections.close_all()  # the processes that are forked next must not share one
        return application


class Command(DatabaseCommand):
    help = "Run the web server alone, until stopped."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--processes", type=int, default=2, metavar="N")

    def handle(self, bind: str, processes: int, **_: Any) -> None:
        address = settings.PUBLIC_URL or f"http://{bind}"
        greeting = f"Figtriage is at {address}/"
        if path := first_admin_path():
            greeting += f"\nCreate the first admin at {address}{path}"
        Server(bind=bind, workers=processes, when_ready=lambda _: print(greeting, flush=True)).run()
