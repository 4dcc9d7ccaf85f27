from typing import Any

from django.core.management import BaseCommand

from jobs.scheduler import run_forever


class Command(BaseCommand):
    help = "Start periodic jobs and rescue the jobs of dead workers, until stopped."
    requires_system_checks: Any = []

    def handle(self, **_: Any) -> None:
        run_forever()
