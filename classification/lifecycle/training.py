"""Training a model at an admin's request."""

from django.db import transaction

from classification.lifecycle import model_files
from classification.lifecycle.examples import (
    Examples,
    count_decisions,
    examples_from,
    firm_decisions,
    relevant_examples,
    require_both_kinds,
)
from classification.lifecycle.fitting import fit, record
from classification.lifecycle.promoting import Refused, promote, put_in_use
from classification.lifecycle.recipe import Recipe
from classification.lifecycle.refitting import ask_for_refit, learned_model, rank_by_likeness
from classification.methods.catalog import DEFAULT_METHOD, METHODS
from classification.methods.errors import TrainingError
from classification.models import Report, Topic, TrainedModel
from classification.ranking.scoring import locked_topic
from classification.reports.running import make_report, request_report
from jobs.models import Priority, Queue
from jobs.registry import JobFailed, job
from jobs.running import cancel

FOLDS = 5
FEW_PAPERS = 500  # below this, one round of folds is mostly chance, and five take only seconds


@transaction.atomic
def request_training(topic: Topic, recipe: Recipe, user_id: int | None, promote: bool = False) -> TrainedModel:
    """Asking again for a model that is still training gives that model."""
    if recipe.method != DEFAULT_METHOD:
        require_both_kinds(topic)
    elif not topic.description.strip() and not count_decisions(topic)[0]:
        raise TrainingError(
            "There is nothing to learn from yet. Describe what is relevant, or mark or add some relevant papers."
        )
    models = locked_topic(topic.pk).trained_models
    models.filter(state=TrainedModel.State.FAILED, method=recipe.method).delete()
    model, _ = models.get_or_create(
        state=TrainedModel.State.TRAINING,
        method=recipe.method,
        options=recipe.options,
        defaults={"automatic": False, "requested_by_id": user_id},
    )
    model.promote_when_ready = promote
    model.save(update_fields=["promote_when_ready"])
    train_model.enqueue(model.pk, priority=Priority.AWAITED)
    return model


@transaction.atomic
def delete_model(model: TrainedModel) -> None:
    """Also stops its training and its report."""
    if locked_topic(model.topic_id).model == model or model.predictions.exists():
        raise Refused("This model cannot be deleted while papers are ranked by it.")
    cancel(train_model.jobs(model.pk))
    for report in Report.objects.filter(model=model):
        cancel(make_report.jobs(report.pk))
    model_files.delete(model)


def record_failure(message: str, model_id: int) -> None:
    training = TrainedModel.objects.filter(pk=model_id, state=TrainedModel.State.TRAINING)
    training.update(state=TrainedModel.State.FAILED, problem=message)


def model_name(model_id: int) -> str:
    model = TrainedModel.objects.filter(pk=model_id).first()
    return f"{model.title} for {model.topic}" if model else "A deleted model"


@job(Queue.TRAINING, on_failure=record_failure, subject=model_name)
def train_model(model_id: int) -> None:
    unfinished = TrainedModel.objects.filter(pk=model_id, content="")
    if not unfinished.update(state=TrainedModel.State.TRAINING, problem=""):
        return
    model = unfinished.get()
    examples = examples_from(model.topic, firm_decisions(model.topic), model.method)
    if model.method == DEFAULT_METHOD and not examples.has_both_kinds:
        if learned_model(model.topic) and not model.topic.pinned:
            rank_by_likeness(model.topic)  # as its next refit would, for which a command has no server
            model.topic.refresh_from_db()
        examples = relevant_examples(model.topic)
    if not examples.has_both_kinds and learned_model(model.topic):
        raise JobFailed("To replace the model in use takes a relevant and an irrelevant paper that can be read.")
    try:
        fit(model, examples)
    except TrainingError as error:
        raise JobFailed(str(error)) from error
    with transaction.atomic():
        topic = locked_topic(model.topic_id)
        if asked := unfinished.first():
            model.promote_when_ready = asked.promote_when_ready
            _finish(topic, model, examples)
        else:
            model_files.discard(model.content)


def _finish(topic: Topic, model: TrainedModel, examples: Examples) -> None:
    record(model, examples)
    current = learned_model(topic)
    rivals = [current.recipe] if current and current.recipe != model.recipe else []
    # Every model has its out-of-fold figures. The charts take several times longer, and the command line shows none.
    if rivals or model.requested_by_id:
        _ask_for_report(model, [*rivals, model.recipe])
    is_a_step_back = current is not None and model.is_likeness
    if not (rivals or topic.pinned or is_a_step_back):  # the topic would fit this recipe anyway, or has no model yet
        put_in_use(topic, model)
        ask_for_refit(topic.pk)  # for any decision that came in meanwhile
    elif model.promote_when_ready and not model.is_likeness:
        promote(model)
    model_files.forget_superseded(locked_topic(topic.pk))


def _ask_for_report(model: TrainedModel, recipes: list[Recipe]) -> None:
    folds = min(FOLDS, *count_decisions(model.topic))
    is_quick = model.relevant + model.irrelevant < FEW_PAPERS and not any(METHODS[r.method].slow for r in recipes)
    if folds > 1:
        request_report(model.topic, recipes, model=model, folds=folds, rounds=5 if is_quick else 1)
