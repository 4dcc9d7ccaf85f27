from typing import Any

from django import template

from classification.models import Topic
from documents.fetching.models import Lookup
from documents.models import Paper

register = template.Library()


@register.inclusion_tag("intake/paper_files.html", takes_context=True)
def paper_files(context: template.RequestContext, topic: Topic, paper: Paper) -> dict[str, Any]:
    """A paper's files, where they came from, and what a curator can do about them."""
    lookups = paper.lookups.exclude(reason="").exclude(want=Lookup.Want.ENTITIES)
    return {
        "topic": topic,
        "paper": paper,
        "files": paper.files.order_by("pk"),
        "lookups": lookups,
        "merges": paper.merges.select_related("absorbed", "user", "undone_by").order_by("pk"),
        "can_retry": paper.state == Paper.State.ATTENTION or any(one.state != Lookup.State.FOUND for one in lookups),
        "may_change": topic.may_be_curated_by(context.request.user),
    }


@register.filter
def why_no_pdf(paper: Paper) -> str:
    """Only what a service has said, or that it has not been asked. Prefetch the paper's lookups."""
    lookups = {lookup.want: lookup for lookup in paper.lookups.all()}
    text, record = lookups.get(Lookup.Want.FULL_TEXT), lookups.get(Lookup.Want.RECORD)
    if paper.file_name and not (text and text.state == Lookup.State.FAILED):
        return "Captions only"
    if text:
        return text.reason or Lookup.State.WAITING.label
    if record is None:
        return "It has no identifier by which to ask PMC"
    return (
        "Its record names no copy in PMC"
        if record.state == Lookup.State.FOUND
        else record.reason or Lookup.State.WAITING.label
    )
