"""The passage by which a search found a paper."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from documents.body.passages import is_methods, paragraphs, sentences
from documents.models import Paper
from documents.search.fields import SearchFilters, query_from
from documents.search.finding import Finder

SENTENCES_COMPARED = 6  # of those that have a term; a page shows 40 papers


@dataclass(frozen=True)
class Found:
    place: str
    text: str  # HTML


def add_matching_passages(rows: list[Any], chosen: SearchFilters) -> None:
    """Gives each membership its `found`."""
    if rows and (query := query_from(chosen.form.cleaned_data | {"species": "", "kind": "", "not_kind": ""})):
        finder = Finder(query)
        papers = Paper.objects.select_related("body").in_bulk([row.paper_id for row in rows])
        for row in rows:
            row.found = matching_passage(papers[row.paper_id], finder)


def matching_passage(paper: Paper, finder: Finder) -> Found | None:
    """The one with the most terms. The title is left out, since it is shown anyway."""
    with_terms = (
        (len(terms), place, part, sentence)
        for place, part, text in _texts(paper)
        if finder.may_be_in(text, part)
        for _, sentence in sentences(text)
        if finder.may_be_in(sentence, part) and (terms := finder.found_in(sentence, part))
    )
    best = None
    for candidate in islice(with_terms, SENTENCES_COMPARED):
        best = candidate if not best or candidate[0] > best[0] else best
        if best[0] == len(finder.terms):
            break
    return Found(best[1], finder.marked(best[3], best[2])) if best else None


def _texts(paper: Paper) -> Iterator[tuple[str, str, str]]:
    """Each with its place, for people, and its part, for the search."""
    yield "Abstract", "abstract", paper.abstract
    for caption in paper.captions.splitlines():
        yield "Caption", "captions", caption
    for paragraph in paragraphs(paper.sections):
        heading = paragraph.section["heading"]
        yield paragraph.place, "methods" if is_methods(heading) else "other_sections", paragraph.text
    yield "MeSH", "mesh", "; ".join(paper.mesh)
    yield "Keywords", "keywords", "; ".join(paper.keywords)
    yield "Authors", "authors", paper.authors
