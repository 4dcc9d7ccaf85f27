"""Which model types panels now: the promoted one, or else the one that ships."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from documents.extraction.panels.weights import SHIPPED_WEIGHTS, name_of
from documents.models import PanelModel
from documents.storage import load

if TYPE_CHECKING:
    from documents.extraction.panels.typer import PanelTyper


@cache
def shipped_name() -> str:
    return name_of(SHIPPED_WEIGHTS.read_bytes())


def current_name() -> str:
    """Needs no torch."""
    return PanelModel.objects.filter(is_current=True).values_list("name", flat=True).first() or shipped_name()


def current_typer() -> "PanelTyper":
    return _typer(PanelModel.objects.filter(is_current=True).values_list("weights", flat=True).first())


@lru_cache(maxsize=1)
def _typer(stored_weights: str | None) -> "PanelTyper":
    from documents.extraction.panels.typer import PanelTyper

    return PanelTyper.load(load(stored_weights) if stored_weights else None)
