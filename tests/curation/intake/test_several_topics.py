"""Papers come in once: by following, or by one import or query for several topics."""

import csv
import io
from datetime import date
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from classification.methods.default import terms
from classification.models import Decision, Topic
from classification.topics.deciding import decide, undo
from curation.intake.imports.importing import start_import
from curation.intake.imports.undoing import undo_import
from curation.intake.merging.merges import merge, undo_merge
from curation.intake.models import Import
from curation.intake.queries import run_query
from curation.intake.removing import remove_from_topic
from curation.routing.following import follow
from curation.topics import update_topic
from documents.extraction import confinement
from documents.models import Paper
from jobs.models import Job
from jobs.running import work_off
from tests.curation.intake.reading import decisions
from tests.literature import Article
from tests.pdfs import TITLE, make_pdf

THREE = b"pmid,title,label\n1,One,yes\n2,Two,no\n3,Three,"
SHEET = b"pmid,title,Limbs status,Tumours status\n1,One,Chosen,Rejected\n2,Two,Rejected,Not Routed"


@pytest.fixture
def held(work):
    """The PMIDs in a topic, once every topic that was asked to has followed its source."""

    def run(topic):
        work()
        while job := Job.objects.filter(name=follow.name).first():
            job.delete()
            follow(*job.args)
        return sorted(decisions(topic))

    return run


def follower(source, accepted=False, name="Follower"):
    update_topic(topic := Topic.objects.create(name=name), {"follows": source, "follows_accepted": accepted})
    return topic


def of(topic, pmid):
    return topic.current_memberships.get(paper__pmid=pmid)


def test_followers_take_all_papers_or_the_accepted_and_never_their_decisions(add, held, topic, admin):
    add(THREE)
    every, second = follower(topic), follower(topic, accepted=True, name="Second")
    third = follower(second, name="Third")
    assert (held(every), held(third), set(decisions(every).values())) == (["1", "2", "3"], ["1"], {""})
    slip = decide(topic, {of(topic, "3").pk: "relevant"}, admin.pk)
    assert held(third) == ["1", "3"]
    undo(topic, Decision.objects.filter(batch=slip), admin.pk)
    assert held(third) == ["1"]
    decide(topic, {of(topic, "3").pk: "relevant"}, admin.pk)
    assert held(third) == ["1", "3"]


def test_a_pdf_is_read_and_tokenised_once_for_all_followers(add, topic):
    followers = [follower(topic, name=name) for name in "AB"]
    Topic.objects.update(description="Gene expression in the mouse embryo")
    with (
        patch.object(confinement, "read_confined", wraps=confinement.read_confined) as reading,
        patch.object(terms, "terms_of", wraps=terms.terms_of) as tokenising,
    ):
        add(make_pdf(), name="paper.pdf")
        work_off()
    assert [one.current_memberships.get().prediction.score is not None for one in (topic, *followers)] == [True] * 3
    assert (reading.call_count, [call.args[0].title for call in tokenising.call_args_list].count(TITLE)) == (1, 1)


def test_an_undone_import_leaves_a_follower_what_it_decided_or_imported_itself(add, held, topic, admin):
    other, first = follower(topic), add(THREE)
    held(other)
    decide(other, {of(other, "1").pk: "maybe"}, admin.pk)
    own = add(b"pmid,title\n2,Two", to=other)
    undo_import(first, admin)
    assert (held(topic), held(other)) == ([], ["1", "2"])
    undo_import(own, admin)
    assert held(other) == ["1"]


def test_a_removed_paper_stays_out_and_papers_stay_when_following_ends(add, held, topic, admin):
    other, first = follower(topic), add(THREE)
    held(other)
    remove_from_topic(other, [of(other, "1").paper_id], admin.pk)
    undo_import(first, admin)
    held(other)
    again = add(THREE)
    assert held(other) == ["2", "3"]
    update_topic(other, {"follows": None})
    undo_import(again, admin)
    assert held(other) == ["2", "3"]


def test_a_follower_keeps_step_with_a_merge_and_its_undoing(add, held, topic, admin):
    add(THREE)
    every, second = follower(topic), follower(topic, accepted=True, name="Second")
    held(every)
    step = merge(of(topic, "3").paper_id, of(topic, "1").paper_id)
    assert (held(every), held(second)) == (["2", "3"], ["3"])
    undo_merge(step, admin)
    assert (held(every), held(second)) == (["1", "2", "3"], ["1"])


def test_no_acceptance_leaves_a_topic_while_it_is_blind(add, held, topic):
    second = follower(topic, accepted=True)
    update_topic(topic, {"blind": True})
    add(THREE)
    assert held(second) == []
    update_topic(topic, {"blind": False})
    assert held(second) == ["1"]


