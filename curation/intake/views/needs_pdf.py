"""The papers whose figures have not been seen, as a page and as a list to hand to a librarian."""

import codecs
from collections.abc import Iterator
from itertools import chain
from urllib.parse import quote

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from classification.models import Topic, Verdict
from classification.topics.access import topic_view
from curation.intake.views.lists import PAPERS_A_PAGE
from curation.listing.export import records
from curation.listing.filters import PaperFilter, valid_filter
from curation.listing.ranking import Ranking, all_ranked_ids, rows
from curation.listing.writers import Record, as_csv
from curation.visibility import Papers, has_verdict, is_blind, is_history
from documents.models import Paper

FILTERS = ("decision", "side", "added_from", "min_year", "max_year", "journal")
# What a librarian needs to find a paper, and nothing of what the team thinks of it.
LIBRARIANS_COLUMNS = ("pmid", "pmcid", "doi", "title", "authors", "journal", "year", "link")


def _lacking(chosen: PaperFilter) -> Papers:
    """Unless they are asked for, without the irrelevant papers and those that imports decided long ago."""
    seen = Paper.objects.filter(Q(has_pdf=True) | Q(panel_mask__gt=0))
    papers = chosen.qs.exclude(paper__in=seen)
    if "decision" not in chosen.used:
        papers = papers.exclude(has_verdict(chosen.topic, chosen.user, Verdict.IRRELEVANT))
    return papers if chosen.data.get("history") else papers.exclude(is_history(chosen.topic, chosen.user))


@topic_view("curator")
def needs_pdf(request: HttpRequest, topic: Topic) -> HttpResponse:
    chosen = PaperFilter(request.GET, topic, request.user)
    papers = _lacking(chosen) if chosen.is_valid() else chosen.qs.none()
    ranking = all_ranked_ids(papers) if chosen.is_searching else Ranking(topic, papers, papers)
    page = Paginator(ranking, PAPERS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "topic": topic,
        "page": page,
        "rows": rows(topic, request.user, list(page), "paper__lookups"),
        "fields": [field for field in (chosen.form["decision"], *chosen.more_fields) if field.name in FILTERS],
        "is_filtered": bool(chosen.used or request.GET.get("history")),
        "is_blind": is_blind(topic, request.user),
        "may_change": topic.may_be_curated_by(request.user),
    }
    return render(request, "intake/needs_pdf.html", context)


@topic_view("curator")
@require_safe
def for_a_librarian(request: HttpRequest, topic: Topic) -> StreamingHttpResponse:
    wanted = _with_links(records(topic, _lacking(valid_filter(request, topic)), request.user, ("authors",)))
    name = content_disposition_header(True, f"{slugify(topic.name) or 'papers'}-needs-a-pdf.csv")
    content = chain([codecs.BOM_UTF8], as_csv(wanted, LIBRARIANS_COLUMNS))
    return StreamingHttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": name})


def _with_links(papers: Iterator[Record]) -> Iterator[Record]:
    for paper in papers:
        by_pmid = paper["pmid"] and f"https://pubmed.ncbi.nlm.nih.gov/{paper['pmid']}/"
        yield paper | {"link": f"https://doi.org/{quote(paper['doi'])}" if paper["doi"] else by_pmid}
