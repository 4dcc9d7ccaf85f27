import uuid

import pytest
from django.utils import timezone

from classification.models import Origin, Topic
from classification.topics.deciding import decide
from curation.listing.ranking import ranked_ids
from curation.models import Hold
from curation.visibility import seen_by
from jobs.running import work_off
from tests.factories import add_paper, add_papers, some_text


@pytest.fixture
def trained(topic):
    relevant, irrelevant = add_papers(topic, 20, relevant=True), add_papers(topic, 30, relevant=False)
    verdicts = {paper.pk: "relevant" for paper in relevant[:6]} | {paper.pk: "irrelevant" for paper in irrelevant[:6]}
    decide(topic, verdicts, None, Origin.IMPORTED)
    work_off()
    topic.refresh_from_db()
    return topic


def next_row(client, topic, passed=(), query=""):
    reply = client.post(f"/topics/{topic.pk}/review/next/?{query}", list(passed), "application/json")
    return reply.context.get("row")


def say(client, row, verdict):
    url = f"/api/topics/{row.topic_id}/papers/{row.paper_id}/decisions/"
    return client.post(url, {"verdict": verdict}).json()


def test_two_curators_get_different_papers_until_a_hold_lapses(trained, client_for):
    ann, bo = client_for("curator", "ann"), client_for("curator", "bo")
    best, second = ranked_ids(trained, seen_by(trained).filter(decision=""))[:2]
    assert [next_row(client, trained).pk for client in (ann, bo, ann)] == [best, second, best]
    Hold.objects.update(until=timezone.now())
    assert next_row(bo, trained).pk == best


def test_a_paper_is_let_go_when_it_is_skipped_or_its_page_is_closed(trained, client_for):
    ann, bo = client_for("curator", "ann"), client_for("curator", "bo")
    for how in ("closed", "skipped"):
        row = next_row(ann, trained)
        assert "Open with ann" in bo.get(f"/topics/{trained.pk}/queue/?reading=to_read").text
        ann.post(f"/topics/{trained.pk}/review/holds/", {how: row.paper_id})
        assert next_row(bo, trained).pk == row.pk
        Hold.objects.all().delete()


def test_in_a_blind_topic_a_hold_keeps_nothing_from_the_second_reader(trained, client_for):
    Topic.objects.update(blind=True)
    ann, bo = client_for("curator", "ann"), client_for("curator", "bo")
    assert next_row(ann, trained).pk == next_row(bo, trained).pk
    assert "Open with" not in bo.get(f"/topics/{trained.pk}/queue/").text


def test_a_decision_or_note_that_is_sent_twice_is_kept_once(topic, client_for):
    row, client, key = add_paper(topic), client_for("curator"), uuid.uuid4()
    for _ in range(2):
        client.post(f"/api/topics/{topic.pk}/papers/{row.paper_id}/decisions/", {"verdict": "relevant", "batch": key})
        client.post(f"/topics/{topic.pk}/papers/{row.paper_id}/record/", {"note": "Fig. 2", "key": key})
    assert (row.decisions.count(), row.notes.count()) == (1, 1)
    client.post(f"/api/topics/{topic.pk}/undo/", {"batch": key})
    assert topic.current_memberships.get().decision == ""


def test_a_papers_page_lights_only_ones_own_verdict_and_settles_a_dispute(topic, client_for):
    row, ann, bo, admin = (
        add_paper(topic),
        *(client_for("curator", name) for name in ("ann", "bo")),
        client_for("admin"),
    )
    url = f"/topics/{topic.pk}/papers/{row.paper_id}/"
    say(ann, row, "relevant")
    assert 'data-verdict=""' in bo.get(url).text
    say(bo, row, "irrelevant")
    page = bo.get(url).text
    assert 'data-verdict="irrelevant"' in page and "Disputed" in page and "Settle as" not in page
    assert "Settle as relevant" in admin.get(url).text
    settled = admin.post(
        f"/topics/{topic.pk}/disagreements/{row.paper_id}/", {"verdict": "relevant", "on_its_page": ""}
    )
    assert settled.url == url and "Disputed" not in admin.get(url).text


def test_yield_counts_each_paper_once_as_it_now_stands(trained, client_for):
    client = client_for("curator")
    row = next_row(client, trained)
    for verdict in ("relevant", "irrelevant"):
        say(client, row, verdict)
    (band,) = client.get(f"/topics/{trained.pk}/dashboard/").context["bands"]
    assert (band["decided"], band["relevant"]) == (1, 0)


