"""Reading a ranking: all of it, a page of it, or only enough to tell whether it has changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Count, F, Prefetch, QuerySet, Sum

from classification.models import Membership, Person, Topic
from curation.stars.names import starred_names
from curation.visibility import Papers, seen_by_id, with_handling
from documents.models import Paper

PRIME = 1_000_000_007  # keeps a sum of squared ids within the databases' integers


def ranked_ids(topic: Topic, papers: Papers, *first: Any) -> QuerySet[Membership, int]:
    """For reading a part of a long ranking. What is `first` orders the papers before their rank does."""
    # Naming the topic again lets the database read the ranking's own index instead of sorting.
    return papers.filter(prediction__topic=topic).order_by(*first, "position").values_list("pk", flat=True)


def all_ranked_ids(papers: Papers, *first: Any) -> list[int]:
    """For a whole ranking or a filtered one: the filters are worked out once, and only what they leave is sorted."""
    return list(papers.order_by(*first, "position").values_list("pk", flat=True))


@dataclass(frozen=True)
class Ranking:
    """`ranked_ids` for a paginator, which counts them without the join that only their order needs."""

    topic: Topic
    papers: Papers
    counted: QuerySet[Membership]  # the same papers, without their scores
    first: Sequence[Any] = ()

    @cached_property
    def totals(self) -> dict[str, int]:
        return self.counted.aggregate(count=Count("pk"), checksum=Sum(F("pk") * F("pk") % PRIME, default=0))

    def __len__(self) -> int:
        return self.totals["count"]

    def __getitem__(self, ranks: slice) -> list[int]:
        return list(ranked_ids(self.topic, self.papers, *self.first)[ranks])


def checksum(ids: Ranking | Iterable[int]) -> int:
    """The same for the same papers in any order, so that an act on a whole list can tell that it is the one shown."""
    return int(ids.totals["checksum"]) if isinstance(ids, Ranking) else sum(pk * pk % PRIME for pk in ids)


def with_details(papers: Papers) -> Papers:
    seen = papers.annotate(verdict=F("verdict"), score=F("score"))
    return seen.select_related("paper").prefetch_related("tags")


def rows(topic: Topic, user: Person, ids: Sequence[int], *prefetch: Prefetch | str) -> list[Any]:
    """A page of the topic's memberships, in the order of their ids here."""
    papers = with_details(with_handling(seen_by_id(topic, user), topic, user)).defer(
        *(f"paper__{text}" for text in Paper.LONG_TEXTS)
    )
    found = papers.prefetch_related(*prefetch).in_bulk(ids)
    for pk, names in starred_names(topic, user, list(found)).items():
        found[pk].starred = names
    return [found[pk] for pk in ids if pk in found]
