"""Handing papers on in bulk, and finding them again."""

from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from classification.lifecycle.refitting import ask_for_refit
from classification.models import Topic
from classification.topics.deciding import decide
from curation.review.actions import add_note
from curation.routing.handling import set_handling
from curation.routing.models import Change
from documents.models import Paper
from jobs.models import Queue
from jobs.running import work_off
from tests.factories import add_paper

LONG_AGO = datetime(2019, 10, 21, 12, tzinfo=UTC)


@pytest.fixture
def ann(client_for):
    return client_for("curator", "ann")


@pytest.fixture
def papers(topic, ann, person):
    """1 is a sheet's, 2 an undated sheet's, 3 ann's of last month, 4 bo's of today, and 5 is undecided."""
    papers = {n: add_paper(topic, pmid=str(n)) for n in range(1, 6)}
    sheet = {papers[1].pk: {"sheet_curator": "J. Smith", "sheet_date": LONG_AGO}}
    decide(topic, {papers[1].pk: "relevant", papers[2].pk: "relevant"}, ann.user.pk, "imported", details=sheet)
    with patch.object(timezone, "now", return_value=timezone.now() - timedelta(days=30)):
        decide(topic, {papers[3].pk: "relevant"}, ann.user.pk)
    decide(topic, {papers[4].pk: "relevant"}, person("curator", "bo").pk)
    return papers


def ticking(client, topic, route, papers, **fields):
    ticked = {"paper": [paper.paper_id for paper in papers]}
    return client.post(f"/topics/{topic.pk}/queue/{route}/", ticked | fields, follow=True)


def test_the_weeks_acceptances_stand_out_from_old_ones(ann, papers, listed):
    week = timezone.localdate() - timedelta(days=7)
    assert listed(ann, f"decided_from={week}") == "4"
    assert listed(ann, "decided_by=ANN") == "3"
    assert listed(ann, "decided_by=j.+smith&decided_to=2019-10-21") == "1"
    assert listed(ann, f"decided_by=ann&decided_from={week}") == ""
    assert listed(ann, "decision=relevant&sort=decided") == "4312"
    assert (listed(ann, "sort=added"), listed(ann, "sort=oldest&q=paper")) == ("54321", "12345")


def test_assigning_and_moving_in_bulk_and_undoing_it(topic, ann, papers, listed):
    set_handling(topic, "stage", {papers[1].pk: "curated"}, None, dates={papers[1].pk: LONG_AGO})
    reply = ticking(ann, topic, "hand-on", [papers[1], papers[4], papers[5]], stage="in progress", assignee="bo")
    assert "1 paper did not move" in reply.text and "3 papers moved to “in progress”, assigned to bo" in reply.text
    assert (sorted(listed(ann, "stage=in+progress")), sorted(listed(ann, "assignee=bo"))) == (list("14"), list("145"))
    assert sorted(listed(ann, "stage=to+curate&assignee=(nobody)")) == list("23")

    undone = ann.post(f"/topics/{topic.pk}/queue/undo/", {"batch": reply.context["just_done"]["batch"]}, follow=True)
    assert "3 of your decisions are undone" in undone.text
    assert (listed(ann, "stage=curated"), listed(ann, "assignee=bo")) == ("1", "")
    assert papers[1].handling.staged_at == LONG_AGO


def test_a_sheets_label_waits_for_curation_only_once_someone_takes_it_up(topic, ann, papers, listed):
    assert sorted(listed(ann, "stage=(unfinished)")) == list("34")
    set_handling(topic, "assignee", {papers[1].pk: "ann"}, None)
    set_handling(topic, "stage", {papers[3].pk: "curated"}, None)
    decide(topic, {papers[2].pk: "relevant"}, ann.user.pk)
    assert sorted(listed(ann, "stage=(unfinished)")) == list("124")


def test_sorting_by_stage_assignee_and_priority(topic, ann, papers, listed):
    set_handling(topic, "stage", {papers[1].pk: "curated", papers[2].pk: "in progress"}, None)
    set_handling(topic, "priority", {papers[4].pk: "high", papers[2].pk: "low"}, None)
    set_handling(topic, "assignee", {papers[3].pk: "bo", papers[5].pk: "ann"}, None)
    assert listed(ann, "sort=stage") == "43215"
    assert listed(ann, "sort=assignee")[:2] == "53"
    assert listed(ann, "sort=priority")[::4] == "42"


