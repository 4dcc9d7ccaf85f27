"""The ranked list and its exports."""

import codecs
import uuid
from itertools import chain, pairwise
from typing import Any, NamedTuple

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Prefetch
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header, urlencode
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from classification.models import Person, Topic, Verdict
from classification.topics.access import topic_view
from curation.listing.export import FORMATS
from curation.listing.filters import DECISIONS, TABS, PaperFilter, valid_filter
from curation.listing.found import add_matching_passages
from curation.listing.ranking import checksum, rows
from curation.review.holds import held_by_others
from curation.routing.deciders import signatures
from curation.sampling.advice import Progress, recent_alerts
from curation.sampling.piles import ALL, LISTS, SET_ASIDE, TO_READ, in_list
from curation.visibility import UNDECIDED, Papers, imports_seen_by, is_blind, not_rejected, other_topics, seen_by_id
from documents.models import Figure, Paper

PAPERS_A_PAGE = 40
THUMBNAILS_A_ROW = 4
IMPORTS_OFFERED = 50
ACTS_LISTED = 20
FROM_TODAY = ("stage", "assignee", "sent")  # the home page links to these lists: their papers should be in view


class Tab(NamedTuple):
    label: str
    query: str
    papers: int | None
    is_current: bool


def page_rows(request: HttpRequest, topic: Topic, ids: list[int]) -> list[Any]:
    pictured = Figure.objects.filter(shown=True).exclude(thumbnail="").order_by("pk").only("paper", "figure_word")
    thumbnails = Prefetch("paper__figures", pictured[:THUMBNAILS_A_ROW], to_attr="thumbnails")
    found = rows(topic, request.user, ids, thumbnails)
    signed = signatures(topic, request.user, ids)
    shown = seen_by_id(topic, request.user).filter(pk__in=ids)
    aside = set(shown.filter(in_list(SET_ASIDE, topic, request.user)).values_list("pk", flat=True))
    holds = held_by_others(topic, request.user).filter(membership__in=ids)
    holders = dict(holds.values_list("membership", "user__username"))
    for row in found:
        row.signature, row.holder, row.is_set_aside = signed.get(row.pk), holders.get(row.pk), row.pk in aside
    cutoff = (topic.cutoff or 0) if topic.reads_by_cutoff and not request.GET.get("sort") else 0
    scorers = dict(shown.values_list("pk", "prediction__model")) if cutoff else {}
    # Other models' scores do not compare.
    for upper, lower in pairwise(row for row in found if scorers.get(row.pk) == topic.model_id):
        lower.is_first_below_cutoff = lower.score is not None and lower.score < cutoff <= (upper.score or 0)
    return found


def tabs(request: HttpRequest, chosen: PaperFilter, progress: Progress) -> list[Tab]:
    counts = progress.counts
    offered = [("reading", *entry) for entry in LISTS.items() if counts[entry[0]] or entry[0] in (TO_READ, chosen.tab)]
    offered += [("decision", *entry) for entry in DECISIONS if entry[0] != UNDECIDED or chosen.tab == UNDECIDED]
    rest = {name: request.GET[name] for name in chosen.used if name not in TABS}
    return [
        Tab(
            label=label,
            query=urlencode(rest | {name: value} if value else rest),
            papers=None if chosen.is_searching else counts[value or ALL],  # beside a search, it would mislead
            is_current=value == chosen.tab,
        )
        for name, value, label in [*offered, ("", "", "All")]
    ]


@topic_view("viewer")
@require_safe
def ranked_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    chosen = PaperFilter(request.GET, topic, request.user)
    page = Paginator(chosen.ranking(), PAPERS_A_PAGE).get_page(request.GET.get("page"))
    progress = Progress(topic, request.user)
    imports = imports_seen_by(topic, request.user).order_by("-pk").values_list("pk", "name")[:IMPORTS_OFFERED]
    chosen.form.fields["import_id"].widget = forms.Select(choices=[("", "Any"), *imports])
    context = {
        "topic": topic,
        "filter": chosen,
        "page": page,
        "rows": page_rows(request, topic, list(page)),
        "is_blind": is_blind(topic, request.user),
        "may_decide": topic.may_be_curated_by(request.user),
        "list_query": f"?{query}" if (query := urlencode({name: request.GET[name] for name in chosen.used})) else "",
        "has_papers": progress.counts[ALL] > 0,
        "has_other_topics": other_topics(topic, request.user).exists,
        "tabs": tabs(request, chosen, progress),
        "progress": progress,
        "alerts": recent_alerts(topic, request.user),
        "has_more_filters": set(chosen.used) - {"q", "part", *TABS},
        "opens_filters": chosen.errors or set(chosen.used) - {"q", "part", *TABS, *FROM_TODAY},
        "formats": FORMATS,
        "verdicts": Verdict.choices,
        "checksum": checksum(page.paginator.object_list),
        "batch": uuid.uuid4(),
        "acts": topic.acts.filter(user=request.user.pk).order_by("-pk")[:ACTS_LISTED],
        "just_done": request.session.pop("just_done", None),
    }
    add_matching_passages(context["rows"], chosen)
    return render(request, "curation/ranked_list.html", context | unready_counts(topic, request.user))


def unready_counts(topic: Topic, user: Person) -> dict[str, int]:
    """By state. It starts from the few such papers, not from all of the topic's."""
    unready = Paper.objects.filter(state__in=Paper.UNREADY)
    held = unready.filter(Exists(not_rejected(topic, user).filter(paper=OuterRef("pk"))))
    return dict(held.order_by().values_list("state").annotate(Count("pk")))


def download(topic: Topic, matching: Papers, user: Person, file_format: str) -> StreamingHttpResponse:
    if file_format not in FORMATS:
        raise Http404(f"The formats are {', '.join(FORMATS)}.")
    chosen = FORMATS[file_format]
    content = chosen.export(topic, matching, user)
    if file_format == "csv":
        content = chain([codecs.BOM_UTF8], content)  # without it, Excel garbles Greek letters
    disposition = content_disposition_header(True, f"{slugify(topic.name) or 'papers'}.{chosen.suffix}")
    return StreamingHttpResponse(content, chosen.content_type, headers={"Content-Disposition": disposition})


@topic_view("viewer")
@require_safe
def export(request: HttpRequest, topic: Topic, file_format: str) -> StreamingHttpResponse:
    return download(topic, valid_filter(request, topic).qs, request.user, file_format)
