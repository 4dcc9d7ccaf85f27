from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def plan_for_short_queries(connection: Any, **_: Any) -> None:
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            # It plans for spinning disks, and so reads a whole table for each chunk of rows that we ask for by id.
            cursor.execute("SET random_page_cost = 1.1")
            cursor.execute("SET jit = off")  # compiling a list's query takes several times as long as running it


class SiteConfig(AppConfig):
    name = "triage_site"

    def ready(self) -> None:
        connection_created.connect(plan_for_short_queries)
