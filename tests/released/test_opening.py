"""What a team stored with a release opens whole, and goes on working. The scripts here tell what the backups hold."""

import csv
import json
from contextlib import redirect_stdout
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import call_command
from django.test import Client

from classification.lifecycle import model_files
from classification.models import Report, Topic, TrainedModel
from classification.ranking.papers import evidence_of
from curation.intake.models import Import, Merge
from curation.models import Note, Star, Tag
from curation.stars.starring import figures_of
from curation.stars.targets import target_of
from documents.models import Figure, Panel, PanelModel, Paper
from documents.panels.retyping import outdated_panels, resume_retyping
from jobs.models import Job, Queue
from jobs.registry import job_types
from jobs.running import work_off
from tests.factories import PASSWORD, some_text
from tests.literature import serving_literature
from triage_site.accounts.models import User

pytestmark = pytest.mark.django_db(transaction=True)

HERE = Path(__file__).parent
BACKUP = HERE / "0.2.0.zip"
API_TOKEN = "the-token-of-a-test"
STRANDED = "Paper 140"  # ann's "relevant" stayed on the paper that it absorbed
# Rows that are only ever added, so that a migration may not drop one.
KEPT_TABLES = """
    accounts.user classification.topic classification.membership classification.decision classification.trainedmodel
    classification.report curation.note curation.tag documents.paper documents.paperfile documents.figure
    documents.panel intake.import intake.row intake.merge intake.removal intake.savedquery
"""


def short(title):
    return " ".join(title.split()[:2])


