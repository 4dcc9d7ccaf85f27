"""A topic keeps its model in step with its decisions, and rebuilds one that no longer loads."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classification.lifecycle import model_files
from classification.lifecycle.examples import FEW_DECISIONS, Examples, examples_from, firm_decisions, relevant_examples
from classification.lifecycle.fitting import fit, record
from classification.lifecycle.recipe import Recipe
from classification.methods.catalog import DEFAULT_METHOD
from classification.methods.errors import TrainingError
from classification.models import Membership, Topic, TrainedModel
from classification.ranking.scoring import ask_for_scores, locked_topic, topic_name
from jobs.models import JobQuerySet, Priority, Queue
from jobs.registry import job

# A refit this short runs beside the scoring, where no long report can hold it up, and needs no rest after it.
QUICK_SECONDS = 6
SMALL_TOPIC = 5000  # papers; in a larger one, the first fit may be a long one, and other methods score slowly
REST = 3  # times the seconds beyond that: large topics leave a worker free three quarters of the time
FAILED = "The last refit failed."


def ask_for_refit(topic_id: int, delay: timedelta = timedelta()) -> None:
    """Decisions that come in while a refit waits or runs are all served by one more."""
    topic = Topic.objects.select_related("model").get(pk=topic_id)
    model, learned = topic.model, learned_model(topic)
    if topic.pinned and model and model.state != TrainedModel.State.BROKEN:
        return
    seconds = learned.seconds if learned else 0
    goes_on_from_the_last = learned and (learned.method, learned.state) == (DEFAULT_METHOD, TrainedModel.State.READY)
    at_stake = topic.memberships if learned else topic.current_memberships.exclude(decision="")
    # The lowest priority lets `add` work off the scoring without ever reaching a refit.
    if seconds <= QUICK_SECONDS and (goes_on_from_the_last or at_stake.count() <= SMALL_TOPIC):
        refit_quickly.enqueue(topic_id, priority=Priority.BULK, delay=delay)
        return
    if learned and learned.state == TrainedModel.State.READY:
        rested_at = learned.created_at + timedelta(seconds=seconds + REST * (seconds - QUICK_SECONDS))
        delay = max(rested_at - timezone.now(), delay)
    refit_slowly.enqueue(topic_id, priority=Priority.BULK, delay=delay)


def refit_if_decided(memberships: QuerySet[Membership], delay: timedelta = timedelta()) -> None:
    for topic_id in sorted(set(memberships.exclude(decision="").values_list("topic", flat=True))):
        ask_for_refit(topic_id, delay)


def refit_if_young(model: TrainedModel) -> None:
    """For when papers have arrived."""
    if model.method == DEFAULT_METHOD and not model.is_likeness and model.relevant + model.irrelevant < FEW_DECISIONS:
        ask_for_refit(model.topic_id)


def refit_jobs(topic_id: int) -> JobQuerySet:
    return refit_quickly.jobs(topic_id) | refit_slowly.jobs(topic_id)


def is_refitting(topic: Topic) -> bool:
    return refit_jobs(topic.pk).unfinished().exists()


@transaction.atomic
def flag_broken(model: TrainedModel, problem: str) -> None:
    TrainedModel.objects.filter(pk=model.pk).update(state=TrainedModel.State.BROKEN, problem=problem)
    ask_for_refit(model.topic_id)


def note_failure(message: str, topic_id: int) -> None:
    in_use = TrainedModel.objects.filter(pk__in=Topic.objects.filter(pk=topic_id).values("model"))
    in_use.update(problem=f"{FAILED} {message}")


def has_failed_to_refit(topic: Topic) -> bool:
    """A pinned model that still loads needs no refit."""
    if topic.model is None or (topic.pinned and topic.model.state == TrainedModel.State.READY):
        return False
    return topic.model.problem.startswith(FAILED)


@job(Queue.RANKING, on_failure=note_failure, subject=topic_name)
def refit_quickly(topic_id: int) -> None:
    refit(topic_id)


@job(Queue.TRAINING, on_failure=note_failure, subject=topic_name)
def refit_slowly(topic_id: int) -> None:
    refit(topic_id)


def refit(topic_id: int) -> None:
    topic = Topic.objects.select_related("model").get(pk=topic_id)
    current = learned_model(topic)
    broken = current is not None and current.state == TrainedModel.State.BROKEN
    if topic.pinned and not broken:
        return
    # A pinned model is rebuilt from the decisions that it had.
    decisions = current.training_papers.decisions if current and topic.pinned else firm_decisions(topic)
    recipe = current.recipe if current else Recipe.of()
    examples = examples_from(topic, decisions, recipe.method)
    if not examples.has_both_kinds:
        rank_by_likeness(topic)
    elif not _has_learned(topic, examples):
        try:
            _replace(topic, _fitted(topic, recipe, examples), examples)
        except TrainingError as error:
            note_failure(str(error), topic_id)
            return
    if topic.model and has_failed_to_refit(topic):  # but is in step again, as after an undo
        topic.trained_models.filter(pk=topic.model.pk, state=TrainedModel.State.READY).update(problem="")


def rank_by_likeness(topic: Topic) -> None:
    """To the description and the relevant papers. With neither, the topic is not ranked."""
    examples = relevant_examples(topic)
    model = None
    if examples.papers or topic.description.strip():
        if _has_learned(topic, examples):
            return
        with suppress(TrainingError):
            model = _fitted(topic, Recipe.of(), examples)
    if model or topic.model:
        _replace(topic, model, examples)


def learned_model(topic: Topic) -> TrainedModel | None:
    """The model in use, unless the topic is still ranked by likeness or not at all."""
    return topic.model if topic.model and not topic.model.is_likeness else None


def _has_learned(topic: Topic, examples: Examples) -> bool:
    model = topic.model
    return bool(model and model.state == TrainedModel.State.READY and model.fingerprint == examples.fingerprint)


def _fitted(topic: Topic, recipe: Recipe, examples: Examples) -> TrainedModel:
    model = TrainedModel(topic=topic, method=recipe.method, options=recipe.options)
    fit(model, examples)
    return model


@transaction.atomic
def _replace(before: Topic, model: TrainedModel | None, examples: Examples) -> None:
    topic = locked_topic(before.pk)
    if (learned_model(topic), topic.pinned) != (learned_model(before), before.pinned):
        # An admin, or another refit, came first.
        if model:
            model_files.discard(model.content)
        ask_for_refit(topic.pk)
        return
    if model:
        record(model, examples)
    topic.model, topic.pinned = model, topic.pinned and model is not None and not model.is_likeness
    topic.save(update_fields=["model", "pinned"])
    ask_for_scores(topic.pk)
