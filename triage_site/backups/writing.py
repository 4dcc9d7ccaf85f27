"""Writing one consistent archive of an installation that may be in use."""

import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from tqdm import tqdm

from jobs.chunks import chunks
from triage_site.backups.archive import FILES, FORMAT, MANIFEST, VERSION, Manifest, TableEntry, rows_member
from triage_site.backups.files import Fault, files_in_use, is_intact
from triage_site.backups.tables import Table, columns_of, dump_rows, label_of, snapshot, tables

MAX_STARTS = 3


def write_backup(path: Path) -> dict[str, Fault]:
    """Gives the files that are missing or damaged; everything else is in the archive."""
    for _ in range(MAX_STARTS):
        faults = write_snapshot(path)
        # A missing file that nothing names any more was deleted, with its row, just after the snapshot began.
        if not faults or faults.keys() <= files_in_use().keys():
            break
    return faults


def write_snapshot(path: Path) -> dict[str, Fault]:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive, snapshot():
        created_at = timezone.now()
        names = tqdm(files_in_use(), "Files", unit=" files", delay=1)
        faults = {name: fault for name in names if (fault := copy_file(name, archive))}
        file_count = len(archive.filelist)
        manifest = Manifest(
            format=FORMAT,
            version=VERSION,
            created_at=created_at.isoformat(),
            migrations=last_migrations(),
            tables={label_of(table): copy_table(table, archive) for table in tqdm(tables(), "Tables", delay=1)},
            files=file_count,
        )
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return faults


def copy_file(name: str, archive: ZipFile) -> Fault | None:
    member = ZipInfo(FILES + name)
    member.compress_type = ZIP_STORED  # PDFs and images are compressed already
    try:
        file = default_storage.open(name)
    except FileNotFoundError:
        return Fault.MISSING
    with file, archive.open(member, "w", force_zip64=True) as copy:
        copy.writelines(file.chunks())
        return None if is_intact(name, file) else Fault.DAMAGED


def copy_table(table: Table, archive: ZipFile) -> TableEntry:
    count = 0
    with archive.open(rows_member(label_of(table)), "w", force_zip64=True) as copy:
        for rows in chunks(dump_rows(table)):
            copy.write("\n".join([*rows, ""]).encode())
            count += len(rows)
    return TableEntry(columns=list(columns_of(table)), rows=count)


def last_migrations() -> dict[str, str]:
    apps = {table._meta.app_label for table in tables()}
    return {app: name for app, name in MigrationLoader(connection).graph.leaf_nodes() if app in apps}
