"""A topic's papers as one user may see them. The list, the queue, the API and the exports all start here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, FloatField, OuterRef, Prefetch, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from classification.models import Decision, Membership, Origin, Topic
from documents.models import Paper

# Each membership also has the `verdict` and `score` that the user may see.
Papers = QuerySet[Any]


def seen_by(topic: Topic, user: Any = None) -> Papers:
    """Without a user, nothing is hidden."""
    return _as_seen(topic.papers, topic, user)


def _as_seen(papers: Papers, topic: Topic, user: Any) -> Papers:
    if user is None or not topic.is_blind_for(user):
        return papers.alias(verdict=F("decision"), score=F("prediction__score"))
    latest = _own_decisions(user).filter(membership=OuterRef("pk")).values("verdict")[:1]
    return papers.alias(verdict=Coalesce(Subquery(latest), Value("")), score=Value(None, FloatField()))


def has_verdict(topic: Topic, user: Any, verdict: str) -> Q:
    """Empty means undecided. In a blind topic this starts from the user's few decisions, not from every paper."""
    if user is None or not topic.is_blind_for(user):
        return Q(decision=verdict)
    own = _own_decisions(user)
    if not verdict:
        return ~Q(pk__in=own.values("membership"))
    latest = own.filter(membership=OuterRef("membership")).values("pk")[:1]
    return Q(pk__in=own.filter(verdict=verdict, pk=Subquery(latest)).values("membership"))


def _own_decisions(user: Any) -> QuerySet[Decision]:
    own = Decision.objects.not_undone().filter(user=user).exclude(origin=Origin.IMPORTED)
    return own.order_by("-created_at", "-pk")


def ranked_ids(topic: Topic, papers: Papers) -> QuerySet[Membership, int]:
    """For reading a part of a long ranking."""
    # Naming the topic again lets the database read the ranking's own index instead of sorting.
    return papers.filter(prediction__topic=topic).order_by("prediction__place").values_list("pk", flat=True)


def all_ranked_ids(papers: Papers) -> list[int]:
    """For a whole ranking or a filtered one: the filters are worked out once, and only what they leave is sorted."""
    return list(papers.order_by("prediction__place").values_list("pk", flat=True))


@dataclass(frozen=True)
class Ranking:
    """`ranked_ids` for a paginator, which counts them without the join that only their order needs."""

    topic: Topic
    papers: Papers

    def __len__(self) -> int:
        return self.papers.count()

    def __getitem__(self, places: slice) -> list[int]:
        return list(ranked_ids(self.topic, self.papers)[places])


def with_details(papers: Papers) -> Papers:
    return papers.annotate(verdict=F("verdict"), score=F("score")).select_related("paper").prefetch_related("tags")


def by_id(topic: Topic, user: Any) -> Papers:
    """For reading the topic's memberships by their ids. Told the topic too, SQLite would read all of it each time."""
    return _as_seen(Membership.objects.filter(removed=False), topic, user)


def rows(topic: Topic, user: Any, ids: Sequence[int], *prefetch: Prefetch | str) -> list[Any]:
    """A page of the topic's memberships, in the order of their ids here."""
    papers = with_details(by_id(topic, user)).defer(*(f"paper__{text}" for text in Paper.LONG_TEXTS))
    found = papers.prefetch_related(*prefetch).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]
