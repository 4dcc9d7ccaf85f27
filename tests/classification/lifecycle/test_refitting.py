from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from classification.lifecycle import model_files, refitting
from classification.lifecycle.promoting import set_pinned
from classification.lifecycle.refitting import ask_for_refit, refit_quickly, refit_slowly
from classification.methods.errors import TrainingError
from classification.models import Decision, Origin, Pile, Topic, TrainedModel
from classification.ranking.delays import delay_notice
from classification.ranking.scoring import ask_for_scores
from classification.tasks import check_scores
from classification.topics.deciding import decide, undo
from curation.sampling.rounds import Round
from curation.sampling.sorting import stop_reading
from documents.models import Paper
from documents.signals import papers_changed
from jobs.running import cancel
from tests.classification.labelling import add_decided, models_named, score_of, settle
from tests.factories import add_figure, add_paper, add_papers, some_text


def learned_from(model):
    return {paper: decision for paper, decision, _ in model.training_papers.decisions}


def test_one_decision_of_each_kind_starts_the_default_model(topic):
    (kept,), (rejected,) = add_papers(topic, 1, True), add_papers(topic, 1, False)
    decide(topic, {kept.pk: "relevant"}, None)
    assert settle(topic).is_likeness
    decide(topic, {rejected.pk: "irrelevant"}, None)
    model = settle(topic)
    assert (model.method, model.relevant, model.irrelevant, model.cutoff_is_provisional) == ("default", 1, 1, True)
    assert score_of(kept) > score_of(rejected)
    assert models_named(topic) == {model.pk}
    assert "scikit-learn" in model.versions


def test_only_firm_decisions_on_readable_papers_teach(topic, person):
    kept, rejected = add_decided(topic, 2, 2)
    maybe, disputed, removed, _undecided = add_papers(topic, 4, True)
    unread = add_paper(topic, title="scan", state=Paper.State.ATTENTION)
    topic.memberships.filter(pk=removed.pk).update(removed=True)
    verdicts = {maybe.pk: "maybe", disputed.pk: "relevant", removed.pk: "relevant", unread.pk: "irrelevant"}
    decide(topic, verdicts, person("curator", "ann").pk)
    decide(topic, {disputed.pk: "irrelevant"}, person("curator", "bo").pk)
    expected = {m.paper_id: "relevant" for m in kept} | {m.paper_id: "irrelevant" for m in rejected}
    assert learned_from(settle(topic)) == expected


def test_a_decision_that_teaches_nothing_keeps_the_model(topic):
    add_decided(topic, 2, 2)
    (paper,) = add_papers(topic, 1, True)
    model = settle(topic)
    decide(topic, {paper.pk: "maybe"}, None)
    assert settle(topic) == model


def test_decisions_made_before_their_papers_were_read_are_learned_later(topic):
    kept, rejected = (add_paper(topic, title="", state=Paper.State.WORKING) for _ in range(2))
    decide(topic, {kept.pk: "relevant", rejected.pk: "irrelevant"}, None)
    assert settle(topic).is_likeness
    for membership in (kept, rejected):
        Paper.objects.filter(pk=membership.paper_id).update(abstract=some_text(membership is kept, 0))
    papers_changed.send(Paper, paper_ids=[kept.paper_id, rejected.paper_id])
    assert settle(topic).method == "default"


def test_a_model_names_the_panel_models_that_it_learned_from(topic):
    kept, rejected = add_decided(topic, 12, 12)
    for membership in kept + rejected:
        add_figure(membership.paper).panels.update(typed_by="first")
    assert settle(topic).panel_models == ["first"]


def test_undoing_the_last_irrelevant_decision_goes_back_to_the_description(topic):
    _, (rejected,) = add_decided(topic, 2, 1)
    settle(topic)
    undo(topic, Decision.objects.filter(membership=rejected), None)
    model = settle(topic)
    assert model.is_likeness
    assert models_named(topic) == {model.pk}


def test_a_new_target_recall_moves_the_cutoff(topic):
    kept, rejected = add_decided(topic, 8, 8)
    decide(topic, {kept[0].pk: "irrelevant", rejected[0].pk: "relevant"}, None)  # or no paper is in doubt
    before = settle(topic).cutoff
    Topic.objects.update(target_recall=0.999)
    ask_for_scores(topic.pk)
    ask_for_refit(topic.pk)
    assert settle(topic).cutoff < before


def test_enough_imported_papers_of_each_kind_back_the_cutoff(topic):
    add_decided(topic, 20, 5, Origin.RANKED)
    assert settle(topic).cutoff_is_provisional
    add_decided(topic, 20, 20, Origin.IMPORTED)
    assert not settle(topic).cutoff_is_provisional


