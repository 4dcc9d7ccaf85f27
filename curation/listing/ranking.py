"""A topic's papers as one user may see them. The list, the queue, the API and the exports all start here."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import F, FloatField, OuterRef, Prefetch, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from classification.models import Decision, Membership, Origin, Topic
from jobs.chunks import chunks

# Each membership also has the `verdict` and `score` that the user may see.
Papers = QuerySet[Any]


def seen_by(topic: Topic, user: Any = None) -> Papers:
    """Without a user, nothing is hidden."""
    if user is None or not topic.is_blind_for(user):
        return topic.papers.alias(verdict=F("decision"), score=F("prediction__score"))
    own = Decision.objects.filter(membership=OuterRef("pk"), user=user, undoes=None, undone_by=None)
    latest = own.exclude(origin=Origin.IMPORTED).order_by("-pk").values("verdict")[:1]
    return topic.papers.alias(verdict=Coalesce(Subquery(latest), Value("")), score=Value(None, FloatField()))


def ranked_ids(topic: Topic, papers: Papers) -> QuerySet[Membership, int]:
    # Naming the topic again lets the database read the ranking's own index instead of sorting.
    return papers.filter(prediction__topic=topic).order_by("prediction__place").values_list("pk", flat=True)


def with_details(papers: Papers) -> Papers:
    return papers.annotate(verdict=F("verdict"), score=F("score")).select_related("paper").prefetch_related("tags")


def rows(papers: Papers, ids: Sequence[int], *prefetch: Prefetch) -> Iterator[Any]:
    """The memberships with these ids, in this order, read a chunk at a time."""
    for some in chunks(ids):
        found = with_details(papers).prefetch_related(*prefetch).in_bulk(some)
        yield from (found[pk] for pk in some if pk in found)
