"""Acting on the ticked papers of a list, or on all of it."""

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from classification.models import Topic, Verdict
from classification.topics.access import topic_view
from curation.listing.filters import valid_filter
from curation.listing.ranking import checksum
from curation.review.actions import decide_in_bulk, decided_in, membership_ids_of, undo_act, undo_latest
from curation.visibility import is_blind

UNDO = "undo"


class NothingToActOn(Exception):
    """The message tells the curator why."""


class BulkForm(forms.Form):
    action = forms.ChoiceField(choices=[*Verdict.choices, (UNDO, "Undo")])
    batch = forms.UUIDField(required=False, help_text="Drawn with the page, so that sending it twice decides once")


def chosen_ids(request: HttpRequest, topic: Topic) -> list[int]:
    """The memberships that the curator ticked, to be written through `locked_memberships`."""
    if shown := request.POST.get("all_matching"):
        ids = list(valid_filter(request, topic).qs.values_list("pk", flat=True))
        if str(checksum(ids)) != shown:
            raise NothingToActOn("The list changed after you opened it, so nothing was done. Check it and try again.")
        return ids
    ticked = [int(pk) for pk in request.POST.getlist("paper") if pk.isascii() and pk.isdigit() and len(pk) < 19]
    if not ticked:
        raise NothingToActOn("Tick some papers first.")
    return membership_ids_of(topic, ticked)


def back_to_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    return redirect(f"{reverse('ranked-list', args=[topic.pk])}?{request.GET.urlencode()}")


@topic_view("curator")
@require_POST
def bulk(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = BulkForm(request.POST)
    if not form.is_valid():
        raise BadRequest("Choose an action.")
    action = form.cleaned_data["action"]
    try:
        ids = chosen_ids(request, topic)
    except NothingToActOn as refusal:
        messages.error(request, str(refusal))
        return back_to_list(request, topic)
    if action == UNDO:
        _say_undone(request, undo_latest(topic, request.user, ids))
    else:
        act = decide_in_bulk(topic, ids, request.user, action, form.cleaned_data["batch"])
        disputed = 0 if is_blind(topic, request.user) else decided_in(act).filter(disputed=True).count()
        request.session["just_done"] = {"batch": str(act.batch), "summary": act.summary, "disputed": disputed}
    return back_to_list(request, topic)


@topic_view("curator")
@require_POST
def undo(request: HttpRequest, topic: Topic) -> HttpResponse:
    try:
        batch = forms.UUIDField().clean(request.POST.get("batch"))
    except forms.ValidationError as error:
        raise BadRequest("Choose what to undo.") from error
    _say_undone(request, undo_act(topic, request.user, batch))
    return back_to_list(request, topic)


def _say_undone(request: HttpRequest, count: int) -> None:
    if count:
        messages.success(request, f"{count:,} of your decisions {pluralize(count, 'is,are')} undone.")
    else:
        messages.info(request, "None of your decisions was left to undo there.")
