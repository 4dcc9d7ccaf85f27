"""An admin's say over which model ranks a topic."""

from django.db import transaction
from django.utils import timezone

from classification.lifecycle.refitting import ask_for_refit, learned_model
from classification.models import Topic, TrainedModel
from classification.ranking.scoring import ask_for_scores, locked_topic


class Refused(Exception):
    """The message tells the admin why."""


@transaction.atomic
def promote(model: TrainedModel) -> None:
    """The model that it replaces is kept, to roll back to. A pin stays, and holds the new model."""
    topic = locked_topic(model.topic_id)
    if model.is_likeness or not topic.trained_models.filter(pk=model.pk, state=TrainedModel.State.READY).exists():
        raise Refused("Only a trained model that is ready can be promoted.")
    if replaced := learned_model(topic):
        topic.trained_models.filter(pk=replaced.pk).update(retired_at=timezone.now())
    topic.trained_models.filter(pk=model.pk).update(retired_at=None, problem="")
    put_in_use(topic, model)


def put_in_use(topic: Topic, model: TrainedModel) -> None:
    topic.model = model
    topic.save(update_fields=["model"])
    ask_for_scores(topic.pk)


def previous_model(topic: Topic) -> TrainedModel | None:
    retired = topic.trained_models.filter(state=TrainedModel.State.READY).exclude(retired_at=None)
    return retired.order_by("retired_at").last()


def roll_back(topic: Topic) -> TrainedModel:
    if not (previous := previous_model(topic)):
        raise Refused("There is no earlier model to roll back to.")
    promote(previous)
    return previous


@transaction.atomic
def set_pinned(topic: Topic, pinned: bool) -> None:
    topic = locked_topic(topic.pk)
    if pinned and not learned_model(topic):
        raise Refused("There is no trained model to pin yet.")
    topic.pinned = pinned
    topic.save(update_fields=["pinned"])
    ask_for_refit(topic.pk)
