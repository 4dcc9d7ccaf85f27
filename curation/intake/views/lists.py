"""The papers that want something of a curator: attention, a PDF, merging, or bringing back."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from classification.models import Topic
from classification.topics.access import topic_view
from curation.intake.merging.duplicates import likely_duplicates, refresh_duplicates
from curation.intake.models import Merge, Removal, Row
from curation.intake.removing import removed_papers
from curation.visibility import imports_seen_by, not_rejected
from documents.models import Paper
from documents.summary import current_files, faulty_files

PAPERS_A_PAGE = 50
RECENT_IMPORTS = 10


def _page(request: HttpRequest, items: QuerySet[Any]) -> Page:
    return Paginator(items, PAPERS_A_PAGE).get_page(request.GET.get("page"))


def _list(request: HttpRequest, topic: Topic, template: str, page: Page, **context: Any) -> HttpResponse:
    context |= {"topic": topic, "page": page, "may_change": topic.may_be_curated_by(request.user)}
    return render(request, f"intake/{template}.html", context)


@topic_view("viewer")
def attention(request: HttpRequest, topic: Topic) -> HttpResponse:
    memberships = not_rejected(topic, request.user).filter(paper__in=Paper.objects.filter(state=Paper.State.ATTENTION))
    faulty = Row.objects.filter(
        in_import__in=imports_seen_by(topic, request.user).filter(undone_at=None), problem__gt=""
    )
    imports = (
        faulty.values("in_import", "in_import__name", "in_import__created_at")
        .annotate(faults=Count("pk"))
        .order_by("-in_import")
    )
    page = _page(request, memberships.select_related("paper").prefetch_related("paper__lookups").order_by("-paper"))
    files = current_files([membership.paper_id for membership in page])
    papers = [(membership.paper, faulty_files(files[membership.paper_id])) for membership in page]
    return _list(request, topic, "attention", page, papers=papers, imports=imports[:RECENT_IMPORTS])


@topic_view("curator")
def duplicates(request: HttpRequest, topic: Topic) -> HttpResponse:
    merges = Merge.objects.filter(Exists(topic.memberships.filter(paper=OuterRef("kept"))))
    latest = merges.select_related("kept", "absorbed", "user", "undone_by").order_by("-pk")[:PAPERS_A_PAGE]
    is_comparing = refresh_duplicates(topic)
    return _list(
        request, topic, "duplicates", _page(request, likely_duplicates(topic)), merges=latest, is_comparing=is_comparing
    )


@topic_view("curator")
def removed(request: HttpRequest, topic: Topic) -> HttpResponse:
    history = Prefetch("removals", Removal.objects.select_related("user").order_by("pk"))
    return _list(
        request,
        topic,
        "removed",
        _page(request, removed_papers(topic).prefetch_related("paper", history).order_by("-paper")),
    )
