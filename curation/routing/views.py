"""Handing one paper on, sending it to another group, and the search of all topics."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from classification.models import Membership, Topic
from classification.topics.access import topic_view
from curation.intake.merging.merges import current_id
from curation.review.actions import locked_membership
from curation.routing.card import curation_context, groups_context, handled
from curation.routing.forms import HandlingForm, SendForm
from curation.routing.handling import set_handling
from curation.routing.searching import search_everywhere, standings
from curation.routing.sending import send
from curation.visibility import open_topics, refuse_if_blind
from documents.search.fields import LONGEST_SEARCH, validate_search

RESULTS_A_PAGE = 25


def membership_of(topic: Topic, paper_id: int) -> Membership:
    return get_object_or_404(topic.current_memberships, paper=current_id(paper_id))


def problems(form: forms.BaseForm) -> str:
    return " ".join(str(message) for messages in form.errors.values() for message in messages)


@topic_view("curator")
@require_http_methods(["GET", "POST"])
def curation(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        refuse_if_blind(topic, request.user)
        with locked_membership(topic, paper_id) as membership:
            form = HandlingForm(request.POST, topic, handled(topic, membership.pk, request.user))
            for field in form.changed_data if form.is_valid() else ():
                set_handling(topic, field, {membership.pk: form.cleaned_data[field]}, request.user.pk)
        problem = problems(form)
    context = curation_context(topic, membership_of(topic, paper_id).pk, request.user)
    return render(request, "routing/curation.html", context | {"problem": problem})


@topic_view("curator")
@require_POST
def send_paper(request: HttpRequest, topic: Topic, paper_id: int) -> HttpResponse:
    form, row, sent_to = SendForm(request.POST), membership_of(topic, paper_id), None
    if form.is_valid():
        try:
            sent_to = send(row.paper_id, topic, form.cleaned_data["to"], request.user, form.cleaned_data["note"])
        except ValidationError as error:
            form.add_error(None, error)
    outcome = {"sent_to": sent_to, "problem": problems(form), "note": "" if sent_to else request.POST.get("note", "")}
    return render(request, "routing/groups.html", groups_context(topic, row, request.user) | outcome)


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_SEARCH, validators=[validate_search])
    before = forms.IntegerField(required=False, help_text="The last paper of the page before")


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    form, topics, found = SearchForm(request.GET), list(open_topics(request.user)), []
    if form.is_valid() and form.cleaned_data["q"]:
        papers = search_everywhere(form.cleaned_data["q"], topics, request.user)
        if before := form.cleaned_data["before"]:
            papers = papers.filter(pk__lt=before)
        found = list(papers[: RESULTS_A_PAGE + 1])
    shown = found[:RESULTS_A_PAGE]
    in_topics = standings([paper.pk for paper in shown], topics, request.user)
    context = {
        "results": [(paper, in_topics[paper.pk]) for paper in shown],
        "before": shown[-1].pk if len(found) > len(shown) else None,
        "problem": problems(form),
    }
    return render(request, "routing/search.html", context)
