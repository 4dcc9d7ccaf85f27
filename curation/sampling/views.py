from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from classification.models import Topic
from classification.topics.access import topic_view
from curation.sampling.advice import NotDone, Progress, finish_batch


@topic_view("curator")
@require_POST
def set_aside(request: HttpRequest, topic: Topic) -> HttpResponse:
    try:
        count = finish_batch(topic, request.user, early="early" in request.POST)
    except NotDone as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(
            request, f"{count:,} paper{pluralize(count, ' is,s are')} set aside, and can still be searched."
        )
    return redirect("dashboard", topic.pk)


@topic_view("curator")
@require_safe
def left_to_read(request: HttpRequest, topic: Topic) -> HttpResponse:
    return render(request, "sampling/left.html", {"topic": topic, "progress": Progress(topic, request.user)})
