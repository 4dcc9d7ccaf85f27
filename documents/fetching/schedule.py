"""Noting what to ask about papers, how each question ended, and when to ask again."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from documents.fetching.models import Lookup

# Each wait doubles while the outcome stays the same. Outages pass in minutes; embargoes and indexing take weeks.
AFTER_A_FAILURE = timedelta(minutes=5), timedelta(hours=12)  # the first wait and the longest
AFTER_A_MISS = timedelta(days=2), timedelta(days=60)
# A record is fetched again to learn of retractions, and of a PMCID that came later.
REFRESH_RECORD_AFTER = timedelta(days=30)
MAX_DOUBLINGS = 10


def want(what: str, paper_ids: Collection[int], awaited: bool = False) -> None:
    """Note the questions. Those that someone awaits are asked now, even if they ended badly before."""
    Lookup.objects.bulk_create(
        (Lookup(paper_id=pk, want=what, awaited=awaited) for pk in paper_ids), ignore_conflicts=True
    )
    if awaited:
        ask_again(Lookup.objects.filter(paper__in=paper_ids, want=what).exclude(state=Lookup.State.FOUND))


def suggest(pmids: Mapping[int, str]) -> None:
    """Have PubMed asked whether these numbers, by paper id, are the papers' PMIDs. Their titles will tell."""
    lookups = list(Lookup.objects.filter(paper__in=[pk for pk in pmids if pmids[pk]], want=Lookup.Want.RECORD))
    for lookup in lookups:
        lookup.guess = pmids[lookup.paper_id]
    Lookup.objects.bulk_update(lookups, ["guess"])
    ask_again(Lookup.objects.filter(pk__in=[lookup.pk for lookup in lookups]))


def ask_again(lookups: QuerySet[Lookup]) -> None:
    lookups.update(state=Lookup.State.WAITING, awaited=True, due_at=timezone.now(), reason="", misses=0)


def conclude(outcomes: Iterable[tuple[Lookup, str, str]]) -> None:
    """Record each lookup's state and reason."""
    alike = defaultdict(list)
    for lookup, state, reason in outcomes:
        misses = min(lookup.misses + 1, MAX_DOUBLINGS) if state == lookup.state else 0
        alike[lookup.want, state, reason, misses, lookup.is_known, lookup.successor].append(lookup.pk)
    for (what, state, reason, misses, was_found, successor), ids in alike.items():
        wait = _wait(what, Lookup.State(state), misses)
        due_at = timezone.now() + wait if wait else None
        Lookup.objects.filter(pk__in=ids).update(
            state=state,
            reason=reason,
            misses=misses,
            due_at=due_at,
            awaited=False,
            was_found=was_found,
            successor=successor,
        )


def _wait(what: str, state: Lookup.State, misses: int) -> timedelta | None:
    if state == Lookup.State.FOUND:
        return REFRESH_RECORD_AFTER if what == Lookup.Want.RECORD else None
    first, longest = AFTER_A_FAILURE if state == Lookup.State.FAILED else AFTER_A_MISS
    return min(first * 2**misses, longest)
