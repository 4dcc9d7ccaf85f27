"""One page of the figures that match. Pages follow on from an id, so the last is as quick as the first."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.functions import Substr
from django.db.models.lookups import Exact

from curation.figure_browser.own_captions import for_whole_captions, matching_panels
from curation.listing.filters import UNDECIDED
from documents.extraction.panel_types import FIGURE_WORD_TYPES
from documents.models import Figure, Paper
from documents.panels import look_alikes
from documents.search.matching import matches
from documents.search.query import parse
from documents.search.tables import FIGURES
from jobs.chunks import chunks

PAGE_SIZE = 24
MAX_COUNTED = 500
MAX_LOOK_ALIKES = 5 * PAGE_SIZE  # further down, nothing looks alike any more
FEW_FIGURES = 1_000  # up to here the filters come first, so that none of their figures is too far down the list


@dataclass(frozen=True)
class Found:
    figures: list[Figure]
    sought_panels: set[int]  # the ids of the panels that answer the search
    next_cursor: int | None
    count: int  # from this page on
    more_than_counted: bool = False
    counts_this_page: bool = False


def find(filters: dict[str, Any]) -> Found:
    """`filters` is the cleaned data of a FigureFilters."""
    return _closest_first(filters) if filters["like"] else _newest_first(filters)


def _matching_ids(filters: dict[str, Any], among: list[int] | None = None) -> "QuerySet[Figure, int]":
    """Written so that SQLite, which keeps no statistics, walks the index figures_to_browse until it has enough.

    It takes `IN (true)` but not a bare column as the index's first part; and "+ 0" keeps it from starting with a
    subquery, which it believes to be short.
    """
    figures = Figure.objects.filter(shown__in=[True]).alias(paper_key=F("paper") + 0)
    if among is not None:
        figures = figures.filter(pk__in=among)
    in_part = for_whole_captions(parse(filters["own"])) if filters["own"] else None
    for query in filter(None, [filters["q"] and parse(filters["q"]), in_part]):
        figures = figures.filter(matches(FIGURES, query, F("pk") if among is None else F("pk") + 0))
    if filters["type"]:
        bit = Substr("figure_word", FIGURE_WORD_TYPES.index(filters["type"]) + 1, 1)
        figures = figures.filter(Exact(bit, "1"))
    if filters["word"]:
        figures = figures.filter(figure_word=filters["word"])
    if filters["topic"]:
        papers = filters["topic"].current_memberships
        if decision := filters["decision"]:
            papers = papers.filter(decision="" if decision == UNDECIDED else decision)
        figures = figures.filter(paper_key__in=papers.values("paper"))
    return figures.values_list("pk", flat=True)


def _newest_first(filters: dict[str, Any]) -> Found:
    remaining = _matching_ids(filters).order_by("-pk")
    if filters["cursor"] is not None:
        remaining = remaining.filter(pk__lte=filters["cursor"])
    ids = list(remaining[: MAX_COUNTED + 1])
    if filters["own"]:
        return _by_own_caption(filters, ids)
    page = _loaded(ids[:PAGE_SIZE])
    return Found(
        page,
        sought_panels={panel.pk for figure in page for panel in figure.panels.all() if panel.type == filters["type"]},
        next_cursor=ids[PAGE_SIZE] if len(ids) > PAGE_SIZE else None,
        count=min(len(ids), MAX_COUNTED),
        more_than_counted=len(ids) > MAX_COUNTED,
    )


def _by_own_caption(filters: dict[str, Any], ids: list[int]) -> Found:
    """Reads on among these figures until the page is full. The next page starts at the first that was not read."""
    found: dict[int, set[int]] = {}
    for some in chunks(ids[:MAX_COUNTED], 2 * PAGE_SIZE):
        found |= matching_panels(parse(filters["own"]), filters["type"], list(some))
        if len(found) > PAGE_SIZE:
            break
    matching = sorted(found, reverse=True)
    page, following = matching[:PAGE_SIZE], matching[PAGE_SIZE:] or ids[MAX_COUNTED:]
    sought = {panel_id for figure_id in page for panel_id in found[figure_id]}
    return Found(_loaded(page), sought, next(iter(following), None), len(page), counts_this_page=bool(following))


def _closest_first(filters: dict[str, Any]) -> Found:
    closest, skipped = _look_alikes(filters), filters["cursor"] or 0
    if filters["own"]:
        described = matching_panels(parse(filters["own"]), filters["type"], list(closest)[:MAX_COUNTED])
        closest = {figure: panel for figure, panel in closest.items() if panel in described.get(figure, ())}
    ids = list(closest)[skipped:MAX_LOOK_ALIKES]
    return Found(
        _loaded(ids[:PAGE_SIZE]),
        sought_panels={closest[figure_id] for figure_id in ids[:PAGE_SIZE]},
        next_cursor=skipped + PAGE_SIZE if len(ids) > PAGE_SIZE else None,
        count=len(ids),
    )


def _look_alikes(filters: dict[str, Any]) -> dict[int, int]:
    """Each matching figure's id with that of its closest panel, the closest first."""
    panel = filters["like"]
    # First, since many matches among these spare a second search of the captions for a common word.
    closest = look_alikes.closest_anywhere(panel)
    allowed = set(_matching_ids(filters, among=list(closest)))
    if len(allowed) <= FEW_FIGURES and len(few := list(_matching_ids(filters)[: FEW_FIGURES + 1])) <= FEW_FIGURES:
        return look_alikes.closest_in_figures(panel, few)
    return {figure_id: panel_id for figure_id, panel_id in closest.items() if figure_id in allowed}


def _loaded(ids: list[int]) -> list[Figure]:
    figures = Figure.objects.select_related("paper").prefetch_related("panels")
    by_id = figures.defer(*(f"paper__{text}" for text in Paper.LONG_TEXTS)).in_bulk(ids)
    return [by_id[pk] for pk in ids if pk in by_id]