def test_only_someone_who_can_work_on_the_topic_is_assigned(topic, ann, papers, person):
    person("viewer")
    assert "Choose a stage" in ticking(ann, topic, "hand-on", [papers[1]], assignee="viewer").text
    url = f"/api/topics/{topic.pk}/papers/{papers[5].paper_id}/curation/"
    for refused in ({"assignee": "viewer"}, {"stage": "curated"}, {"priority": "soon"}, {"accession": "x" * 200}):
        assert ann.patch(url, refused, "application/json").status_code == 400
    assert not Change.objects.exclude(kind="decision").exists()
    changed = ann.patch(url, {"assignee": "BO", "priority": "High"}, "application/json").json()
    assert (changed["assignee"], changed["priority"], changed["history"][0]["user"]) == ("bo", "high", "ann")


def test_a_papers_form_does_not_overwrite_what_a_colleague_changed_meanwhile(topic, ann, papers):
    set_handling(topic, "assignee", {papers[1].pk: "bo"}, None)
    drawn = {"stage": "to curate", "assignee": "", "priority": "", "accession": ""}
    form = drawn | {f"initial-{field}": value for field, value in drawn.items()} | {"stage": "curated"}
    ann.post(f"/topics/{topic.pk}/papers/{papers[1].paper_id}/curation/", form)
    assert (papers[1].handling.stage, papers[1].handling.assignee) == ("curated", "bo")


def test_tagging_in_bulk(topic, ann, papers, listed):
    ticking(ann, topic, "tag", [papers[1], papers[2]], tags="In situ, limb")
    ticking(ann, topic, "tag", [papers[1]], tags="in situ", remove="")
    assert (listed(ann, "tag=in+situ"), sorted(listed(ann, "tag=limb"))) == ("2", list("12"))


def test_notes_and_accessions_are_searched(topic, ann, papers, listed):
    add_note(papers[2], ann.user, "Ask the authors about 100% of Pax6")
    set_handling(topic, "accession", {papers[3].pk: "MGI:12345", papers[4].pk: "MGI:1234"}, None)
    assert [listed(ann, f"q={q}") for q in ("pax6+AUTHORS", '"about+authors"', "xyzzy+OR+pax6")] == ["2", "", "2"]
    assert (listed(ann, "q=mgi:1234"), sorted(listed(ann, "q=MGI:1234,+MGI:12345"))) == ("4", list("34"))


def test_a_word_that_is_also_an_accession_hides_no_paper(topic, ann, papers, listed):
    set_handling(topic, "accession", {papers[3].pk: "15"}, None)
    add_note(papers[2], ann.user, "Embryos of day 15")
    assert "2" in listed(ann, "q=day+15")
    assert papers[2].paper in [paper for paper, _ in ann.get("/search/?q=day+15").context["results"]]


def test_an_export_says_who_when_and_what_next(topic, ann, papers, exported):
    decide(topic, {papers[4].pk: "irrelevant"}, ann.user.pk, details={papers[4].pk: {"reason": "Not mouse"}})
    decide(topic, {papers[5].pk: "maybe"}, ann.user.pk)
    set_handling(topic, "accession", {papers[1].pk: "MGI:1"}, None)
    for text in ("One", "Two"):
        add_note(papers[1], ann.user, text)
    rows = exported(ann)
    assert list(rows["1"])[14:20] == ["decided_by", "decided_at", "notes", "stage", "assignee", "accession"]
    assert list(rows["1"].values())[14:20] == [
        "J. Smith",
        "2019-10-21T12:00:00+00:00",
        "One\n\nTwo",
        "to curate",
        "",
        "MGI:1",
    ]
    assert (rows["2"]["decided_by"], rows["2"]["decided_at"]) == ("", "")
    told = [[rows[n][column] for column in ("decision", "disputed", "decided_by", "reason")] for n in "45"]
    assert told == [["maybe", "yes", "bo; ann", "Not mouse"], ["maybe", "", "ann", ""]]


def test_who_and_why_are_those_of_decisions_that_stand(topic, ann, papers, listed):
    decide(topic, {papers[5].pk: "irrelevant"}, ann.user.pk, details={papers[5].pk: {"reason": "Fish"}})
    assert listed(ann, "reason=fish") == "5"
    decide(topic, {papers[5].pk: "relevant", papers[1].pk: "relevant"}, ann.user.pk)
    decide(topic, {papers[4].pk: "irrelevant"}, ann.user.pk)
    assert [listed(ann, query) for query in ("reason=fish", "decided_by=j.+smith", "decided_by=bo")] == ["", "", "4"]
    decide(topic, {papers[4].pk: "irrelevant"}, ann.user.pk, settles=True)
    assert listed(ann, "decided_by=bo") == ""


