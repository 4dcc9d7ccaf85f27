"""Giving letters and caption parts to panels that were stored without them. Their boxes and types stay as they are."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet

from documents.extraction import results
from documents.models import Figure, Panel
from documents.panels.corrections import locked_figure
from documents.panels.retyping import pictured
from jobs.models import Job, Priority, Queue
from jobs.registry import job

PANELS_A_JOB = 300  # under a second, which is the longest that a new PDF then waits


def _unlettered() -> QuerySet[Panel]:
    return Panel.objects.filter(caption=None)


@job(Queue.FETCH, every=timedelta(days=1))
def look_for_missing_letters() -> None:
    if _unlettered().exists() and not Job.objects.unfinished().filter(name=letter_panels.name).exists():
        letter_panels.enqueue(None, priority=Priority.BULK)


@job(Queue.PDF)
def letter_panels(before: int | None) -> None:
    """The newest first, since those are the ones still to be reviewed."""
    from documents.extraction.panels.letters import add_letters

    upcoming = _unlettered().filter(pk__lt=before) if before else _unlettered()
    figure_ids = dict(upcoming.order_by("-pk").values_list("pk", "figure")[:PANELS_A_JOB])
    for figure, image in pictured(Figure.objects.filter(pk__in=figure_ids.values()).prefetch_related("panels")):
        found = [results.Panel(panel.box, panel.type, panel.confidence) for panel in figure.panels.all()]
        add_letters(image, found, figure.caption)
        with suppress(Figure.DoesNotExist):  # its paper has been read again meanwhile
            _save(figure, found)
    if len(figure_ids) == PANELS_A_JOB:
        letter_panels.enqueue(min(figure_ids), priority=Priority.BULK)


@transaction.atomic
def _save(figure: Figure, found: list[results.Panel]) -> None:
    locked = locked_figure(figure)
    for panel, lettered in zip(figure.panels.all(), found, strict=True):
        locked.panels.filter(pk=panel.pk).update(letter=lettered.letter, caption=lettered.caption)
