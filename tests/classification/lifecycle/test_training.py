import io

import pytest
from django.core.management import CommandError, call_command

from classification.lifecycle import training
from classification.lifecycle.promoting import Refused, promote, roll_back, set_pinned
from classification.lifecycle.recipe import Recipe
from classification.lifecycle.training import delete_model, request_training, train_model
from classification.methods.catalog import METHODS
from classification.methods.errors import TrainingError
from classification.models import Origin, TrainedModel
from classification.ranking import predictions, scoring
from classification.topics.deciding import decide
from jobs.running import cancel, retry, work_until
from tests.classification.labelling import add_decided, models_named, score_of, settle
from tests.factories import add_figure, add_paper


def trained(topic, method, **options):
    model = request_training(topic, Recipe.of(method), None, **options)
    settle(topic)
    model.refresh_from_db()
    return model


def run_train(*args):
    output = io.StringIO()
    call_command("train", "--topic", "mouse DEVELOPMENT", *args, stdout=output, stderr=io.StringIO())
    return output.getvalue()


@pytest.fixture
def default_model(topic):
    add_decided(topic, 6, 6)
    return settle(topic)


def test_another_recipe_is_compared_then_promoted_refitted_and_rolled_back(topic, default_model):
    rival = trained(topic, "nb")
    assert topic.model == default_model
    current, new = rival.report.results["methods"]
    assert (current["title"], new["title"]) == ("Default", "Naive Bayes")
    assert [fold["test_size"] for fold in current["folds"]] == [fold["test_size"] for fold in new["folds"]]
    promote(rival)
    assert settle(topic) == rival
    assert models_named(topic) == {rival.pk}
    add_decided(topic, 1, 1)
    assert (settle(topic).method, topic.model.relevant) == ("nb", 7)
    roll_back(topic)
    assert settle(topic) == default_model
    assert models_named(topic) == {default_model.pk}


def test_a_promotion_in_mid_rescore_leaves_no_old_score(topic, default_model, monkeypatch):
    rival, score = trained(topic, "nb"), predictions.write

    def score_and_roll_back(topic_id, model, *rest):
        if model == rival:
            roll_back(topic)
        return score(topic_id, model, *rest)

    monkeypatch.setattr(scoring, "SCORED_AT_A_TIME", 5)
    monkeypatch.setattr(predictions, "write", score_and_roll_back)
    promote(rival)
    assert settle(topic) == default_model
    assert models_named(topic) == {default_model.pk}


def test_the_recipe_in_use_takes_over_unasked_unless_pinned(topic, default_model):
    fresh = trained(topic, "default")
    assert topic.model == fresh
    assert list(TrainedModel.objects.all()) == [fresh]
    set_pinned(topic, True)
    trained(topic, "default")
    assert topic.model == fresh
    assert trained(topic, "default", promote=True) == topic.model
    assert topic.pinned


def test_a_paper_that_the_method_cannot_read_has_no_score(topic):
    kept, rejected = add_decided(topic, 3, 3)
    for membership in kept + rejected:
        add_figure(membership.paper, panel_types=["whole_mount" if membership in kept else "histogram"])
    bare = add_paper(topic)
    assert trained(topic, "c_img", promote=True).unscored_share == 1
    assert score_of(bare) is None
    assert score_of(kept[0]) > score_of(rejected[0])


def test_what_cannot_be_done_gets_a_plain_message(topic):
    add_decided(topic, 2, 0)
    with pytest.raises(TrainingError, match="2 papers are relevant and 0 irrelevant"):
        request_training(topic, Recipe.of("nb"), None)
    with pytest.raises(Refused, match="no trained model"):
        set_pinned(topic, True)
    add_decided(topic, 0, 2)
    failed = trained(topic, "c_cap")
    assert (failed.state, "needs captions" in failed.problem) == ("failed", True)
    with pytest.raises(Refused, match="ready"):
        promote(failed)
    with pytest.raises(Refused, match="no earlier model"):
        roll_back(topic)
    with pytest.raises(Refused, match="cannot be deleted"):
        delete_model(topic.model)
    with pytest.raises(TrainingError, match="set on the server"):
        Recipe.of("c_ta", {"word_vectors": "vectors.bin"})


def test_asking_twice_trains_once_and_a_cancelled_training_can_be_retried(topic, default_model):
    model = request_training(topic, Recipe.of("nb"), None)
    assert request_training(topic, Recipe.of("nb"), None) == model
    cancel(train_model.jobs(model.pk))
    assert TrainedModel.objects.get(pk=model.pk).state == "failed"
    retry(train_model.jobs(model.pk))
    settle(topic)
    assert TrainedModel.objects.get(pk=model.pk).state == "ready"


def test_a_model_deleted_as_it_trains_does_not_come_back(topic, default_model, monkeypatch):
    fit = training.fit
    monkeypatch.setattr(training, "fit", lambda model, examples: (fit(model, examples), delete_model(asked)))
    asked = request_training(topic, Recipe.of("nb"), None, promote=True)
    assert [settle(topic)] == list(TrainedModel.objects.all()) == [default_model]


def test_the_command_promotes_a_first_model_and_no_other_unasked(topic):
    kept, rejected = add_decided(topic, 6, 6)
    assert "Average precision    1.000" in run_train("--method", "nb", "--text", "abstract")
    topic.refresh_from_db()
    assert topic.model.title == "Naive Bayes (text: abstract)"
    assert score_of(kept[0]) > 0.5 > score_of(rejected[0])
    output = run_train()
    assert "Default ranks as well as Naive Bayes" in output
    assert "stays in use" in output
    assert "It is in use" in run_train("--promote")
    topic.refresh_from_db()
    assert (topic.model.method, models_named(topic)) == ("default", {topic.model_id})


def test_the_command_fails_with_the_cause(topic):
    with pytest.raises(CommandError, match="nothing to learn from"):
        run_train("--method", "nb")
    with pytest.raises(CommandError, match="There are: “Mouse development”"):
        run_train("--topic", "Rat")
    add_decided(topic, 2, 2)
    with pytest.raises(CommandError, match="needs Figure-words"):
        run_train("--method", "c_img")
    with pytest.raises(CommandError, match="no option “text”"):
        run_train("--text", "both")


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_rank_a_topic(topic, method):
    kept, rejected = add_decided(topic, 4, 4)
    for membership in kept + rejected:
        add_figure(membership.paper, membership.paper.abstract, ["whole_mount" if membership in kept else "histogram"])
    run_train("--method", method)
    topic.refresh_from_db()
    assert (topic.model.method, models_named(topic)) == (method, {topic.model_id})
    assert all(0 <= score_of(membership) <= 1 for membership in kept + rejected)


def test_the_command_goes_back_to_likeness_when_no_irrelevant_paper_is_left(topic, default_model):
    decide(topic, dict.fromkeys(topic.memberships.values_list("pk", flat=True), "relevant"), None, Origin.IMPORTED)
    set_pinned(topic, True)
    with pytest.raises(CommandError, match="To replace the model in use"):
        run_train()
    set_pinned(topic, False)
    assert "only an order" in run_train()
    topic.refresh_from_db()
    assert (topic.model.is_likeness, models_named(topic)) == (True, {topic.model_id})


def test_the_command_succeeds_though_the_site_asks_for_scores_again(topic, default_model, monkeypatch):
    def work_beside_a_curator(is_done, queues):
        work_until(is_done, queues)
        scoring.ask_for_scores(topic.pk)

    monkeypatch.setattr("classification.management.commands.train.work_until", work_beside_a_curator)
    assert "It is in use" in run_train()
