import os
import tempfile
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError, CommandParser

from documents.models import Paper
from jobs.command import DatabaseCommand
from triage_site.backups.archive import ArchiveError, read_manifest
from triage_site.backups.writing import write_backup


class Command(DatabaseCommand):
    help = "Write the database and all stored files to one archive. The site may be in use meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a new file, or an earlier backup to replace")

    def handle(self, file: Path, **_: Any) -> None:
        try:
            replacing = replaces_a_backup(file)
            with tempfile.TemporaryDirectory(dir=file.parent, prefix=f"{file.name}.partial-") as folder:
                partial = Path(folder, "archive")
                partial.touch(mode=0o600)  # it holds password hashes
                faults = write_backup(partial)
                if faults and replacing:  # the earlier backup may have the only good copies
                    file = file.with_name(f"{file.name}.incomplete")
                with partial.open("rb") as written:
                    os.fsync(written.fileno())
                partial.replace(file)
        except OSError as error:
            raise CommandError(f"No backup was written to {file}: {error}") from error
        for name, fault in faults.items():
            self.say(f"{fault}: {name}")
        self.say(f"Wrote {file} ({file.stat().st_size / 2**20:,.1f} MB).")
        if faults:
            raise CommandError(f"Stored files are missing or damaged: {len(faults):,}. The backup has everything else.")


def replaces_a_backup(file: Path) -> bool:
    """Refuses to replace anything else."""
    if not file.exists() or (file.is_file() and not file.stat().st_size):
        return False
    try:
        with ZipFile(file) as archive:
            papers = read_manifest(archive)["tables"][Paper._meta.label_lower]["rows"]
    except (ArchiveError, BadZipFile, KeyError, ValueError) as error:
        raise CommandError(f"{file} exists and is not a backup, so it is left alone. Choose another name.") from error
    if papers and not Paper.objects.exists():
        raise CommandError(f"{file} holds papers and this installation has none. Are its settings the right ones?")
    return True
