import socket
from typing import Any

from django.core.management import BaseCommand, CommandError

from jobs.models import Worker


class Command(BaseCommand):
    help = "Fail unless a worker or scheduler on this host has a recent heartbeat: a container's health check."
    requires_system_checks: Any = []

    def handle(self, **_: Any) -> None:
        host = socket.gethostname()
        if not Worker.objects.beating().filter(process__startswith=f"{host}:").exists():
            raise CommandError(f"No worker or scheduler on {host} has a recent heartbeat.")
