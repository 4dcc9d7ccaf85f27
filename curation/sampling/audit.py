"""Counting, for the papers that arrived in some period, what was read, what was not, and what the audit found."""

from collections import Counter
from dataclasses import astuple, dataclass, fields
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from django.db.models import Count, Q

from classification.models import Origin, Pile, Topic, Verdict
from curation.sampling.piles import is_called_for, is_drawn
from curation.sampling.rounds import is_skipped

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
    period = Q(**{lookup: at for lookup, at in (("added_at__gte", start), ("added_at__lt", end)) if at})
    papers, counts = topic.papers.filter(period), Counter[str]()
    kinds = papers.annotate(drawn=is_drawn(), called=is_called_for(topic), skipped=is_skipped())
    for *kind, number in kinds.values_list(
        "decision", "origin", "pile", "audit_chance", "drawn", "called", "skipped"
    ).annotate(Count("pk")):
        counts.update(dict.fromkeys(_counts_as(*kind), number))
    return Tally(**counts)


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
