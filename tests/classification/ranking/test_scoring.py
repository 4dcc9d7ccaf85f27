import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from classification.lifecycle.refitting import ask_for_refit, refit
from classification.models import Prediction, Topic
from classification.ranking import predictions, scoring
from classification.ranking.scoring import ask_for_scores
from classification.tasks import check_scores
from classification.topics.deciding import decide
from documents.models import Paper
from documents.signals import papers_changed
from jobs.models import Job, Queue
from jobs.registry import JobFailed
from jobs.running import cancel, run_next, work_off, work_until
from tests.classification.labelling import add_decided, models_named, score_of, settle
from tests.factories import add_paper, add_papers, some_text


class Killed(BaseException):
    pass


def edit(membership, **fields):
    Paper.objects.filter(pk=membership.paper_id).update(**fields)
    papers_changed.send(Paper, paper_ids=[membership.paper_id])


def describe(topic, description):
    Topic.objects.filter(pk=topic.pk).update(description=description)
    ask_for_scores(topic.pk)
    ask_for_refit(topic.pk)


@pytest.fixture
def interrupt(monkeypatch):
    """interrupt(action, at) runs the action once, just after the papers of chunk number `at` have been read."""

    def arrange(action, at=1):
        read, calls = scoring.evidence_for, []

        def reading(method, ids):
            evidence = read(method, ids)
            calls.append(ids)
            if len(calls) == at:
                action()
            return evidence

        monkeypatch.setattr(scoring, "evidence_for", reading)
        monkeypatch.setattr(scoring, "SCORED_AT_A_TIME", 2)

    return arrange


def test_a_new_topic_is_ranked_by_its_description(topic):
    (like,), (unlike,) = add_papers(topic, 1, True), add_papers(topic, 1, False)
    assert not scoring.is_up_to_date(topic)
    model = settle(topic)
    assert scoring.is_up_to_date(topic)
    assert (model.is_likeness, topic.cutoff, models_named(topic)) == (True, None, {model.pk})
    assert list(Prediction.objects.order_by("sort_key").values_list("pk", flat=True)) == [like.pk, unlike.pk]


def test_a_new_description_reranks_and_none_leaves_no_scores(topic):
    (embryo,), (trial,) = add_papers(topic, 1, True), add_papers(topic, 1, False)
    settle(topic)
    describe(topic, "Trials of therapy in adult patients")
    settle(topic)
    assert score_of(trial) > score_of(embryo)
    assert topic.trained_models.count() == 1
    describe(topic, "")
    assert settle(topic) is None
    assert (score_of(trial), topic.trained_models.count()) == (None, 0)


def test_an_unreadable_paper_has_no_score_until_it_is_read(topic):
    add_decided(topic, 3, 3)
    paper = add_paper(topic, title="scan0001", state=Paper.State.ATTENTION)
    settle(topic)
    assert score_of(paper) is None
    edit(paper, abstract=some_text(True, 1), state=Paper.State.READY)
    settle(topic)
    assert score_of(paper) > 0.5
    edit(paper, abstract="", state=Paper.State.ATTENTION)
    settle(topic)
    assert score_of(paper) is None


def test_waiting_for_scores_does_not_train(topic):
    kept, _ = add_decided(topic, 3, 3)
    work_until(lambda: scoring.is_up_to_date(topic), [Queue.RANKING])
    topic.refresh_from_db()
    assert topic.model.is_likeness
    assert score_of(kept[0]) is not None


def test_a_paper_that_changes_while_it_is_scored_is_scored_again(topic, interrupt):
    paper, other = add_papers(topic, 2, False)
    edit(paper, year=2020)
    interrupt(lambda: edit(paper, abstract=topic.description))
    settle(topic)
    assert score_of(paper) > score_of(other) + 0.1


def test_a_paper_that_arrives_during_a_rescore_is_scored(topic, interrupt):
    add_papers(topic, 3, True)
    interrupt(lambda: add_papers(topic, 1, True))
    settle(topic)
    assert Prediction.objects.exclude(score=None).count() == 4


def test_a_killed_rescore_goes_on_where_it_stopped(topic, interrupt):
    def die():
        raise Killed

    add_papers(topic, 5, True)
    interrupt(die, at=2)
    with pytest.raises(Killed):
        run_next([Queue.RANKING])
    assert Prediction.objects.filter(score=None).count() == 3
    Job.objects.update(heartbeat_at="2000-01-01T00:00Z")
    work_until(lambda: scoring.is_up_to_date(topic), [Queue.RANKING])
    assert not Prediction.objects.filter(score=None).exists()


