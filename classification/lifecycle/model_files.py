"""The stored files of trained models. The methods are imported late: most processes never need them."""

import threading
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.db import transaction

from classification.models import Topic, TrainedModel
from documents import storage

if TYPE_CHECKING:
    from classification.methods.training import Trained

LOADED_MODELS = 4  # a process seldom serves more topics at once

_importing = threading.Lock()  # threads that enter circular imports together can find a module half made


class BrokenModel(Exception):
    """Its file is lost or damaged, or was written by a version whose models differ."""


def save(trained: "Trained") -> str:
    from classification.methods.storage import dumps

    return storage.store(dumps(trained), ".skops")


@lru_cache(LOADED_MODELS)
def load(name: str) -> "Trained":
    if not name:
        raise BrokenModel("The model has no file.")
    warm_up()
    from classification.methods.storage import UnreadableModel, loads

    try:
        return loads(storage.load(name))
    except FileNotFoundError as error:
        raise BrokenModel("The model's file is missing.") from error
    except UnreadableModel as error:
        raise BrokenModel(str(error)) from error


def forget_superseded(topic: Topic) -> None:
    """Of each recipe, only the last model that an admin trained and the last that an admin retired are kept."""
    fitted = topic.trained_models.exclude(state__in=[TrainedModel.State.TRAINING, TrainedModel.State.FAILED])
    ready = list(fitted.filter(state=TrainedModel.State.READY).exclude(cutoff=None).order_by("pk"))
    retired = sorted((model for model in ready if model.retired_at), key=attrgetter("retired_at"))
    last_trained = {model.title: model for model in ready if not model.automatic}
    last_retired = {model.title: model for model in retired}
    for model in {*ready, *fitted.filter(cutoff=None)} - {topic.model, *last_trained.values(), *last_retired.values()}:
        if not model.predictions.exists():
            delete(model)


def delete(model: TrainedModel) -> None:
    model.delete()
    discard(model.content)


def discard(name: str) -> None:
    if name and not TrainedModel.objects.filter(content=name).exists():
        transaction.on_commit(lambda: default_storage.delete(name))


def warm_up() -> None:
    """Importing scikit-learn takes seconds, which no curator should wait for."""
    with _importing:
        import classification.methods.storage  # noqa: F401
