"""What editing a topic's stages does to its papers."""

import uuid

import pytest

from classification.topics.deciding import decide
from curation.intake.merging.merges import merge
from curation.intake.removing import bring_back, remove_from_topic
from curation.routing.handling import set_handling, undo_handling
from curation.topics import update_topic
from tests.factories import add_paper


@pytest.fixture
def admin(client_for):
    return client_for("admin")


@pytest.fixture
def accepted(topic, admin):
    def add(pmid=None, origin="ranked"):
        paper = add_paper(topic, pmid=pmid)
        decide(topic, {paper.pk: "relevant"}, admin.user.pk, origin)
        return paper

    return add


def rename(topic, old, new):
    update_topic(topic, {"stages": topic.stages.replace(old, new)})


def test_a_paper_does_not_fall_back_to_the_stage_of_one_that_it_absorbed(topic, admin, accepted, listed):
    kept, absorbed = accepted("1"), accepted()
    set_handling(topic, "stage", {absorbed.pk: "in progress"}, None)
    merge(kept.paper_id, absorbed.paper_id)
    set_handling(topic, "stage", {kept.pk: "curated"}, None)
    rename(topic, "in progress", "started")
    assert listed(admin, "stage=curated") == "1"


def test_a_removed_paper_comes_back_in_its_renamed_stage(topic, admin, accepted, listed):
    paper = accepted("1")
    set_handling(topic, "stage", {paper.pk: "curated"}, None)
    remove_from_topic(topic, [paper.paper_id], None)
    rename(topic, "curated", "done")
    bring_back(paper, None)
    assert listed(admin, "stage=done") == "1"


def test_renaming_the_first_stage_does_not_make_imported_history_wait(topic, admin, accepted, listed):
    accepted("1", "imported")
    cursor = admin.get("/api/changes/").json()["cursor"]
    rename(topic, "to curate", "waiting")
    assert (listed(admin, "stage=waiting"), listed(admin, "stage=(unfinished)")) == ("1", "")
    [change] = admin.get(f"/api/changes/?after={cursor}").json()["changes"]
    assert (change["before"], change["value"], change["now"]["stage"]) == ("to curate", "waiting", "waiting")


def test_an_undo_puts_no_paper_in_a_stage_that_is_gone(topic, admin, accepted, listed):
    paper, batch = accepted("1"), uuid.uuid4()
    set_handling(topic, "stage", {paper.pk: "in progress"}, None)
    set_handling(topic, "stage", {paper.pk: "curated"}, None, batch=batch)
    rename(topic, "in progress", "started")
    assert undo_handling(topic, batch, None) == 0
    assert listed(admin, "stage=curated") == "1"
