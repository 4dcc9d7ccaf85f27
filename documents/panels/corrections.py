"""Curators' corrections of panel types. A correction stands until a curator changes it or takes it back."""

from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from documents.extraction.panel_types import figure_word
from documents.models import Figure, Panel, PaperFile
from documents.summary import summarise


def correct(panel_id: int, panel_type: str, user: AbstractBaseUser) -> Figure:
    """Choosing the type that the model gave confirms it, which counts as a correction too."""
    return _change(panel_id, type=panel_type, corrected_by=user, corrected_at=timezone.now())


def undo_correction(panel_id: int) -> Figure:
    return _change(panel_id, type=F("predicted_type"), corrected_by=None, corrected_at=None)


@transaction.atomic
def _change(panel_id: int, **columns: Any) -> Figure:
    """Raises Figure.DoesNotExist if the panel is gone, as it is once its paper has been read again."""
    figure = locked_figure(Figure.objects.get(pk__in=Panel.objects.filter(pk=panel_id).values("figure")))
    figure.panels.filter(pk=panel_id).update(**columns)
    refresh_figure_word(figure)
    return figure


def locked_figure(figure: Figure) -> Figure:
    """The figure as it now is. All who change figures lock their file first, so none undoes another's work."""
    PaperFile.objects.select_for_update(no_key=True).filter(pk=figure.file_id or 0).first()
    return Figure.objects.get(pk=figure.pk)


def refresh_figure_word(figure: Figure) -> None:
    """Bring the Figure-word, and the paper's summary, into line with the panels."""
    figure.figure_word = figure_word(figure.panels.values_list("type", flat=True))
    figure.save(update_fields=["figure_word"])
    summarise(figure.paper_id)