def test_cancelled_scoring_is_made_up_for(topic):
    (paper,) = add_papers(topic, 1, True)
    cancel(Job.objects.all())
    check_scores.enqueue()
    work_off()
    assert score_of(paper) is not None


def test_add_with_a_description_and_train_with_only_relevant_papers_leave_a_topic_ranked(db, tmp_path, capsys):
    path = tmp_path / "papers.csv"
    path.write_text(f"title,label\n{some_text(False, 1)},\n{some_text(True, 2)},\n")
    call_command("add", str(path), "--topic=New")
    with pytest.raises(CommandError, match="Describe what is relevant"):
        call_command("train", topic="New")
    call_command("add", str(path), "--topic=New", "--description=Trials of insulin in patients")
    topic = Topic.objects.get()
    trial, embryo = topic.current_memberships.order_by("paper")
    assert score_of(trial) > score_of(embryo)

    call_command("add", str(path), "--topic=New", "--description=")
    topic.refresh_from_db()
    decide(topic, {paper.pk: "relevant" for paper in add_papers(topic, 2, True)}, None)
    call_command("train", topic="New")
    assert "only an order" in capsys.readouterr().out
    assert score_of(trial) < score_of(embryo)
    assert settle(topic).is_likeness and topic.trained_models.count() == 1


def test_a_young_model_is_fitted_again_when_the_topic_has_grown(topic):
    add_decided(topic, 2, 2)
    first = settle(topic)
    add_papers(topic, 4, True)
    assert settle(topic).pk > first.pk


def test_the_head_is_scored_first_and_the_tail_gives_way_to_the_next_refit(topic, monkeypatch):
    add_decided(topic, 3, 3)
    best, rest = add_papers(topic, 2, True), add_papers(topic, 6, False)
    settle(topic)
    monkeypatch.setattr(predictions, "HEAD", 2)
    monkeypatch.setattr(scoring, "SCORED_AT_A_TIME", 2)
    decide(topic, {rest[0].pk: "irrelevant"}, None)
    refit(topic.pk)
    decide(topic, {rest[1].pk: "irrelevant"}, None)
    scoring.rescore(topic.pk)
    topic.refresh_from_db()
    scored = set(topic.model.predictions.values_list("pk", flat=True))
    assert len(scored) == 4 and {paper.pk for paper in best} < scored
    assert models_named(topic) != {settle(topic).pk} == models_named(topic)


def test_curators_are_told_when_scoring_has_stopped_and_old_scores_meet_no_new_cutoff(topic, client_for):
    add_decided(topic, 20, 20)
    add_papers(topic, 2, True), add_papers(topic, 2, False)
    settle(topic)
    curator, queue = client_for("curator"), f"/topics/{topic.pk}/queue/"

    def notices():
        pages = (curator.get(f"/topics/{topic.pk}/{page}/").text for page in ("queue", "review", "dashboard"))
        return ["Scoring has stopped" in page for page in pages]

    assert notices() == [False] * 3 and 'class="cutoff"' in curator.get(queue).text
    add_decided(topic, 1, 1)
    refit(topic.pk)
    assert notices() == [False] * 3
    Job.objects.unfinished().update(run_after="2000-01-01T00:00Z")
    assert notices() == [True] * 3 and 'class="cutoff"' not in curator.get(queue).text
    cancel(Job.objects.all())
    assert notices() == [True] * 3


def test_likeness_is_neither_shown_nor_recorded_as_a_score(topic, client_for, person):
    disputed, undecided = add_papers(topic, 1, True) + add_papers(topic, 1, False)
    settle(topic)
    for name, verdict in (("ann", "relevant"), ("bo", "irrelevant")):
        decide(topic, {disputed.pk: verdict}, person("curator", name).pk)
    assert [decision.score for decision in disputed.decisions.all()] == [None, None]
    admin = client_for("admin")
    for page, paper in (("disagreements", disputed), ("intake:needs-pdf", undecided)):
        shown = admin.get(reverse(page, args=[topic.pk])).text
        assert paper.paper.title in shown and f">{score_of(paper):.2f}<" not in shown


def test_add_says_so_when_scoring_gives_up(topic, monkeypatch, tmp_path):
    def fail(_):
        raise JobFailed("The disk is full.")

    monkeypatch.setattr(scoring, "_scorer", fail)
    (tmp_path / "papers.csv").write_text(f"title,abstract\nLimb buds,{some_text(True, 1)}")
    with pytest.raises(CommandError, match=r"scoring them failed\. The disk is full"):
        call_command("add", "--topic", topic.name, str(tmp_path / "papers.csv"))
    assert topic.current_memberships.count() == 1
