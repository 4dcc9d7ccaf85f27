from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created


def expect_quick_seeks(connection: Any, **_: Any) -> None:
    """PostgreSQL plans for spinning disks, and so reads a whole table for each chunk of rows that we ask for by id."""
    if connection.vendor == "postgresql":
        with connection.connection.cursor() as cursor:
            cursor.execute("SET random_page_cost = 1.1")


class SiteConfig(AppConfig):
    name = "triage_site"

    def ready(self) -> None:
        connection_created.connect(expect_quick_seeks)
