import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.management import CommandError, CommandParser
from django.db import IntegrityError

from jobs.command import DatabaseCommand
from triage_site.backups.archive import ArchiveError
from triage_site.backups.restoring import restore

DAMAGE = (BadZipFile, zlib.error, KeyError, ValueError, ValidationError, IntegrityError, SuspiciousFileOperation)


class Command(DatabaseCommand):
    help = "Load a backup into an empty installation, on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, file: Path, **_: Any) -> None:
        try:
            with ZipFile(file) as archive:
                manifest = restore(archive)
        except (ArchiveError, OSError) as error:
            raise CommandError(f"Nothing was restored from {file}. {error}") from error
        except DAMAGE as error:
            raise CommandError(f"Nothing was restored from {file}. It is damaged, or not a backup: {error}") from error
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.say(f"Restored {rows:,} rows and {manifest['files']:,} files from the backup of {manifest['created_at']}.")
