"""An installation's way from a laptop to a server, and from one release to the next."""

import sys

import pytest

from tests.installation import Installation
from tests.triage_site.processes.team import RECORDS, Team

pytestmark = pytest.mark.processes

LATER_MIGRATION = """
from django.db import migrations, models
from django.db.models.functions import Upper


def fill(apps, _):
    apps.get_model("documents", "Paper").objects.update(shout=Upper("title"))


class Migration(migrations.Migration):
    dependencies = [("documents", "%s")]
    operations = [
        migrations.AddField("paper", "shout", models.TextField(default="", db_default="")),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
"""


def seen(team):
    """The export, with its scores, and each gallery, with its images."""
    papers = [team.call("GET", f"/api/papers/{pk}/") for (pk,) in team.site.query("SELECT id FROM documents_paper")]
    figures = sorted(team.site.query("SELECT id FROM documents_figure"))
    galleries = {paper.json()["id"]: paper.json() for paper in papers}
    for figure in (figure for paper in galleries.values() for figure in paper["figures"]):
        figure["image"] = team.call("GET", figure["image"].removeprefix(team.site.address)).content
    return {
        "export": team.site.run("export", "--topic", "Limbs").stdout,
        "ranked": team.call("GET", "/api/topics/1/papers/").json(),
        "found": team.call("GET", "/api/topics/1/papers/?q=sox9").json()["count"],
        "galleries": galleries,
        "figures": len(figures),
    }


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    """Its team, what they saw, and a backup made while the site ran."""
    with Installation(tmp_path_factory.mktemp("laptop")) as site:
        site.serve()
        team = Team(site)
        for _ in range(3):
            team.upload_pdf()
        team.decide(RECORDS + 1, "relevant")
        team.assert_nothing_lost_or_doubled()
        site.run("backup", "backup.zip")
        return team, seen(team), site.folder / "backup.zip"


def test_a_backup_from_sqlite_is_the_same_on_postgresql_and_back_again(laptop, postgres, tmp_path):
    team, before, archive = laptop
    assert (before["figures"], before["found"], before["ranked"]["count"]) == (3, 3, RECORDS + 3)
    for name, settings in {"server": {"DATABASE_URL": postgres.new_database()}, "laptop again": {}}.items():
        with Installation(tmp_path / name, **settings) as team.site:
            team.site.run("restore", archive)
            team.site.start_web()
            assert seen(team) == before
            team.site.run("backup", archive := tmp_path / f"{name}.zip")
            team.decide()


def test_a_later_release_restores_it_through_its_own_migrations(laptop, mode, source_copy, tmp_path):
    migrations = source_copy / "documents" / "migrations"
    last = max(path.stem for path in migrations.glob("0*.py"))
    (migrations / "9999_later.py").write_text(LATER_MIGRATION % last)
    site = Installation(tmp_path / "later", [sys.executable, source_copy / "manage.py"], **mode.settings)
    site.run("restore", laptop[2])
    assert site.count("documents_paper WHERE shout = upper(title) AND title <> ''") == RECORDS + 3
    assert site.run("export", "--topic", "Limbs").stdout == laptop[1]["export"]
    site.run("backup", "later.zip")
    refusal = Installation(tmp_path / "earlier").run("restore", site.folder / "later.zip", check=False)
    assert "newer release" in refusal.stderr
