import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from classification.models import Topic
from curation.intake.models import Merge
from tests.browsing import serious_axe_findings
from tests.curation.intake.reading import decisions, the_paper
from tests.factories import add_paper
from tests.literature import Article
from tests.pdfs import FIGURES, TITLE, make_pdf

PDF = make_pdf(figures=FIGURES[:1])
SHEET = b"pmid,predicted,true\n1,keep,discard"


def test_pasted_identifiers_lead_to_a_report(topic, client_for, work, literature):
    literature.articles = [Article("1", "<script>One")]
    client = client_for("curator")
    report = client.post(reverse("intake:add", args=[topic.pk]), {"text": "1\n2", "label": "relevant"}).url
    work()
    page = client.get(report).text
    assert "&lt;script&gt;One" in page and "Not available" in page and "Finished" in page
    assert "PMID 2" in client.get(reverse("intake:attention", args=[topic.pk])).text
    assert decisions(topic) == {"1": "relevant", "2": "relevant"}


def test_the_api_imports_reports_and_undoes(topic, client_for, work, literature):
    literature.articles = [Article("1", "One"), Article("2", "Two")]
    client, imports = client_for("curator"), f"/api/topics/{topic.pk}/imports/"
    made = client.post(imports, {"text": "2", "files": [SimpleUploadedFile("sheet.csv", SHEET)]}).json()
    address = f"{imports}{made['id']}/"
    work()
    (waiting,) = client.get(f"{address}rows/?status=attention").json()["results"]
    assert not made["finished"] and "predicted" in waiting["reason"]
    client.post(f"{address}columns/", {"source": made["sources"][1]["id"], "label_column": "true"})
    work()
    assert client.get(address).json()["counts"] == {"added": 2, "already_here": 0, "attention": 0, "working": 0}
    assert client_for("curator", "other").post(f"{address}undo/").status_code == 403
    assert client.post(f"{address}undo/").json()["undone_at"]
    work()
    assert not topic.current_memberships.exists()


def test_the_api_attaches_merges_and_saves_queries(topic, client_for):
    client, api = client_for("admin"), f"/api/topics/{topic.pk}"
    one, other = add_paper(topic).paper_id, add_paper(topic).paper_id
    assert (
        client.post(f"{api}/files/", {"paper": one, "file": SimpleUploadedFile("a.pdf", b"<html>")}).status_code == 400
    )
    file = client.post(f"{api}/files/", {"paper": one, "file": SimpleUploadedFile("a.pdf", PDF)}).json()
    assert client.post(f"{api}/files/{file['id']}/remove/").json()["removed_at"]
    step = client.post(f"{api}/merges/", {"kept": one, "absorbed": other}).json()
    assert topic.current_memberships.count() == 1
    assert [client.post(f"{api}/merges/{step['id']}/undo/").status_code for _ in range(2)] == [200, 400]
    assert client.post(f"{api}/queries/", {"term": "mouse"}).json()["active"]


def test_a_curator_attaches_merges_removes_and_brings_back(topic, client_for, work):
    client = client_for("curator")
    one, other = (add_paper(topic, title=TITLE).paper_id for _ in range(2))

    def page(name):
        return client.get(reverse(name, args=[topic.pk])).text

    def post(name, *ids, **data):
        return client.post(reverse(name, args=[topic.pk, *ids]), data, follow=True)

    assert "Comparing titles" in page("intake:duplicates")
    work()
    assert "Merge into the first" in page("intake:duplicates")
    post("intake:merge", one, other)
    assert (
        "Undo merge" in page("intake:duplicates")
        and TITLE not in page("intake:removed")
        and TITLE in page("intake:needs-pdf")
    )
    post("intake:attach-file", one, file=SimpleUploadedFile("a.pdf", PDF))
    work()
    assert the_paper(topic).figure_count == 1 and TITLE not in page("intake:needs-pdf")
    card = client.get(reverse("topic-paper", args=[topic.pk, one])).text
    assert "a.pdf" in card and "Undo merge" in card
    assert "Removed by curator" in post("intake:remove-paper", one).text and not topic.current_memberships.exists()
    post("intake:bring-back", one)
    post("intake:undo-merge", Merge.objects.get().pk)
    assert topic.current_memberships.count() == 2


@pytest.mark.parametrize("name", ["intake:attach-file", "intake:retry-paper", "intake:remove-paper"])
def test_viewers_and_other_topics_teams_change_nothing(topic, client_for, name):
    ours, theirs = add_paper(topic), add_paper(Topic.objects.create(name="Other"))
    assert client_for("viewer").post(reverse(name, args=[topic.pk, ours.paper_id])).status_code == 403
    curator = client_for("curator")
    for topic_id in (topic.pk, theirs.topic_id):
        assert curator.post(reverse(name, args=[topic_id, theirs.paper_id])).status_code == 404


def test_files_upload_and_progress_on_the_page(topic, page_for, work, literature, tmp_path):
    literature.articles = [Article("1", "One")]
    (tmp_path / "a.pdf").write_bytes(PDF)
    (tmp_path / "sheet.csv").write_bytes(SHEET)
    page = page_for("curator")
    page.goto(reverse("intake:add", args=[topic.pk]))
    page.get_by_label("Choose files").set_input_files([tmp_path / "a.pdf", tmp_path / "sheet.csv"])
    expect(page.get_by_text("Waiting to be read")).to_be_visible()
    expect(page.get_by_text("Reading sheet.csv")).to_be_visible()
    work()
    expect(page.get_by_text(TITLE)).to_be_visible()
    assert serious_axe_findings(page) == []
    page.get_by_role("radio", name="true").check()
    page.get_by_role("button", name="Import 1 row").click()
    expect(page.get_by_text("Reading sheet.csv")).to_be_visible()
    work()
    expect(page.locator("[data-count=added]")).to_have_text("2")
    assert decisions(topic) == {None: "", "1": "irrelevant"}
