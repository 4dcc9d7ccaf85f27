from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


class DatabaseCommand(BaseCommand):
    """A command that works on an empty installation, by creating or upgrading the database first."""

    requires_system_checks: Any = []  # they import every view, which a command has no use for

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            migrate_if_needed()
            return super().execute(*args, **options)
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error

    def say(self, message: str) -> None:
        """Progress goes to standard error, leaving standard output for results."""
        self.stderr.write(message, style_func=str)


def migrate_if_needed() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
