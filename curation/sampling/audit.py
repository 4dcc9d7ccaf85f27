"""Counting, for the papers that arrived in some period, what was read, what was not, and what the audit found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from django.db.models import Count, Q

from classification.models import Membership, Origin, Pile, Topic, Verdict
from classification.models.topics import of_topics
from curation.sampling.piles import called_for_ids
from curation.sampling.rounds import is_skipped, skipped_ids

if TYPE_CHECKING:
    from curation.sampling.recall import RecallEstimate


@dataclass(frozen=True)
class Tally:
    """Imported history is left out: a long one would hide any number of misses. Periods can be added up."""

    arrived: int = 0
    saved: int = 0  # set aside, or about to be
    not_covered: int = 0  # still to read, or left unread without an audit
    found: int = 0
    fell: int = 0
    draws: int = 0
    relevant_draws: int = 0
    open_draws: int = 0
    found_undrawn: int = 0
    unread: int = 0
    unchecked: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    @property
    def share_saved(self) -> float:
        return self.saved / self.arrived if self.arrived else 0

    @cached_property
    def estimate(self) -> "RecallEstimate | None":
        """None until an audit has something to say."""
        from curation.sampling.recall import RecallEstimate

        names = (field.name for field in fields(RecallEstimate))
        return RecallEstimate(**{name: getattr(self, name) for name in names}) if self.draws else None


def tally(topic: Topic, start: datetime | None = None, end: datetime | None = None) -> Tally:
    """Of the papers that arrived from `start` up to, but not at, `end`."""
    return tallies([topic], [start, end])[topic.pk][0]


def tallies(topics: Sequence[Topic], bounds: Sequence[datetime | None]) -> dict[int, list[Tally]]:
    """By topic, one for each period between the bounds."""
    by_period = {f"period_{n}": Count("pk", filter=_arrived(*pair) or None) for n, pair in enumerate(pairwise(bounds))}
    in_time, kind = _arrived(bounds[0], bounds[-1]), ("topic", "decision", "pile", "origin", "audit_chance", "drawn")
    counts = {topic.pk: [Counter[str]() for _ in by_period] for topic in topics}

    def add(row: Any, sign: int, called: bool = False, skipped: bool = False) -> None:
        names = _counts_as(row.decision, row.origin, row.pile, row.audit_chance, row.drawn, called, skipped)
        for counter, period in zip(counts[row.topic], by_period, strict=True):
            counter.update(dict.fromkeys(names, sign * getattr(row, period)))

    # All papers are first counted as ordinary ones, from an index, and then the few others are put right.
    held = Membership.objects.filter(in_time, removed=False)
    for row in (
        held.filter(topic__in=topics).values(*kind).annotate(**by_period).values_list(*kind, *by_period, named=True)
    ):
        add(row, 1)
    called, marks = called_for_ids(topics), ("called", "skipped")
    few = held.filter(of_topics(topics), pk__in=called.union(skipped_ids(), all=True))
    few = few.values(*kind, called=Q(pk__in=called), skipped=is_skipped()).annotate(**by_period)
    for row in few.values_list(*kind, *marks, *by_period, named=True):
        add(row, -1)
        add(row, 1, row.called, row.skipped)
    return {pk: [Tally(**counter) for counter in counters] for pk, counters in counts.items()}


def _arrived(start: datetime | None, end: datetime | None) -> Q:
    return Q(**{lookup: at for lookup, at in (("added_at__gte", start), ("added_at__lt", end)) if at})


def _counts_as(
    decision: str, origin: str, pile: str, chance: float | None, drawn: bool, called: bool, skipped: bool
) -> list[str]:
    fell, relevant = chance is not None, decision == Verdict.RELEVANT
    if origin == Origin.IMPORTED and not fell:
        return []
    rejected_unread = (decision, origin) == (Verdict.IRRELEVANT, Origin.BULK)
    is_open = decision == Verdict.MAYBE or rejected_unread or skipped
    saved = not decision and pile in (Pile.LOW, Pile.ASIDE) and not (drawn or called)
    answered = drawn and (bool(decision) or skipped)
    applies = {
        "arrived": True,
        "saved": saved,
        "not_covered": not decision and not (saved and fell),
        "found": relevant,
        "fell": fell,
        "draws": answered,
        "relevant_draws": drawn and relevant,
        "open_draws": drawn and is_open,
        "found_undrawn": fell and not drawn and relevant,
        "unread": fell and not answered and (not decision or is_open),
        "unchecked": not fell and bool(decision) and is_open,
    }
    return [name for name, is_so in applies.items() if is_so]