def test_circles_and_a_blind_topics_acceptances_are_refused_in_the_form_and_the_api(topic, client_for):
    client, last = client_for("admin"), follower(follower(topic), name="Last")
    blind, form = Topic.objects.create(name="Blind", blind=True), {"name": topic.name, "target_recall": 95}
    for source, reason in ((last, "circle"), (blind, "is blind")):
        wanted = {"follows": source.pk, "follows_accepted": True}
        assert reason in client.patch(f"/api/topics/{topic.pk}/", wanted, "application/json").text
        assert reason in client.post(reverse("edit-topic", args=[topic.pk]), form | wanted).text
    assert client.patch(f"/api/topics/{topic.pk}/", {"follows": topic.pk}, "application/json").status_code == 400
    assert client.post("/api/topics/", {"name": "New", "follows": blind.pk}).json()["follows"] == blind.pk


def test_an_import_goes_to_the_topics_that_are_open_to_its_maker_and_is_undone_in_all(work, topic, client_for):
    client, (other, closed) = client_for("curator"), (Topic.objects.create(name=name) for name in "AB")
    other.team.add(client.user)

    def send(also_to):
        given = {"files": SimpleUploadedFile("a.csv", THREE), "also_to": [also_to.pk]}
        return client.post(f"/api/topics/{topic.pk}/imports/", given)

    assert send(closed).status_code == 400
    made = send(other).json()
    work()
    assert [one["topic"] for one in made["others"]] == [other.pk] and Paper.objects.count() == 3
    assert (decisions(topic)["1"], decisions(other)["1"]) == ("relevant", "")
    undo_import(Import.objects.get(pk=made["id"]), client.user)
    work()
    assert decisions(topic) == decisions(other) == {}


@pytest.mark.parametrize(
    "content",
    [
        "TY  - JOUR\nTI  - One\nN1  - ASReview_irrelevant\nER  -",
        '{"title": "One", "label": 0}',
        'title,notes\nOne,"RAYYAN-INCLUSION: {""Ann""=>""Excluded""}"',
    ],
)
@pytest.mark.parametrize("preview", [True, False])
def test_the_decisions_in_a_citation_file_are_for_the_first_topic_alone(work, topic, content, preview):
    other, file = Topic.objects.create(name="Other"), SimpleUploadedFile("export", content.encode())
    start_import(topic, None, files=[file], also_to=[other], preview=preview)
    work()
    assert (decisions(topic, "title"), decisions(other, "title")) == ({"One": "irrelevant"}, {"One": ""})


def test_more_files_go_only_to_topics_that_are_open_to_their_sender(work, topic, client_for):
    closed = Topic.objects.create(name="Closed")
    first = start_import(topic, None, also_to=[closed])
    address = f"/api/topics/{topic.pk}/imports/{first.pk}/files/"
    client_for("curator").post(address, {"files": SimpleUploadedFile("a.csv", THREE)})
    work()
    assert (len(decisions(topic)), decisions(closed)) == (3, {})


def test_one_sheet_fills_each_topic_from_its_own_column(db, tmp_path):
    (path := tmp_path / "sheet.csv").write_bytes(SHEET)
    topics = [word for name in ("Limbs", "Tumours") for word in ("--topic", name, "--label-column", f"{name} status")]
    call_command("add", path, *topics, "--relevant", "Chosen", "--irrelevant", "Rejected")
    assert [decisions(topic) for topic in Topic.objects.all()] == [
        {"1": "relevant", "2": "irrelevant"},
        {"1": "irrelevant", "2": ""},
    ]


def test_a_saved_query_gives_each_of_its_topics_what_is_new_there(add, work, topic, literature):
    literature.articles = [Article(pmid, "mouse", entered=date.today()) for pmid in "12"]
    other, query = Topic.objects.create(name="Other"), topic.saved_queries.create(term="mouse")
    query.also_to.add(other)
    add("1 2")
    run_query(query.pk)
    work()
    assert sorted(decisions(other)) == ["1", "2"] and topic.imports.count() == 1


def test_old_history_is_not_new_and_needs_a_pdf_only_when_asked_for(add, topic, client_for):
    add(b"pmid,title,year,label\n1,Old,2001,yes\n2,Rejected,2002,no\n3,=New,2024,\n4,Newer,2025,")
    client = client_for("curator")

    def wanted(query):
        sent = client.get(f"{reverse('intake:needs-pdf-export', args=[topic.pk])}?{query}")
        rows = list(csv.DictReader(io.StringIO(b"".join(sent.streaming_content).decode("utf-8-sig"))))
        page = client.get(f"{reverse('intake:needs-pdf', args=[topic.pk])}?{query}")
        assert [row.paper.pmid for row in page.context["rows"]] == [row["pmid"] for row in rows]
        return sorted(row["title"] for row in rows)

    assert wanted("") == ["'=New", "Newer"] and wanted("min_year=2025") == ["Newer"]
    assert wanted("history=on&decision=relevant") == ["Old"]
    assert client.get(reverse("dashboard", args=[topic.pk])).context["added_this_week"] == 2
    Topic.objects.update(blind=True)
    assert len(wanted("")) == 4  # leaving any out would tell how they were labelled