@pytest.mark.parametrize(("blind", "left"), [(False, "45"), (True, "1245")])
def test_rejected_papers_need_no_attention(topic, ann, papers, blind, left):
    decide(topic, {papers[3].pk: "irrelevant"}, ann.user.pk)
    decide(topic, {papers[n].pk: "irrelevant" for n in (1, 2)}, topic.team.get(username="bo").pk)
    Topic.objects.update(blind=blind)
    Paper.objects.update(state=Paper.State.ATTENTION)
    listed = ann.get(reverse("intake:attention", args=[topic.pk])).context["papers"]
    assert sorted(paper.pmid for paper, _ in listed) == list(left)
    assert f"{len(left)} papers need attention" in ann.get(reverse("ranked-list", args=[topic.pk])).text


def test_a_blind_topic_tells_nothing_by_any_of_these(topic, ann, papers, listed, exported):
    for field, value in (("stage", "curated"), ("assignee", "bo"), ("priority", "high"), ("accession", "MGI:77")):
        set_handling(topic, field, {papers[4].pk: value}, None)
    add_note(papers[4], topic.team.get(username="bo"), "Splendid")
    Topic.objects.update(blind=True)
    telling = ("stage=curated", "assignee=bo", "priority=high", "decided_by=bo", "q=MGI:77", "q=splendid")
    assert [listed(ann, query) for query in telling] == [""] * len(telling)
    assert listed(ann, "decided_from=2000-01-01") == "3"
    assert {listed(ann, f"sort={sort}") for sort in ("stage", "assignee", "priority")} == {listed(ann)}
    assert listed(ann, "sort=decided") == "3" + listed(ann).replace("3", "")
    assert list(exported(ann)["4"].values())[14:] == list(exported(ann)["5"].values())[14:]
    paper = f"/topics/{topic.pk}/papers/{papers[4].paper_id}/"
    for url in (paper, f"{paper}curation/", f"/api{paper}", f"/api{paper}curation/", "/search/?q=paper", "/"):
        assert not [word for word in ("MGI:77", "curated", "Splendid") if word in ann.get(url).text], url
    assert ticking(ann, topic, "hand-on", [papers[4]], stage="curated").status_code == 403


def test_editing_the_stages_leaves_each_paper_where_it_was(topic, client_for, papers, listed):
    admin = client_for("admin")
    set_handling(topic, "stage", {papers[1].pk: "curated"}, None, dates={papers[1].pk: LONG_AGO})

    def edit(*stages):
        return admin.patch(f"/api/topics/{topic.pk}/", {"stages": "\r\n".join(stages)}, "application/json")

    assert "Move the papers out of" in edit("to curate", "in progress").text
    assert edit("one").status_code == edit("one", "ONE").status_code == 400
    assert edit("to curate", "in progress", "done").status_code == 200
    assert (listed(admin, "stage=done"), papers[1].handling.staged_at) == ("1", LONG_AGO)
    assert edit("new", "to curate", "in progress", "done").status_code == 200
    assert (listed(admin, "stage=new"), sorted(listed(admin, "stage=to+curate"))) == ("", list("234"))


@pytest.mark.parametrize("file_format", ["csv", "xlsx", "jsonl", "ris"])
def test_an_export_comes_back_whole(topic, tumours, ann, papers, exported, file_format):
    decide(topic, {papers[5].pk: "irrelevant"}, ann.user.pk, details={papers[5].pk: {"reason": "Not mouse"}})
    for field, value in (("stage", "curated"), ("assignee", "bo"), ("priority", "high"), ("accession", "MGI:77")):
        set_handling(topic, field, {papers[4].pk: value}, None)
    add_note(papers[4], ann.user, "=See Fig. 2")
    tumours.team.add(ann.user)
    file = SimpleUploadedFile(
        f"all.{file_format}", b"".join(ann.get(f"/topics/{topic.pk}/queue/export/{file_format}/"))
    )
    assert ann.post(f"/api/topics/{tumours.pk}/imports/", {"files": file}).status_code < 300
    work_off([Queue.PDF])
    there, back = (
        {pmid: [row["decision"], *list(row.values())[14:]] for pmid, row in exported(ann, one).items()}
        for one in (topic, tumours)
    )
    assert back == there


def test_a_description_that_matches_no_paper_is_not_said_to_rank_them(topic, ann):
    for title in ("Limb buds of the mouse", "Yeast ribosome structure", "Liver tumours in adult rats"):
        add_paper(topic, title=title, abstract=f"We describe {title}.")
    for description, status in (("Quasar spectra", "In a random order"), ("Mouse limb buds", "Ranked by likeness")):
        Topic.objects.update(description=description)
        ask_for_refit(topic.pk)
        work_off([Queue.RANKING])
        assert status in ann.get(reverse("ranked-list", args=[topic.pk])).text