def test_refits_leave_one_model_and_one_file(topic, settings, django_capture_on_commit_callbacks):
    for _ in range(3):
        with django_capture_on_commit_callbacks(execute=True):
            add_decided(topic, 1, 1)
            model = settle(topic)
    assert list(TrainedModel.objects.all()) == [model]
    assert list(settings.MEDIA_ROOT.rglob("*.skops")) == [settings.MEDIA_ROOT / model.content]


def test_a_pinned_model_stays_until_it_is_unpinned(topic):
    add_decided(topic, 2, 2)
    pinned = settle(topic)
    set_pinned(topic, True)
    kept, _ = add_decided(topic, 1, 1)
    assert settle(topic) == pinned
    assert score_of(kept[0]) is not None
    set_pinned(topic, False)
    assert settle(topic).relevant == 3


def test_a_pin_during_a_refit_wins(topic, monkeypatch):
    add_decided(topic, 2, 2)
    pinned, fit = settle(topic), refitting.fit
    monkeypatch.setattr(refitting, "fit", lambda *args: (fit(*args), set_pinned(topic, True)))
    add_decided(topic, 1, 1)
    assert settle(topic) == pinned


def test_a_burst_of_decisions_asks_for_one_refit_and_a_costly_one_waits(topic):
    add_decided(topic, 1, 1)
    add_decided(topic, 1, 1)
    assert refit_quickly.jobs(topic.pk).count() == 1
    model = settle(topic)
    TrainedModel.objects.update(seconds=100)
    add_decided(topic, 1, 1)
    assert settle(topic) == model
    assert refit_slowly.jobs(topic.pk).get().run_after > timezone.now() + timedelta(seconds=300)


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_bytes(b"not a model")])
def test_a_model_that_no_longer_loads_is_kept_flagged_and_rebuilt(topic, settings, damage, pinned):
    add_decided(topic, 2, 2)
    old = settle(topic)
    set_pinned(topic, pinned)
    settle(topic)
    damage(settings.MEDIA_ROOT / old.content)
    model_files.load.cache_clear()
    (paper,) = add_papers(topic, 1, True)
    if pinned:
        add_decided(topic, 1, 1)
    new = settle(topic)
    old.refresh_from_db()
    assert (old.state, bool(old.problem)) == ("broken", True)
    assert (new.state, topic.pinned, learned_from(new)) == ("ready", pinned, learned_from(old))
    assert default_storage.exists(new.content)
    assert score_of(paper) > 0.5


def test_likeness_to_a_long_list_of_relevant_papers_learns_from_the_first_arrivals(topic):
    add_decided(topic, 30, 0)
    of_the_list_alone = settle(topic)
    add_papers(topic, 2, False)
    assert settle(topic).pk > of_the_list_alone.pk


def test_curators_are_told_of_a_failed_refit_for_as_long_as_it_matters(topic, monkeypatch):
    def refuse(*_):
        raise TrainingError("It needs captions.")

    add_decided(topic, 2, 2)
    (paper,) = add_papers(topic, 1, True)
    model = settle(topic)
    monkeypatch.setattr(refitting, "fit", refuse)
    decide(topic, {paper.pk: "relevant"}, None)
    assert (settle(topic), topic.model.problem) == (model, "The last refit failed. It needs captions.")
    assert "could not learn" in delay_notice(topic)
    undo(topic, Decision.objects.filter(membership=paper), None)
    assert (settle(topic).problem, delay_notice(topic)) == ("", "")


def test_a_stop_holds_nothing_back_once_the_topic_is_ranked_by_likeness_again(topic):
    add_decided(topic, 2, 2, Origin.RANKED)
    unread = add_papers(topic, 3, False)
    settle(topic)
    stop_reading(Round(topic), is_early=True)
    topic.stops.update(top_score=0.45)
    undo(topic, Decision.objects.all(), None)
    assert settle(topic).is_likeness
    assert {topic.memberships.get(pk=paper.pk).pile for paper in unread} == {Pile.HIGH}


def test_a_cancelled_refit_is_made_up_for(topic):
    add_decided(topic, 2, 2)
    (paper,) = add_papers(topic, 1, True)
    settle(topic)
    decide(topic, {paper.pk: "relevant"}, None)
    cancel(refit_quickly.jobs(topic.pk))
    check_scores.enqueue()
    assert settle(topic).relevant == 3


def test_papers_that_tie_with_the_cutoff_are_read(topic):
    Topic.objects.update(description="")
    alike = [add_paper(topic, title="Tumor in mice", abstract=some_text(True, 1)) for _ in range(44)]
    verdicts = {paper.pk: "relevant" if n < 20 else "irrelevant" for n, paper in enumerate(alike[:40])}
    decide(topic, verdicts, None, Origin.IMPORTED)
    settle(topic)
    assert topic.reads_by_cutoff
    assert {paper.pile for paper in topic.memberships.filter(decision="")} == {Pile.HIGH}
