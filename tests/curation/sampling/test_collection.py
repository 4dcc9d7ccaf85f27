import pytest

from classification.models import Origin, Topic
from classification.topics.deciding import decide
from jobs.running import work_off
from tests.curation.sampling.reading import arrive


@pytest.fixture
def collection(topic):
    Topic.objects.update(is_collection=True)
    arrive(topic, relevant=8, irrelevant=52)
    work_off()
    return topic


def test_reading_from_the_top_stops_early_and_says_how_much_is_left(collection, ann):
    assert ann.post("set-aside").status_code == 400
    for _ in range(12):
        paper = ann.next()
        ann.say(paper["id"], paper["journal"])
    expected = ann.get("progress")["about_left"]
    assert len(ann.read(refit_every=expected)) == expected < 40
    assert "met the rule for stopping" in ann.page()
    assert ann.post("set-aside").json()["set_aside"] == 48 - expected


def test_a_stop_lasts_only_while_the_decisions_bear_it_out(collection, ann):
    last = ann.read(refit_every=25)[-1]
    rest = ann.post("set-aside").json()["set_aside"]
    ann.say(last["id"], "maybe")
    work_off()
    progress = ann.get("progress")
    assert (progress["to_read"], progress["set_aside"]) == (rest, 0) and rest
    assert progress["advice"].startswith("Decide the 1 paper that is still open")


def test_searched_imported_and_bulk_decisions_are_no_ground_for_stopping(collection, ann):
    papers = list(collection.current_memberships.filter(paper__journal="irrelevant"))
    decide(collection, arrive(collection, relevant=100), None, Origin.IMPORTED)
    for row in papers[:25]:
        ann.say(row.paper_id, "irrelevant")
    ann.client.post(
        f"/topics/{collection.pk}/queue/bulk/", {"action": "irrelevant", "paper": [row.paper_id for row in papers[25:]]}
    )
    work_off()
    assert ann.get("progress")["to_read"] == 8


def test_earlier_decisions_say_nothing_of_papers_that_came_later(collection, ann):
    for _ in range(40):
        paper = ann.next()
        ann.say(paper["id"], paper["journal"])
    arrive(collection, irrelevant=20)
    work_off()
    assert ann.get("progress")["about_left"] > 20


def test_a_stream_without_history_gets_its_cutoff_from_its_first_batch(topic, ann):
    arrive(topic, relevant=22, irrelevant=58)
    ann.read(refit_every=35)
    arrive(topic, relevant=3, irrelevant=60)
    work_off()
    topic.refresh_from_db()
    assert topic.reads_by_cutoff and ann.get("progress")["to_read"] < 20


def test_only_an_admin_stops_early_and_the_audit_goes_on(topic, ann, lead):
    decide(topic, arrive(topic, relevant=3, irrelevant=3), None, Origin.IMPORTED)
    arrive(topic, irrelevant=150)
    work_off()
    assert ann.post("set-aside", early=True).status_code == 403
    aside = lead.post("set-aside", early=True).json()["set_aside"]
    assert 0 < len(ann.read()) == 150 - aside == ann.get("recall")["draws"]
