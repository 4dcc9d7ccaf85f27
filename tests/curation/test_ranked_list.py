import csv
import io
import json
from datetime import timedelta

import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from classification.models import Topic
from classification.topics.deciding import decide
from curation.review.actions import set_tags
from documents.models import Paper
from jobs.running import work_off
from tests.documents.sources.reading import read_records
from tests.factories import add_figure, add_paper, add_papers

TITLES = {"limb": "Gene expression in the mouse embryo limb", "trial": "=SUM(1) insulin trial", "knockout": "-/- mice"}


@pytest.fixture
def papers(topic):
    found = {
        "limb": add_paper(topic, title=TITLES["limb"], pmid="11111111", year=2020, journal="Development"),
        "trial": add_paper(topic, title=TITLES["trial"], doi="10.1000/trial", year=2010, abstract="Two\nlines, β"),
        "knockout": add_paper(topic, title=TITLES["knockout"], pmid="33333333", abstract="A mouse study"),
        "unread": add_paper(topic, title="", pmid="44444444", state=Paper.State.ATTENTION, problem="Encrypted."),
    }
    add_figure(found["limb"].paper, "Whole-mount hybridization for Wnt/Shh.", ["whole_mount", "gel_blot"])
    set_tags(found["trial"], ["Follow Up"])
    topic.current_memberships.filter(pk=found["trial"].pk).update(added_at=timezone.now() - timedelta(days=400))
    work_off()
    decide(topic, {found["knockout"].pk: "relevant"}, None, "imported")
    return found


@pytest.fixture
def listed(topic, papers, client_for):
    client, names = client_for("viewer"), {paper.pk: name for name, paper in papers.items()}
    return lambda **query: [names[row.pk] for row in client.get(f"/topics/{topic.pk}/queue/", query).context["rows"]]


def download(client, topic, file_format, **query):
    return b"".join(client.get(f"/topics/{topic.pk}/queue/export/{file_format}/", query).streaming_content)


def test_an_unreadable_paper_is_listed_last_without_a_score(listed, papers):
    assert listed() == ["limb", "knockout", "trial", "unread"]
    assert listed(max_score=1) == ["limb", "knockout", "trial"]
    assert "unread" in listed(side="above")


def test_each_filter(listed):
    last_month = timezone.localdate() - timedelta(days=30)
    assert listed(q="EMBRYOS limb") == listed(q="shh") == listed(q='"whole mount"') == listed(q="11111111") == ["limb"]
    assert listed(q='"limb embryo"') == listed(q='" OR *') == []
    assert listed(q="PMID 11111111") == listed(q="mouse limb OR xyzzy") == ["limb"]
    assert listed(q="PMID: 33333333, 10.1000/trial") == listed(q="insulin OR mouse study") == ["knockout", "trial"]
    assert listed(decision="relevant") == ["knockout"]
    assert listed(decision="undecided", min_year=2005, max_year=2015) == ["trial"]
    assert listed(journal="develop") == listed(panel_type="gel_blot") == listed(evidence="pdf") == ["limb"]
    assert listed(panel_type="plate") == []
    assert listed(evidence="attention") == ["unread"]
    assert listed(tag="follow up") == listed(added_to=last_month) == ["trial"]
    assert "trial" not in listed(added_from=last_month)
    assert listed(ids="PMID: 33333333\nhttps://doi.org/10.1000/TRIAL") == ["knockout", "trial"]
    assert listed(ids="nothing") == listed(min_score="high") == []


def test_the_api_refuses_a_misspelt_filter(topic, client_for):
    reply = client_for("viewer").get(f"/api/topics/{topic.pk}/papers/?sied=below&page=1")
    assert (reply.status_code, list(reply.json())) == (400, ["sied"])


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "ris", "jsonl", "pmids"])
def test_an_export_can_be_imported_again(topic, papers, client_for, file_format):
    records = read_records(download(client_for("viewer"), topic, file_format))
    assert [record.pmid or record.doi for record in records] == ["11111111", "33333333", "10.1000/trial", "44444444"]
    if file_format != "pmids":
        assert [record.decision for record in records] == ["", "relevant", "", ""]
        assert [record.title for record in records][:3] == [TITLES[name] for name in ("limb", "knockout", "trial")]


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "ris", "jsonl"])
def test_an_unread_pdfs_file_name_does_not_come_back_as_a_title(topic, papers, client_for, file_format):
    Paper.objects.filter(pk=papers["unread"].paper_id).update(pmid=None, file_name="Locked.PDF")
    records = read_records(download(client_for("viewer"), topic, file_format))
    assert [record.has_content for record in records] == [True, True, True, False]


def test_titles_stay_text_in_a_spreadsheet(topic, papers, client_for):
    client = client_for("viewer")
    table = list(csv.DictReader(io.StringIO(download(client, topic, "csv").decode("utf-8-sig"))))
    assert [row["title"] for row in table][1:3] == ["'-/- mice", "'=SUM(1) insulin trial"]
    assert (table[0]["rank"], table[0]["figures"], table[3]["score"]) == ("1", "1", "")
    sheet = openpyxl.load_workbook(io.BytesIO(download(client, topic, "xlsx"))).active
    assert (sheet["G4"].value, sheet["G4"].data_type) == (TITLES["trial"], "s")


def test_an_export_follows_the_filters_and_refuses_a_bad_one(topic, papers, client_for):
    client = client_for("viewer")
    assert download(client, topic, "pmids", decision="relevant") == b"33333333\n"
    assert client.get(f"/topics/{topic.pk}/queue/export/csv/?decision=keep").status_code == 400


def test_a_blind_topic_hides_scores_and_others_decisions_everywhere(topic, papers, client_for):
    Topic.objects.update(blind=True)
    ann, bo = client_for("curator", "ann"), client_for("curator", "bo")
    api = f"/api/topics/{topic.pk}/papers/"
    limb = papers["limb"].paper_id
    ann.post(f"{api}{limb}/decisions/", {"verdict": "relevant"})
    ann.post(f"{api}{limb}/notes/", {"text": "Clearly ours"})
    assert ann.get(f"{api}{limb}/").json()["decision"] == "relevant"
    exported = [json.loads(line) for line in download(bo, topic, "jsonl").splitlines()]
    assert {(row["score"], row["decision"]) for row in [*bo.get(api).json()["results"], *exported]} == {(None, "")}
    assert bo.get(api, {"decision": "relevant"}).json()["count"] == bo.get(api, {"min_score": 0}).json()["count"] == 0
    page = bo.get(f"/topics/{topic.pk}/papers/{limb}/").text
    assert not any(text in page for text in ("Clearly ours", "marked it", "Why it ranks"))
    assert bo.post(f"{api}{limb}/decisions/", {"verdict": "irrelevant"}).json()["disputed"] is False


@pytest.mark.parametrize("url", ["/topics/{}/queue/", "/api/topics/{}/papers/", "/topics/{}/dashboard/"])
def test_queries_do_not_grow_with_the_papers(topic, papers, client_for, url):
    client = client_for("curator")

    def queries():
        work_off()  # a page asks other questions while scoring waits
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url.format(topic.pk)).status_code == 200
        return len(captured)

    few = queries()
    for membership in add_papers(topic, 8, relevant=True):
        add_figure(membership.paper)
    assert queries() == few
