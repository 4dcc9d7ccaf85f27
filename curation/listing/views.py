"""The ranked list, its bulk actions and its exports."""

import codecs
from itertools import chain, pairwise
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import content_disposition_header, urlencode
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from classification.models import Topic, Verdict
from classification.topics.access import topic_view
from classification.topics.deciding import decide
from curation.intake.imports.report import imports_seen_by
from curation.listing.export import FORMATS
from curation.listing.filters import DECISIONS, PaperFilter, undecided_above_cutoff
from curation.listing.ranking import Papers, rows
from curation.review.actions import take_back
from curation.topics import decision_counts
from documents.models import Figure, Paper

PAPERS_A_PAGE = 40
THUMBNAILS_A_ROW = 4
IMPORTS_OFFERED = 50


def valid_filter(request: Any, topic: Topic) -> PaperFilter:
    """For acting on a filtered list, where ignoring a bad filter would act on too many papers."""
    chosen = PaperFilter(request.GET, topic, request.user)
    if not chosen.is_valid():
        raise BadRequest(" ".join(f"{name}: {' '.join(errors)}" for name, errors in chosen.errors.items()))
    return chosen


def page_rows(request: HttpRequest, topic: Topic, ids: list[int]) -> list[Any]:
    pictured = Figure.objects.filter(shown=True).exclude(thumbnail="").order_by("pk").only("paper", "figure_word")
    thumbnails = Prefetch("paper__figures", pictured[:THUMBNAILS_A_ROW], to_attr="thumbnails")
    found = rows(topic, request.user, ids, thumbnails)
    cutoff = topic.cutoff or 0
    for upper, lower in pairwise(found):
        lower.is_first_below_cutoff = lower.score is not None and lower.score < cutoff <= (upper.score or 0)
    return found


@topic_view("viewer")
@require_safe
def ranked_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    chosen = PaperFilter(request.GET, topic, request.user)
    page = Paginator(chosen.ranking(), PAPERS_A_PAGE).get_page(request.GET.get("page"))
    is_blind = topic.is_blind_for(request.user)
    counts = {} if chosen.is_searching else decision_counts(topic)  # beside a search, they would mislead
    imports = imports_seen_by(topic, request.user).order_by("-pk").values_list("pk", "name")[:IMPORTS_OFFERED]
    chosen.form.fields["import_id"].widget = forms.Select(choices=[("", "Any"), *imports])
    context = {
        "topic": topic,
        "filter": chosen,
        "page": page,
        "rows": page_rows(request, topic, list(page)),
        "is_blind": is_blind,
        "may_decide": topic.may_be_curated_by(request.user),
        "list_query": f"?{query}" if (query := urlencode({name: request.GET[name] for name in chosen.used})) else "",
        "has_papers": topic.papers.exists(),
        "total": counts.get("all"),
        "tabs": [(value, label, counts.get(value, 0)) for value, label in DECISIONS],
        "has_more_filters": set(chosen.used) - {"q", "decision"},
        "formats": FORMATS,
        "verdicts": Verdict.choices,
        "last_bulk": request.session.pop("last_bulk", None),
    }
    for state in (Paper.State.WORKING, Paper.State.ATTENTION):
        context[state] = topic.papers.filter(paper__in=Paper.objects.filter(state=state).values("pk")).count()
    if topic.cutoff is not None and not is_blind and not chosen.is_searching:
        context["above_cutoff"] = undecided_above_cutoff(topic)
    return render(request, "curation/ranked_list.html", context)


class BulkForm(forms.Form):
    action = forms.ChoiceField(choices=[*Verdict.choices, ("undo", "Undo")])
    batch = forms.UUIDField(required=False)
    all_matching = forms.IntegerField(required=False, help_text="How many papers the curator was shown")


@topic_view("curator")
@require_POST
def bulk(request: HttpRequest, topic: Topic) -> HttpResponse:
    form, matching = BulkForm(request.POST), valid_filter(request, topic).qs
    if not form.is_valid():
        raise BadRequest("Choose an action.")
    action, batch, expected = (form.cleaned_data[name] for name in ("action", "batch", "all_matching"))
    ticked = [int(pk) for pk in request.POST.getlist("paper") if pk.isascii() and pk.isdigit() and len(pk) < 19]
    papers = matching if expected else topic.papers.filter(paper__in=ticked)
    if expected and papers.count() != expected:
        messages.error(request, "The list changed after you opened it, so nothing was done. Check it and try again.")
    elif action == "undo":
        chosen = {"batch": batch} if batch else {"membership__in": papers.values("pk")}
        count = take_back(topic, request.user, **chosen)
        messages.success(request, f"{count:,} of your decisions {pluralize(count, 'is,are')} undone.")
    elif ids := list(papers.values_list("pk", flat=True)):
        batch = decide(topic, dict.fromkeys(ids, action), request.user.pk)
        disputed = topic.papers.filter(disputed=True, decisions__batch=batch).count()
        request.session["last_bulk"] = {"batch": str(batch), "count": len(ids), "verdict": action, "disputed": disputed}
    else:
        messages.error(request, "Tick some papers first.")
    return redirect(f"{reverse('ranked-list', args=[topic.pk])}?{request.GET.urlencode()}")


def download(topic: Topic, matching: Papers, user: Any, file_format: str) -> StreamingHttpResponse:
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
