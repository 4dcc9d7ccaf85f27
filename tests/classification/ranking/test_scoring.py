import pytest

from classification.lifecycle.refitting import ask_for_refit
from classification.models import Prediction, Topic
from classification.ranking import scoring
from classification.ranking.scoring import ask_for_scores
from classification.tasks import check_scores
from documents.models import Paper
from documents.signals import papers_changed
from jobs.chunks import chunks
from jobs.models import Job, Queue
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
        read, calls = scoring.evidence_by_id, []

        def reading(ids):
            evidence = read(ids)
            calls.append(ids)
            if len(calls) == at:
                action()
            return evidence

        monkeypatch.setattr(scoring, "evidence_by_id", reading)
        monkeypatch.setattr(scoring, "chunks", lambda ids: chunks(ids, 2))

    return arrange


def test_a_new_topic_is_ranked_by_its_description(topic):
    (like,), (unlike,) = add_papers(topic, 1, True), add_papers(topic, 1, False)
    assert not scoring.is_up_to_date(topic)
    model = settle(topic)
    assert scoring.is_up_to_date(topic)
    assert (model.method, topic.cutoff, models_named(topic)) == ("likeness", None, {model.pk})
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
    (paper,) = add_papers(topic, 1, False)
    edit(paper, year=2020)
    interrupt(lambda: edit(paper, abstract=topic.description))
    settle(topic)
    assert score_of(paper) > 0.3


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