def test_a_filtered_review_ends_with_its_list(trained, client_for):
    client, passed = client_for("curator"), []
    while row := next_row(client, trained, passed, "decision=relevant"):
        passed.append(row.paper_id)
    assert sorted(passed) == sorted(
        trained.current_memberships.filter(decision="relevant").values_list("paper", flat=True)
    )


def test_the_card_gives_the_models_reasons(trained, client_for):
    reply = client_for("curator").post(f"/topics/{trained.pk}/review/next/", [], "application/json")
    assert reply.context["terms_for"]
    assert '<mark class="for"' in reply.context["abstract"]


def test_a_dispute_is_reported_listed_and_settled(trained, client_for):
    ann, bo, admin = client_for("curator", "ann"), client_for("curator", "bo"), client_for("admin")
    row, url = next_row(ann, trained), f"/topics/{trained.pk}/disagreements/"
    anns = say(ann, row, "relevant")
    assert say(bo, row, "irrelevant")["disputed"]
    assert bo.post(f"/api/topics/{trained.pk}/undo/", {"batch": anns["batch"]}).json() == {"undone": 0}
    assert admin.get(url).context["ids"]["people"] == [row.pk]
    admin.post(f"{url}{row.paper_id}/", {"verdict": "relevant"})
    assert admin.get(url).context["ids"]["people"] == []
    assert trained.current_memberships.get(pk=row.pk).decision == "relevant"


def test_a_relevant_paper_below_the_cutoff_is_a_disagreement_with_the_model(trained, client_for):
    admin, worst = (
        client_for("admin"),
        trained.current_memberships.get(pk=ranked_ids(trained, seen_by(trained).filter(decision="")).last()),
    )
    say(admin, worst, "relevant")
    assert worst.pk in admin.get(f"/topics/{trained.pk}/disagreements/").context["ids"]["model"]


def test_a_slip_is_still_a_disagreement_once_the_model_has_learned_it(topic, client_for):
    relevant, irrelevant = add_papers(topic, 30, relevant=True), add_papers(topic, 30, relevant=False)
    slip = add_paper(topic, title=some_text(True, 98, 8), abstract=f"{some_text(True, 99)} telencephalon")
    verdicts = {row.pk: "relevant" for row in relevant} | {row.pk: "irrelevant" for row in [*irrelevant, slip]}
    decide(topic, verdicts, None, Origin.IMPORTED)
    work_off()
    score_once_learned = topic.current_memberships.get(pk=slip.pk).prediction.score
    topic.trained_models.update(cutoff=score_once_learned + 0.001)
    admin, url = client_for("admin"), f"/topics/{topic.pk}/disagreements/"
    assert slip.pk in admin.get(url).context["ids"]["model"]
    admin.post(f"{url}{slip.paper_id}/", {"verdict": "irrelevant"})
    assert slip.pk not in admin.get(url).context["ids"]["model"]


def test_notes_and_tags(topic, client_for):
    (row,), client = add_papers(topic, 1, relevant=True), client_for("curator")
    url = f"/topics/{topic.pk}/papers/{row.paper_id}/record/"
    assert "&lt;b&gt;Check" in client.post(url, {"note": "<b>Check Fig. 2", "tags": "Limb, limb; Eye"}).text
    client.post(url, {"untag": "eye"})
    assert [tag.name for tag in row.tags.all()] == ["limb"]
    refused = client.post(url, {"note": "Not saved by halves", "tags": "x" * 51})
    assert (refused.status_code, row.notes.count()) == (400, 1)
    assert "A tag can have 50 characters" in refused.json()["tags"][0]


def test_notes_tags_and_history_through_the_api(topic, client_for):
    row, client = add_paper(topic), client_for("curator")
    url = f"/api/topics/{topic.pk}/papers/{row.paper_id}/"
    decide(topic, {row.pk: "relevant"}, None, Origin.IMPORTED)
    say(client, row, "maybe")
    assert client.post(f"{url}notes/", {"text": "Fig. 2"}).json()["user"] == "curator"
    assert [note["text"] for note in client.get(f"{url}notes/").json()] == ["Fig. 2"]
    assert client.put(f"{url}tags/", {"tags": ["Limb", "eye"]}, "application/json").json() == {"tags": ["eye", "limb"]}
    assert client.get(url).json()["tags"] == ["eye", "limb"]
    assert [step["user"] for step in client.get(f"{url}decisions/").json()] == [None, "curator"]
