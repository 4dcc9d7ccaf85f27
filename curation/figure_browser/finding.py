"""One page of the figures that match. Pages follow on from an id, so the last is as quick as the first."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Substr

from curation.figure_browser.filters import UNDECIDED
from documents import look_alikes
from documents.extraction.panel_types import FIGURE_WORD_TYPES
from documents.models import Figure, Panel
from documents.search import matching

PAGE_SIZE = 24
MAX_COUNTED = 500
MAX_LOOK_ALIKES = 5 * PAGE_SIZE  # further down, nothing looks alike any more
FEW_FIGURES = 1_000  # up to here every panel is compared; it takes as long as a search by bucket


@dataclass(frozen=True)
class Found:
    figures: list[Figure]
    sought_panels: set[int]  # the ids of the panels that answer the search
    next_cursor: int | None
    count: int  # from this page on
    more_than_counted: bool = False


def find(filters: dict[str, Any]) -> Found:
    """`filters` is the cleaned data of a FigureFilters."""
    if filters["like"]:
        return _closest_first(_matching(filters), filters["like"], filters["cursor"] or 0)
    return _newest_first(_matching(filters), filters["type"], filters["cursor"])


def _matching(filters: dict[str, Any]) -> QuerySet[Figure]:
    # Each condition is written so that the database walks one index, figures_to_browse, and stops when it has enough.
    figures = Figure.objects.filter(shown__in=[True])
    if filters["q"]:
        figures = figures.filter(pk__in=matching(Figure, filters["q"]))
    if filters["type"]:
        figures = figures.alias(bit=Substr("figure_word", FIGURE_WORD_TYPES.index(filters["type"]) + 1, 1)).filter(
            bit="1"
        )
    if filters["word"]:
        figures = figures.filter(figure_word=filters["word"])
    if filters["topic"]:
        papers = filters["topic"].papers
        if decision := filters["decision"]:
            papers = papers.filter(decision="" if decision == UNDECIDED else decision)
        figures = figures.alias(unindexed_paper=F("paper") + 0).filter(unindexed_paper__in=papers.values("paper"))
    return figures


def _newest_first(figures: QuerySet[Figure], panel_type: str, from_id: int | None) -> Found:
    remaining = figures if from_id is None else figures.filter(pk__lte=from_id)
    ids = list(remaining.order_by("-pk").values_list("pk", flat=True)[: MAX_COUNTED + 1])
    page = _loaded(ids[:PAGE_SIZE])
    return Found(
        page,
        sought_panels={panel.pk for figure in page for panel in figure.panels.all() if panel.type == panel_type},
        next_cursor=ids[PAGE_SIZE] if len(ids) > PAGE_SIZE else None,
        count=min(len(ids), MAX_COUNTED),
        more_than_counted=len(ids) > MAX_COUNTED,
    )


def _closest_first(figures: QuerySet[Figure], panel: Panel, skipped: int) -> Found:
    ids = figures.values_list("pk", flat=True)
    if len(few := list(ids[: FEW_FIGURES + 1])) <= FEW_FIGURES:
        closest = look_alikes.closest_by_figure(panel, look_alikes.candidates_in_figures(panel, few))
        ranked = list(closest)
    else:
        closest = look_alikes.closest_by_figure(panel, look_alikes.candidates_near(panel))
        allowed = set(ids.filter(pk__in=list(closest)[:FEW_FIGURES]))
        ranked = [figure_id for figure_id in closest if figure_id in allowed]
    remaining = ranked[skipped:MAX_LOOK_ALIKES]
    return Found(
        _loaded(remaining[:PAGE_SIZE]),
        sought_panels={closest[figure_id] for figure_id in remaining[:PAGE_SIZE]},
        next_cursor=skipped + PAGE_SIZE if len(remaining) > PAGE_SIZE else None,
        count=len(remaining),
    )


def _loaded(ids: list[int]) -> list[Figure]:
    figures = Figure.objects.select_related("paper").prefetch_related("panels")
    by_id = figures.defer("paper__abstract", "paper__entities", "paper__captions").in_bulk(ids)
    return [by_id[pk] for pk in ids if pk in by_id]
