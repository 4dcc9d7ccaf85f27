"""A topic keeps its model in step with its decisions, and rebuilds one that no longer loads."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classification.lifecycle import model_files
from classification.lifecycle.examples import REMEMBERED_PAPERS, Examples, examples_from, firm_decisions
from classification.lifecycle.fitting import fit, record
from classification.lifecycle.recipe import Recipe
from classification.methods.errors import TrainingError
from classification.models import Membership, Topic, TrainedModel
from classification.ranking.scoring import ask_for_scores, likeness_model, locked_topic, topic_name
from jobs.models import Priority, Queue
from jobs.registry import job

# A refit this short runs beside the scoring, where no long report can hold it up, and needs no rest after it.
QUICK_SECONDS = 6
SCORING_SECONDS = 0.0005  # for each paper
REST = 3  # times the seconds beyond that: large topics leave a worker free three quarters of the time


def ask_for_refit(topic_id: int) -> None:
    """Decisions that come in while a refit waits or runs are all served by one more."""
    topic = Topic.objects.select_related("model").get(pk=topic_id)
    model, papers = topic.model, topic.memberships.count()
    if topic.pinned and model and model.state != TrainedModel.State.BROKEN:
        return
    seconds = (model.seconds if model else 0) + papers * SCORING_SECONDS
    # The lowest priority lets `add` work off the scoring without ever reaching a refit.
    if seconds <= QUICK_SECONDS and papers <= REMEMBERED_PAPERS:
        refit_quickly.enqueue(topic_id, priority=Priority.BULK)
        return
    rest = timedelta()
    if model and model.state == TrainedModel.State.READY and not model.is_likeness:
        rested_at = model.created_at + timedelta(seconds=seconds + REST * (seconds - QUICK_SECONDS))
        rest = max(rested_at - timezone.now(), rest)
    refit_slowly.enqueue(topic_id, priority=Priority.BULK, delay=rest)


def refit_if_decided(memberships: QuerySet[Membership]) -> None:
    for topic_id in sorted(set(memberships.exclude(decision="").values_list("topic", flat=True))):
        ask_for_refit(topic_id)


def is_refitting(topic: Topic) -> bool:
    return (refit_quickly.jobs(topic.pk) | refit_slowly.jobs(topic.pk)).unfinished().exists()


@transaction.atomic
def flag_broken(model: TrainedModel, problem: str) -> None:
    TrainedModel.objects.filter(pk=model.pk).update(state=TrainedModel.State.BROKEN, problem=problem)
    ask_for_refit(model.topic_id)


def note_failure(message: str, topic_id: int) -> None:
    in_use = TrainedModel.objects.filter(pk__in=Topic.objects.filter(pk=topic_id).values("model"))
    in_use.update(problem=f"The last refit failed. {message}")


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
    examples = examples_from(decisions)
    if current and not broken and _has_learned(current, examples, topic.target_recall):
        return
    if not examples.has_both_kinds:
        if current:
            _replace(topic, None, examples)
        return
    recipe = current.recipe if current else Recipe.of()
    model = TrainedModel(topic=topic, method=recipe.method, options=recipe.options)
    try:
        fit(model, examples)
    except TrainingError as error:
        note_failure(str(error), topic_id)
    else:
        _replace(topic, model, examples)


def learned_model(topic: Topic) -> TrainedModel | None:
    """The model in use, unless the topic is still ranked by likeness or not at all."""
    return topic.model if topic.model and not topic.model.is_likeness else None


def _has_learned(model: TrainedModel, examples: Examples, target_recall: float) -> bool:
    return model.target_recall == target_recall and model.fingerprint == examples.fingerprint


@transaction.atomic
def _replace(before: Topic, model: TrainedModel | None, examples: Examples) -> None:
    """With no model, the topic goes back to its description."""
    topic = locked_topic(before.pk)
    if (learned_model(topic), topic.pinned) != (learned_model(before), before.pinned):
        # An admin, or another refit, came first.
        if model:
            model_files.discard(model.content)
        ask_for_refit(topic.pk)
        return
    if model:
        record(model, examples)
    topic.model, topic.pinned = model or likeness_model(topic), topic.pinned and model is not None
    topic.save(update_fields=["model", "pinned"])
    ask_for_scores(topic.pk)
