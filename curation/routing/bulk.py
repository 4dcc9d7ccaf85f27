"""Assigning, moving and tagging the ticked papers of a list."""

import uuid

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from classification.models import Topic
from classification.topics.access import topic_view
from classification.topics.locking import locked_memberships
from curation.listing.bulk import NothingToActOn, back_to_list, chosen_ids
from curation.models import Tag
from curation.review.actions import start_act
from curation.routing.forms import HandOnForm
from curation.routing.handling import accepted, set_handling
from curation.routing.models import Change
from curation.visibility import refuse_if_blind
from jobs.chunks import chunks

MAX_TAGS = 20  # at once, since each is a row for every paper
TOLD = {"stage": "moved to “{}”", "assignee": "assigned to {}", "priority": "given {} priority"}


def papers(count: int) -> str:
    return f"{count:,} paper{pluralize(count)}"


@topic_view("curator")
@require_POST
def hand_on(request: HttpRequest, topic: Topic) -> HttpResponse:
    refuse_if_blind(topic, request.user)
    form = HandOnForm(request.POST, topic)
    try:
        if not form.is_valid() or not form.wanted:
            raise NothingToActOn("Choose a stage, a person or a priority.")
        batch = forms.UUIDField(required=False).clean(request.POST.get("batch")) or uuid.uuid4()
        ids = chosen_ids(request, topic)
    except (NothingToActOn, ValidationError) as refusal:
        messages.error(request, refusal.args[0])
        return back_to_list(request, topic)
    act = start_act(topic, request.user, batch, f"Handing on {papers(len(ids))} was cut short")
    for field, value in form.wanted.items():
        concerned = accepted(ids) if field == "stage" else ids
        set_handling(topic, field, dict.fromkeys(concerned, value), request.user.pk, batch=batch)
        if passed_over := len(ids) - len(concerned):
            messages.warning(request, f"Only relevant papers have a stage, so {papers(passed_over)} did not move.")
    told = ", ".join(TOLD[field].format(value or "nobody") for field, value in form.wanted.items())
    act.summary = f"{papers(Change.objects.filter(batch=batch).values('membership').distinct().count())} {told}"
    act.save(update_fields=["summary"])
    request.session["just_done"] = {"batch": str(batch), "summary": act.summary}
    return back_to_list(request, topic)


@topic_view("curator")
@require_POST
def tag(request: HttpRequest, topic: Topic) -> HttpResponse:
    is_removal = "remove" in request.POST
    try:
        typed = forms.CharField(required=False).clean(request.POST.get("tags"))
        names = Tag.names_in(typed)
        if not 0 < len(names) <= MAX_TAGS:
            raise NothingToActOn(f"Type 1 to {MAX_TAGS} tags, with commas between.")
        ids = chosen_ids(request, topic)
    except (NothingToActOn, ValidationError) as refusal:
        messages.error(request, refusal.args[0])
        return back_to_list(request, topic)
    for some in chunks(sorted(ids)):
        with locked_memberships(some) as current:
            if is_removal:
                Tag.objects.filter(membership__in=current.values(), name__in=names).delete()
            else:
                tags = (Tag(membership=membership, name=name) for membership in current.values() for name in names)
                Tag.objects.bulk_create(tags, ignore_conflicts=True)
    done = "Removed {} from {}." if is_removal else "Added {} to {}."
    messages.success(request, done.format(", ".join(f"“{name}”" for name in names), papers(len(ids))))
    return back_to_list(request, topic)
