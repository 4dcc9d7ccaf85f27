import os
import sys
from typing import Any

from django.core.management import BaseCommand, CommandParser

THREADS = 8  # galleries ask for many images at once, and a slow upload holds one thread


class Command(BaseCommand):
    help = "Run the web server alone, until stopped."
    requires_system_checks: Any = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000")
        parser.add_argument("--processes", type=int, default=2)

    def handle(self, bind: str, processes: int, **_: Any) -> None:
        options = [f"--bind={bind}", f"--workers={processes}", f"--threads={THREADS}", "--preload"]
        # A pasted list of identifiers lives in the URL.
        options += ["--limit-request-line=0", "--log-level=warning", "--no-control-socket"]
        os.execv(sys.executable, [sys.executable, "-m", "gunicorn", *options, "triage_site.wsgi"])
