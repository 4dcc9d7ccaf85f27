"""Searching panels' own parts of their captions. The index knows whole captions, so it only narrows the search."""

from functools import cache

from documents.models import Panel
from documents.search.finding import Finder
from documents.search.query import AllOf, AnyOf, Not, Query, Term, holds, joined, terms_in


def for_whole_captions(query: Query) -> Query | None:
    """What a caption must hold if a part of it matches: a word that the part lacks may stand in another."""
    if isinstance(query, Term | Not):
        return query if isinstance(query, Term) else None
    needed = [found for one in query.of if (found := for_whole_captions(one))]
    is_known = needed if isinstance(query, AllOf) else len(needed) == len(query.of)
    return joined(type(query), needed) if is_known else None


def matching_panels(query: Query, panel_type: str, figure_ids: list[int]) -> dict[int, set[int]]:
    """The ids of the panels whose own caption matches, by their figure's."""
    finder = Finder(AnyOf(tuple(terms_in(query, negated=True))))
    is_match = cache(lambda caption: holds(query, finder.found_in(caption, "captions")))
    found: dict[int, set[int]] = {}
    for pk, figure_id, its_type, caption in Panel.objects.filter(figure__in=figure_ids).values_list(
        "pk", "figure", "type", "caption"
    ):
        if caption and panel_type in ("", its_type) and is_match(caption):
            found.setdefault(figure_id, set()).add(pk)
    return found
