"""Loading a backup into an empty installation: all of it, or on any failure nothing."""

from contextlib import ExitStack
from zipfile import ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from tqdm import tqdm

from classification.models import Topic
from documents.models import Paper
from documents.search.indexing import complete_indexes
from jobs.command import migrate_if_needed
from jobs.models import Job
from jobs.running import put_back
from triage_site.accounts.models import User
from triage_site.backups.archive import FILES, VERSION, ArchiveError, Manifest, read_manifest, rows_member
from triage_site.backups.tables import Table, columns_of, label_of, load_rows, tables
from triage_site.backups.writing import last_migrations

TOO_NEW = "It was written by a newer release of Figtriage. Upgrade this installation first."


def restore(archive: ZipFile) -> Manifest:
    """An older release's rows are loaded into tables of that release's shape, and then migrated like any others."""
    manifest = read_manifest(archive)
    old_tables = tables_then(manifest)
    refuse_unless_empty()
    with ExitStack() as undo:
        load_files(archive, manifest, undo)
        refuse_unless_empty()  # again, since loading the files may have taken hours
        undo.callback(migrate_if_needed)
        migrate_back_to(manifest["migrations"])
        load_tables(archive, manifest, old_tables)
        undo.callback(empty_tables)
        migrate_if_needed()
        complete_indexes()
        put_back(Job.objects.running(), "It was running when the backup was made.")
        undo.pop_all()
    return manifest


def tables_then(manifest: Manifest) -> list[Table]:
    loader, migrations = MigrationLoader(connection), list(manifest["migrations"].items())
    if manifest["version"] > VERSION or not set(migrations) <= loader.graph.nodes.keys():
        raise ArchiveError(TOO_NEW)
    old_tables = tables(loader.project_state(migrations).apps)
    listed = {label: set(entry["columns"]) for label, entry in manifest["tables"].items()}
    if listed != {label_of(table): set(columns_of(table)) for table in old_tables}:
        raise ArchiveError("Its tables are not those of the release that it names.")
    return old_tables


def refuse_unless_empty() -> None:
    # Other tables may hold what a scheduler wrote while it waited, which is nobody's work.
    if any(table._base_manager.exists() for table in (User, Topic, Paper)):
        raise ArchiveError("This installation already has people, topics or papers. Restore into an empty one.")


def load_files(archive: ZipFile, manifest: Manifest, undo: ExitStack) -> None:
    members = [member for member in archive.infolist() if member.filename.startswith(FILES) and not member.is_dir()]
    if len(members) != manifest["files"]:
        raise ArchiveError(f"It should hold {manifest['files']:,} files, but holds {len(members):,}.")
    new_names: list[str] = []
    undo.callback(delete_files, new_names)
    for member in tqdm(members, "Files", unit=" files", delay=1):
        name = member.filename.removeprefix(FILES)
        if not default_storage.exists(name):
            new_names.append(name)
        with archive.open(member) as content:
            default_storage.save(name, File(content))


def delete_files(names: list[str]) -> None:
    for name in names:
        default_storage.delete(name)


def migrate_back_to(migrations: dict[str, str]) -> None:
    for app, last in last_migrations().items():
        if migrations.get(app) != last:
            call_command("migrate", app, migrations.get(app, "zero"), verbosity=0, skip_checks=True)


@transaction.atomic
def load_tables(archive: ZipFile, manifest: Manifest, old_tables: list[Table]) -> None:
    """In any order, since both databases check foreign keys only at the end."""
    empty_tables()
    for table in tqdm(old_tables, "Tables", delay=1):
        label = label_of(table)
        entry = manifest["tables"][label]
        with archive.open(rows_member(label)) as lines:
            try:
                count = load_rows(table, entry["columns"], lines)
            except (DataError, ValueError) as error:
                raise ArchiveError(f"A row of {label} cannot be loaded: {error}") from error
        if count != entry["rows"]:
            raise ArchiveError(f"It should hold {entry['rows']:,} rows of {label}, but holds {count:,}.")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), old_tables):
            cursor.execute(statement)


def empty_tables() -> None:
    names = {table._meta.db_table for table in tables()} & set(connection.introspection.table_names())
    # On SQLite, Django would cascade by references that it has cached, perhaps before tables were migrated away.
    statements = connection.ops.sql_flush(no_style(), sorted(names), allow_cascade=connection.vendor != "sqlite")
    connection.ops.execute_sql_flush(statements)
