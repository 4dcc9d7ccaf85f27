"""The review screen, and a paper's own page, which is the same screen held still."""

import re
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from classification.models import Topic
from classification.topics.access import topic_view
from curation.intake.merging.merges import current_id
from curation.listing.filters import valid_filter
from curation.listing.ranking import ranked_ids, with_details
from curation.models import Tag
from curation.review.actions import add_note, add_tags, locked_membership
from curation.review.card import card_context, paper_context, record_context
from curation.review.holds import held_by_others, release, renew
from curation.review.queue import next_paper, to_review
from curation.sampling.advice import Progress
from curation.visibility import open_topics, seen_by
from documents.models import Paper
from jobs.on_call import expect_decisions


def row_for(request: HttpRequest, topic: Topic, **lookup: int) -> Any:
    return get_object_or_404(with_details(seen_by(topic, request.user)), **lookup)


@topic_view("curator")
@require_safe
def review(request: HttpRequest, topic: Topic) -> HttpResponse:
    if topic.archived:
        return redirect("ranked-list", topic.pk)
    expect_decisions()
    context = {"topic": topic, "filter": valid_filter(request, topic), "may_decide": True}
    return render(request, "curation/review.html", context)


@topic_view("curator")
@require_POST
def next_card(request: HttpRequest, topic: Topic) -> HttpResponse:
    """The next paper's card, or why there is none. The body lists the papers that the screen already has."""
    chosen = valid_filter(request, topic)
    passed = [int(pk) for pk in re.findall(rb"\d{1,18}", request.body)]
    if (pk := next_paper(chosen, passed)) is None:
        left = to_review(chosen)
        holders = held_by_others(topic, request.user).filter(membership__in=left.values("pk"))
        context = {"topic": topic, "filter": chosen, "left": left.count(), "progress": Progress(topic, request.user)}
        context["holders"] = sorted(set(holders.values_list("user__username", flat=True)))
        return render(request, "curation/review_end.html", context)
    return render(request, "curation/card.html", card_context(topic, row_for(request, topic, pk=pk), request.user))


@topic_view("curator")
@require_POST
def holds(request: HttpRequest, topic: Topic) -> HttpResponse:
    """The screen says which papers it still has `open`, which were `skipped`, and which it has `closed`."""

    def papers(name: str) -> list[int]:
        return [int(pk) for pk in re.findall(r"[0-9]{1,18}", request.POST.get(name, ""))]

    renew(topic, request.user, papers("open"))
    release(topic, request.user, papers("skipped"), skipped=True)
    release(topic, request.user, papers("closed"))
    return HttpResponse(status=204)


@topic_view("viewer")
@require_safe
def topic_paper(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    paper_id = current_id(paper_id)
    if not topic.current_memberships.filter(paper=paper_id).exists():
        return redirect("paper", paper_id)
    row, listed = row_for(request, topic, paper_id=paper_id), valid_filter(request, topic).qs
    position = seen_by(topic, request.user).annotate(at=F("position")).values_list("at", flat=True).get(pk=row.pk)
    neighbours = {
        "previous": ranked_ids(topic, listed.filter(position__lt=position)).reverse(),
        "next": ranked_ids(topic, listed.filter(position__gt=position)),
    }
    context = card_context(topic, row, request.user) | {"is_alone": True}
    context |= {side: papers.values_list("paper", flat=True).first() for side, papers in neighbours.items()}
    return render(request, "curation/review.html", context)


@require_safe
def paper(request: HttpRequest, paper_id: int) -> HttpResponse:
    """A paper apart from any topic, as the figure browser leads to it."""
    found = get_object_or_404(Paper, pk=paper_id)
    if (kept_id := current_id(paper_id)) != paper_id:
        return redirect("paper", kept_id)
    topics = open_topics(request.user).filter(memberships__paper=found, memberships__removed=False)
    return render(request, "curation/paper.html", paper_context(found) | {"topics": topics})


class RecordForm(forms.Form):
    note = forms.CharField(required=False, max_length=10_000)
    tags = forms.CharField(required=False, max_length=1000)
    untag = forms.CharField(required=False)
    key = forms.UUIDField(required=False)

    def clean_tags(self) -> list[str]:
        return Tag.names_in(self.cleaned_data["tags"])


@topic_view("viewer")
@require_http_methods(["GET", "POST"])
def record(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    """A paper's tags, notes and history."""
    form = RecordForm(request.POST or None)
    if request.method == "POST" and not request.user.has_perm("role.curator"):
        raise PermissionDenied("This needs the curator role.")
    if form.errors:
        return JsonResponse(form.errors, status=400)
    if form.is_bound:
        with locked_membership(topic, paper_id) as membership:
            membership.tags.filter(name=form.cleaned_data["untag"]).delete()
            add_tags(membership, form.cleaned_data["tags"])
            if text := form.cleaned_data["note"]:
                add_note(membership, request.user, text, form.cleaned_data["key"])
    context = record_context(topic, row_for(request, topic, paper_id=current_id(paper_id)), request.user)
    return render(request, "curation/record.html", context)
