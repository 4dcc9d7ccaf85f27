"""The stored files of trained models. The methods are imported late: most processes never need them."""

from functools import lru_cache
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet

from classification.models import TrainedModel
from documents import storage

if TYPE_CHECKING:
    from classification.methods.training import Trained

LOADED_MODELS = 4  # a process seldom serves more topics at once


class BrokenModel(Exception):
    """Its file is lost or damaged, or was written by a version whose models differ."""


def save(trained: "Trained") -> str:
    from classification.methods.storage import dumps

    return storage.store(dumps(trained), ".skops")


@lru_cache(LOADED_MODELS)
def load(name: str) -> "Trained":
    from classification.methods.storage import UnreadableModel, loads

    try:
        return loads(storage.load(name))
    except FileNotFoundError as error:
        raise BrokenModel("The model's file is missing.") from error
    except UnreadableModel as error:
        raise BrokenModel(str(error)) from error


def delete_models(models: QuerySet[TrainedModel]) -> None:
    with transaction.atomic():
        names = set(models.exclude(content="").values_list("content", flat=True))
        models.delete()
        for name in names:
            discard(name)


def discard(name: str) -> None:
    if not TrainedModel.objects.filter(content=name).exists():
        transaction.on_commit(lambda: default_storage.delete(name))


def warm_up() -> None:
    """Importing scikit-learn takes seconds, which no curator should wait for."""
    import classification.methods.storage  # noqa: F401
