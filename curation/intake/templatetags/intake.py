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
