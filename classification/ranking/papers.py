"""Stored papers as the methods take them. Papers that cannot be scored are left out."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from django.db import transaction

from classification.methods.catalog import DEFAULT_METHOD
from classification.methods.evidence import Evidence
from classification.methods.libraries import terms_version
from classification.models import PaperTerms
from documents.models import Paper
from jobs.chunks import chunks
from jobs.id_lists import among

# This many papers stay tokenised for the published methods, which halves the time that a refit of theirs takes.
REMEMBERED_PAPERS = 5000
TOKENISED_AT_A_TIME = 100  # their bodies are read again while others wait to write


def evidence_for(method: str, paper_ids: Iterable[int]) -> dict[int, Evidence]:
    """Just what the method reads: for the default, that is the stored terms."""
    if method != DEFAULT_METHOD:
        return {paper.pk: _remembered(**_short_fields(paper)) for paper in _scorable(paper_ids)}
    return {paper_id: Evidence().with_terms(terms) for paper_id, terms in stored_terms(paper_ids).items()}


def evidence_for_any_method(paper_ids: Sequence[int]) -> dict[int, Evidence]:
    terms = stored_terms(paper_ids)
    return {paper.pk: _evidence(**_short_fields(paper)).with_terms(terms[paper.pk]) for paper in _scorable(terms)}


def evidence_of(paper: Paper) -> Evidence:
    sections = [(section["heading"], section["text"]) for section in paper.sections]
    return _evidence(**_short_fields(paper), sections=sections, mesh=paper.mesh)


def stored_terms(paper_ids: Iterable[int]) -> dict[int, bytes]:
    """In the order asked for. Those that are missing are worked out and stored."""
    paper_ids = list(paper_ids)
    found: dict[int, bytes] = {}
    for some in chunks(paper_ids):
        stored = PaperTerms.objects.filter(pk__in=among(some), version=terms_version())
        found |= {paper_id: bytes(terms) for paper_id, terms in stored.values_list("pk", "terms")}
    for some in chunks((pk for pk in paper_ids if pk not in found), TOKENISED_AT_A_TIME):
        found |= _work_out_terms(some)
    return {paper_id: found[paper_id] for paper_id in paper_ids if paper_id in found}


def forget_terms(paper_ids: Collection[int]) -> None:
    """Of papers that have changed, and are locked."""
    PaperTerms.objects.filter(pk__in=paper_ids).delete()


def _work_out_terms(paper_ids: list[int]) -> dict[int, bytes]:
    from classification.methods.default.terms import terms_of

    read = _whole_evidence(paper_ids)
    terms = {paper_id: terms_of(paper) for paper_id, paper in read.items()}
    if not terms:
        return terms
    with transaction.atomic():
        # A paper that has changed meanwhile, or is being changed, must not be left with its old terms.
        free = Paper.objects.filter(pk__in=terms).select_for_update(no_key=True, skip_locked=True)
        now = _whole_evidence(list(free.values_list("pk", flat=True)))
        PaperTerms.objects.bulk_create(
            (PaperTerms(pk=pk, version=terms_version(), terms=terms[pk]) for pk in now if now[pk] == read[pk]),
            update_conflicts=True,
            unique_fields=["paper"],
            update_fields=["version", "terms"],
        )
    return terms


def _whole_evidence(paper_ids: list[int]) -> dict[int, Evidence]:
    papers = Paper.objects.filter(pk__in=paper_ids).select_related("body").defer("authors")
    return {paper.pk: evidence_of(paper) for paper in papers if paper.is_scorable}


def _scorable(paper_ids: Iterable[int]) -> Iterable[Paper]:
    for some in chunks(paper_ids):
        papers = Paper.objects.filter(pk__in=some).defer("authors").order_by("pk")
        yield from (paper for paper in papers if paper.is_scorable)


def _short_fields(paper: Paper) -> dict[str, Any]:
    return {
        "title": paper.title,
        "abstract": paper.abstract,
        "captions": tuple(paper.captions.splitlines()),
        "figure_words": tuple(paper.figure_words),
        "panel_counts": tuple(sorted(paper.panel_counts.items())),
        "entities": tuple(map(tuple, paper.entities)),
        "journal": paper.journal,
        "year": paper.year,
    }


def _evidence(panel_counts: tuple[tuple[str, int], ...], **fields: Any) -> Evidence:
    return Evidence(panel_counts=dict(panel_counts), **fields)


_remembered = lru_cache(REMEMBERED_PAPERS)(_evidence)  # by content, so a changed paper is never taken for its old self
