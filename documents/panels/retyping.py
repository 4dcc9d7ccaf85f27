"""Changing the current model, and bringing stored panels into line with it a few at a time."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Value, When

from documents.extraction import results
from documents.figures import prediction
from documents.models import Figure, Panel, PanelModel
from documents.panels.corrections import locked_figure, refresh_figure_word
from documents.panels.current import current_name, current_typer
from documents.storage import load
from jobs.models import Job, Priority, Queue
from jobs.registry import job

if TYPE_CHECKING:
    import numpy as np

    from documents.extraction.panels.typer import PanelTyper

PANELS_A_JOB = 64  # about half a second, which is the longest that a new paper waits for its turn

logger = logging.getLogger(__name__)


@transaction.atomic
def promote(model: PanelModel | None) -> None:
    """Let this model type all panels; with None, the model that ships."""
    PanelModel.objects.filter(is_current=True).update(is_current=False)
    if model:
        PanelModel.objects.filter(pk=model.pk).update(is_current=True)
    retype_panels.enqueue(current_name(), 0, priority=Priority.BULK)


def outdated_panels() -> QuerySet[Panel]:
    name = current_name()
    return Panel.objects.filter(Q(typed_by__lt=name) | Q(typed_by__gt=name)).order_by()  # "not equal" uses no index


def is_under_way() -> bool:
    return Job.objects.unfinished().filter(name=retype_panels.name).exists()


@job(Queue.FETCH, every=timedelta(minutes=10))
def resume_retyping() -> None:
    """Notices the new weights of a release, and panels that an earlier round did not reach."""
    if outdated_panels().exists() and not is_under_way():
        retype_panels.enqueue(current_name(), 0, priority=Priority.BULK)


@job(Queue.PANELS)
def retype_panels(model_name: str, after_panel: int) -> None:
    """Retypes the figures of the next few outdated panels, then goes to the back of the queue."""
    typer = current_typer()
    if typer.name != model_name:
        return
    upcoming = Panel.objects.filter(pk__gt=after_panel).exclude(typed_by=model_name)
    figure_ids = dict(upcoming.values_list("pk", "figure")[:PANELS_A_JOB])
    # Whole figures, because a figure's panels vote on each other's type.
    for figure, image in pictured(Figure.objects.filter(pk__in=figure_ids.values()).prefetch_related("panels")):
        with suppress(Figure.DoesNotExist):  # its paper has been read again meanwhile
            save_types(figure, typed_anew(figure, image, typer), model_name)
    if figure_ids:
        retype_panels.enqueue(model_name, max(figure_ids), priority=Priority.BULK)


def typed_anew(figure: Figure, image: "np.ndarray", typer: "PanelTyper") -> list[results.Panel]:
    """Its panels in their boxes, as reading the paper again would type them."""
    from documents.extraction.panels.analysis import add_words

    [found] = typer.type_panels([image], [[panel.box for panel in figure.panels.all()]])
    add_words(results.Figure(caption=figure.caption, printed_letters=figure.printed_letters or []), image, found)
    return found


def pictured(figures: Iterable[Figure]) -> Iterator[tuple[Figure, "np.ndarray"]]:
    """One lost image must not stop the rest. Its panels stay as they are, and are tried again later."""
    from documents.extraction.images import UnreadableImage, decode

    for figure in figures:
        try:
            yield figure, decode(load(figure.image))
        except (FileNotFoundError, UnreadableImage) as error:
            logger.warning("The image of figure %s cannot be read: %s", figure.pk, error)


@transaction.atomic
def save_types(figure: Figure, found: list[results.Panel], model_name: str) -> None:
    locked = locked_figure(figure)
    types_before = list(locked.panels.values_list("type"))
    for panel, typed in zip(figure.panels.all(), found, strict=True):
        unless_corrected = Case(When(corrected_at=None, then=Value(typed.type)), default=F("type"))
        locked.panels.filter(pk=panel.pk).update(type=unless_corrected, **prediction(typed, model_name))
    if list(locked.panels.values_list("type")) != types_before:
        refresh_figure_word(locked)
