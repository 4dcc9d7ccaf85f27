import io
import json
import threading
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import F

from classification.models import Decision, Topic, TrainedModel
from classification.topics.deciding import decide
from documents.models import Figure, Paper
from documents.search.matching import matches
from documents.search.query import parse
from documents.search.tables import FIGURES
from documents.storage import store
from jobs.models import Job, Queue
from jobs.running import claim
from tests.factories import add_figure, add_papers
from triage_site.backups import writing
from triage_site.backups.files import files_in_storage
from triage_site.backups.restoring import delete_files, empty_tables
from triage_site.backups.tables import tables
from triage_site.backups.writing import copy_file

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    rows = {table: list(table._base_manager.order_by("pk").values()) for table in tables()}
    return {table: some for table, some in rows.items() if some}, set(files_in_storage())


def wipe():
    empty_tables()
    delete_files(list(files_in_storage()))


def run(*command):
    output = io.StringIO()
    call_command(*map(str, command), stdout=output, stderr=output)
    return output.getvalue()


def meanwhile(action):
    """On another connection, as another process would."""
    thread = threading.Thread(target=lambda: (action(), connection.close()))
    thread.start()
    thread.join()


def rewrite(path, member, change):
    with ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    [name] = [name for name in contents if member in name][:1]
    contents[name] = change(contents[name])
    with ZipFile(path, "w") as archive:
        for name, content in contents.items():
            if content is not None:
                archive.writestr(name, content)


@pytest.fixture
def papers(topic, person):
    memberships = add_papers(topic, 3, relevant=True)
    add_figure(memberships[0].paper, "Sox9 in the “limb”\u2028bud, β = 5 %s 🐁")
    decide(topic, {memberships[0].pk: "relevant"}, person("curator").pk)
    return memberships


@pytest.fixture
def archive(papers, tmp_path):
    run("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_restored_installation_is_the_same_searchable_and_ready_for_more(archive):
    before = everything()
    wipe()
    run("restore", archive)
    assert everything() == before
    assert Figure.objects.filter(matches(FIGURES, parse("sox9"), F("pk"))).count() == 1
    assert Paper.objects.create().pk > max(paper["id"] for paper in before[0][Paper])
    assert archive.stat().st_mode & 0o077 == 0


def test_a_job_that_was_running_waits_again_after_a_restore(papers, tmp_path):
    [job] = claim([Queue.RANKING])
    run("backup", tmp_path / "backup.zip")
    wipe()
    run("restore", tmp_path / "backup.zip")
    assert Job.objects.due().get(pk=job.pk).attempts == 0


def test_curators_go_on_during_a_backup_which_holds_one_moment(papers, topic, tmp_path, monkeypatch):
    before, copy_table = everything(), writing.copy_table

    def decide_and_copy(*arguments):
        meanwhile(lambda: decide(topic, {papers[1].pk: "irrelevant"}, None))
        return copy_table(*arguments)

    monkeypatch.setattr(writing, "copy_table", decide_and_copy)
    run("backup", tmp_path / "backup.zip")
    assert Decision.objects.count() == 1 + len(tables())
    wipe()
    run("restore", tmp_path / "backup.zip")
    assert everything() == before


def test_a_model_that_is_replaced_just_as_a_backup_begins_is_not_missed(topic, tmp_path, monkeypatch):
    model, copy_file = TrainedModel.objects.create(topic=topic, content=store(b"old", ".skops")), writing.copy_file

    def refit():
        TrainedModel.objects.update(content=store(b"new", ".skops"))
        default_storage.delete(model.content)

    monkeypatch.setattr(writing, "copy_file", lambda *arguments: meanwhile(refit) or copy_file(*arguments))
    run("backup", tmp_path / "backup.zip")
    wipe()
    run("restore", tmp_path / "backup.zip")
    assert "1 files in use: 0 missing" in run("verify")


def test_restore_leaves_an_installation_in_use_alone(archive):
    before = everything()
    with pytest.raises(CommandError, match="Restore into an empty one"):
        run("restore", archive)
    assert everything() == before


def edited(**changes):
    return lambda content: json.dumps(json.loads(content) | changes)


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("manifest", lambda _: None, "not a Figtriage backup"),
        ("manifest", edited(version=2), "newer release"),
        ("manifest", edited(migrations={"jobs": "9999_later"}), "newer release"),
        ("files/", lambda _: None, "should hold 2 files, but holds 1"),
        ("documents.panel.", lambda _: None, "damaged"),
        ("classification.decision.", lambda _: b"", "should hold 1 rows"),
        ("classification.decision.", lambda row: row[:-9], "A row of classification.decision"),
        ("accounts.user.", lambda row: b"[99999" + row[row.index(b",") :], "damaged"),
    ],
)
def test_a_failed_restore_says_why_and_leaves_the_installation_empty(archive, member, change, message):
    rewrite(archive, member, change)
    wipe()
    with pytest.raises(CommandError, match=message):
        run("restore", archive)
    assert everything() == ({}, set())


@pytest.mark.parametrize("spoil", [lambda data: data[:-100], lambda data: data.replace(b"%PDF-1.4", b"%PDF-1.5")])
def test_a_cut_or_corrupted_copy_is_refused(archive, spoil):
    archive.write_bytes(spoil(archive.read_bytes()))
    wipe()
    with pytest.raises(CommandError, match="damaged"):
        run("restore", archive)
    assert everything() == ({}, set())


def test_backup_replaces_only_a_backup_and_only_with_a_sound_one(archive, tmp_path):
    (thesis := tmp_path / "thesis.pdf").write_text("years of work")
    with pytest.raises(CommandError, match="not a backup"):
        run("backup", thesis)
    with pytest.raises(CommandError, match="No backup was written"):
        run("backup", tmp_path / "no-such-folder" / "backup.zip")
    Topic.objects.update(name="Renamed")
    run("backup", archive)
    sound = archive.read_bytes()
    default_storage.delete(Figure.objects.get().image)
    with pytest.raises(CommandError, match="missing or damaged: 1"):
        run("backup", archive)
    assert (archive.read_bytes(), thesis.read_text()) == (sound, "years of work")
    wipe()
    with pytest.raises(CommandError, match="this installation has none"):
        run("backup", archive)
    run("restore", f"{archive}.incomplete")
    assert Topic.objects.get().name == "Renamed"


def test_verify_names_missing_damaged_and_orphaned_files(papers, settings):
    figure, orphan = Figure.objects.get(), store(b"left over", ".jpg")
    assert f"orphaned: {orphan}" in run("verify")
    default_storage.delete(figure.image)
    (settings.MEDIA_ROOT / figure.file.content).write_bytes(b"%PDF-1.5")
    with pytest.raises(CommandError):
        call_command("verify", stdout=(output := io.StringIO()))
    assert set(output.getvalue().splitlines()) == {
        f"missing: {figure.image} (figure {figure.pk})",
        f"damaged: {figure.file.content} (paper file {figure.file_id})",
        f"orphaned: {orphan}",
    }


def test_a_file_past_the_limit_of_a_plain_zip_is_backed_up(db, tmp_path, monkeypatch):
    """An uploaded zip of up to 4 GB is a stored file until it is unpacked."""
    monkeypatch.setattr("zipfile.ZIP64_LIMIT", 100)
    with ZipFile(tmp_path / "backup.zip", "w") as archive:
        assert copy_file(store(b"x" * 200, ".zip"), archive) is None
        assert archive.filelist[0].file_size == 200