def by_paper(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {short(row["title"]): row for row in csv.DictReader(file)}


@pytest.fixture
def exported(tmp_path):
    def export(topic="Limbs"):
        with (tmp_path / "export.csv").open("w") as file, redirect_stdout(file):
            call_command("export", "--topic", topic)
        return by_paper(tmp_path / "export.csv")

    return export


@pytest.fixture
def admin(settings):
    """Logged in to the restored site."""
    call_command("restore", BACKUP)
    client = Client()
    assert client.post("/login/", {"username": "ada", "password": PASSWORD}).status_code == 302
    with serving_literature() as literature:
        settings.SERVICE_URLS = {name: f"{literature.url}/{name.lower()}/" for name in settings.SERVICE_URLS}
        yield client


def test_everything_is_there(admin, exported):
    with ZipFile(BACKUP) as archive:
        for table in KEPT_TABLES.split():
            ids = {json.loads(row)[0] for row in archive.open(f"tables/{table}.jsonl")}
            assert ids and ids <= set(apps.get_model(table).objects.values_list("pk", flat=True)), table
    call_command("verify")
    for topic in ("Limbs", "Blind"):
        then, now = by_paper(HERE / f"0.2.0-{topic.lower()}.csv"), exported(topic)
        then.get(STRANDED, {})["decision"] = "relevant"
        assert {paper: {column: now[paper][column] for column in then[paper]} for paper in now} == then

    limbs, blind = Topic.objects.get(name="Limbs"), Topic.objects.get(name="Blind")
    assert (blind.blind, blind.pinned, blind.model.method, limbs.model.method) == (True, True, "nb", "default")
    assert [short(membership.paper.title) for membership in limbs.memberships.filter(disputed=True)] == ["Paper 128"]
    assert {(short(note.membership.paper.title), note.user.username) for note in Note.objects.all()} == {
        ("Paper 122", "ann"),
        ("Paper 138", "ann"),
        ("Paper 112", "bo"),
    }
    assert set(Tag.objects.values_list("name", flat=True)) == {"in situ", "β-gal"}
    assert list(Panel.objects.exclude(corrected_at=None).values_list("type", "corrected_by__username")) == [
        ("plate", "ann")
    ]
    gone = User.objects.get(username="gone")
    assert (gone.is_active, gone.has_usable_password(), gone.api_tokens.count()) == (False, False, 0)
    found = Client().get(f"/api/topics/{limbs.pk}/papers/?q=sox9", HTTP_AUTHORIZATION=f"Token {API_TOKEN}")
    assert found.json()["count"] == 5
    feed = {(one["topic"], one["paper"]): one["now"] for one in admin.get("/api/changes/").json()["changes"]}
    decided = {
        (one.topic_id, one.paper_id): one.decision
        for one in limbs.current_memberships | blind.current_memberships
        if one.decision
    }
    assert {key: now["decision"] for key, now in feed.items() if now and now["decision"]} == decided

    pages = [f"/figures/{figure.pk}/zoom.jpg" for figure in Figure.objects.filter(shown=True)]
    pages += [f"/topics/{limbs.pk}/papers/{paper}/" for paper in Figure.objects.values_list("paper", flat=True)]
    pages += [f"/topics/{topic.pk}/{page}/" for topic in (limbs, blind) for page in ("queue", "dashboard", "models")]
    pages += [f"/topics/{model.topic_id}/models/{model.pk}/" for model in (limbs.model, blind.model)]
    pages += [f"/topics/{batch.topic_id}/imports/{batch.pk}/" for batch in Import.objects.all()]
    for report in Report.objects.filter(state="ready"):
        sections = ("", "errors/", "terms/", "sources/")
        pages += [f"/topics/{report.topic_id}/models/reports/{report.pk}/{section}" for section in sections]
    assert [page for page in pages if admin.get(page, follow=True).status_code != 200] == []
    assert model_files.load(blind.model.content).method == "nb"


def test_its_jobs_run_its_models_score_and_its_merges_and_imports_can_be_undone(admin, exported):
    limbs, blind = Topic.objects.get(name="Limbs"), Topic.objects.get(name="Blind")
    waiting = set(Job.objects.unfinished().values_list("name", flat=True))
    assert len(waiting) == 20 and waiting <= job_types().keys()
    work_off()
    assert list(Job.objects.exclude(error="").values_list("name", "error")) == []
    assert PanelModel.objects.get().examples == 1
    assert not Report.objects.exclude(state="ready").exists()
    assert not TrainedModel.objects.exclude(state="ready").exclude(method="default").exists()
    rebuilt = Topic.objects.get(name="Limbs").model  # the default method reads papers otherwise than it did
    assert (rebuilt.state, rebuilt.method, rebuilt.pk > limbs.model_id) == ("ready", "default", True)
    papers = exported()
    assert (papers["Paper 406"]["figures"], papers["Paper 408"]["figures"]) == ("1", "1")
    assert (papers["Paper 222"]["decision"], "Paper 212" in papers) == ("relevant", False)

    merge = Merge.objects.get(absorbed=Paper.objects.get(title__startswith="Paper 302"))
    assert (papers["Paper 138"]["decision"], "Paper 302" in papers) == ("relevant", False)
    assert admin.post(f"/api/topics/{limbs.pk}/merges/{merge.pk}/undo/").status_code < 300
    cumulative = Import.objects.get(name="january and february.csv")
    assert admin.post(f"/api/topics/{limbs.pk}/imports/{cumulative.pk}/undo/").status_code < 300
    new = "\n".join(f"New {relevant},{some_text(relevant, 1)}" for relevant in (True, False))
    for topic in (limbs, blind):
        assert admin.post(f"/api/topics/{topic.pk}/imports/", {"text": f"title,abstract\n{new}"}).status_code < 300
    work_off()

    papers = exported()
    assert (papers["Paper 138"]["decision"], papers["Paper 302"]["decision"]) == ("", "relevant")
    assert Note.objects.filter(membership__paper=merge.absorbed).count() == 1
    assert (papers["Paper 110"]["decision"], "Paper 118" in papers) == ("relevant", False)
    for papers in (exported(), exported("Blind")):
        assert float(papers["New True"]["score"]) > 0.5 > float(papers["New False"]["score"])
    assert Topic.objects.get(name="Blind").model == blind.model  # so 0.2.0's own file gave those scores


def test_a_later_site_keeps_its_model_and_its_stars_through_new_panel_weights(exported):
    call_command("restore", HERE / "0.3.0.zip")
    call_command("verify")
    assert exported() == by_paper(HERE / "0.3.0-limbs.csv")
    limbs, star = Topic.objects.get(name="Limbs"), Star.objects.get()
    unread = limbs.current_memberships.filter(decision="", prediction__score__isnull=False).first()
    [score] = limbs.model.shown(model_files.load(limbs.model.content).score([evidence_of(unread.paper)]))
    assert score == pytest.approx(unread.prediction.score)

    assert outdated_panels().exists()
    resume_retyping()
    work_off([Queue.PANELS])
    assert not outdated_panels().exists()
    figures = figures_of(star.membership.paper_id)
    assert target_of(star, figures).panel == figures[0].panels.last()
