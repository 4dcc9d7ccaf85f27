from typing import Any

from django import template

from classification.models import Person, Topic
from curation.routing.card import curation_context, groups_context
from curation.routing.forms import HandOnForm
from curation.routing.searching import standings
from curation.visibility import is_blind, open_topics, referrals_seen_by

register = template.Library()


@register.inclusion_tag("routing/groups.html")
def other_groups(topic: Topic, row: Any, user: Person) -> dict[str, Any]:
    return groups_context(topic, row, user)


@register.inclusion_tag("routing/referrals.html")
def referrals(topic: Topic, row: Any, user: Person) -> dict[str, Any]:
    sent = referrals_seen_by([topic], user).filter(membership=row.pk)
    return {"referrals": sent.select_related("user").order_by("pk")}


@register.inclusion_tag("routing/standings.html")
def paper_standings(paper_id: int, user: Person) -> dict[str, Any]:
    return {"standings": standings([paper_id], list(open_topics(user)), user)[paper_id]}


@register.inclusion_tag("routing/curation.html")
def curation(topic: Topic, row: Any, user: Person) -> dict[str, Any]:
    return curation_context(topic, row.pk, user)


@register.inclusion_tag("routing/bulk.html", takes_context=True)
def bulk_handling(context: template.RequestContext, topic: Topic) -> dict[str, Any]:
    request = context.request
    return {"topic": topic, "request": request, "form": not is_blind(topic, request.user) and HandOnForm(None, topic)}
