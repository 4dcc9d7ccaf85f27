"""How far a topic's reading has come, and the one thing to do next."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from django.core.exceptions import PermissionDenied
from django.template.defaultfilters import pluralize
from django.utils import timezone

from classification.models import Person, Topic, Verdict
from curation.sampling import piles
from curation.sampling.models import Alert
from curation.sampling.rounds import Round, is_skipped
from curation.sampling.sorting import stop_reading
from curation.visibility import is_blind

if TYPE_CHECKING:
    from curation.sampling.stopping import Outlook


ALERTS_SHOWN, ALERTS_SHOWN_FOR = 3, timedelta(weeks=2)  # a lead who looks in weekly misses none


class NotDone(Exception):
    """The message tells the curator what is left."""


@dataclass(frozen=True)
class Progress:
    topic: Topic
    user: Person | None

    @cached_property
    def counts(self) -> Counter[str]:
        return piles.list_counts(self.topic, self.user)

    @property
    def to_read(self) -> int:
        return self.counts[piles.TO_READ]

    @property
    def below(self) -> int:
        return self.counts[piles.BELOW]

    @property
    def set_aside(self) -> int:
        return self.counts[piles.SET_ASIDE]

    @cached_property
    def _round(self) -> Round | None:
        """The rule for stopping goes by everyone's decisions."""
        return None if self.topic.reads_by_cutoff or is_blind(self.topic, self.user) else Round(self.topic)

    @cached_property
    def _outlook(self) -> "Outlook | None":
        return self._round.outlook() if self._round else None

    @cached_property
    def _spared(self) -> int:
        """Of the papers to read, how many a stop would leave."""
        if not self._round or not self._outlook or self._outlook.may_stop:
            return 0
        return max(
            self._round.unread.exclude(piles.is_called_for(self.topic)).count() - self._outlook.papers_to_read, 0
        )

    @property
    def about_left(self) -> int:
        """How many papers are read before the end, if no more of them is relevant."""
        return max(self.to_read - self._spared, 0)

    @cached_property
    def open(self) -> int:
        """Maybes, disputes and skipped papers, and those rejected in bulk while they keep the reading from stopping."""
        if is_blind(self.topic, self.user):
            return 0
        # One that has since been set aside is not served again, so nobody is asked to decide it.
        skipped = self.topic.current_memberships.filter(
            is_skipped(), piles.in_list(piles.TO_READ, self.topic, self.user)
        )
        return self.counts[Verdict.MAYBE] + skipped.count() + self.rejected_unread

    @cached_property
    def rejected_unread(self) -> int:
        """Under a cut-off the audit answers for them, and what was rejected before it began is past helping."""
        return self._round.memberships.filter(piles.REJECTED_UNREAD).count() if self._round and self.to_read else 0

    @property
    def waits_for_open(self) -> bool:
        """Whether the open papers are all that keeps the reading from stopping."""
        return bool(
            self.to_read and self._outlook and self._outlook.waits_for_open and not self._outlook.papers_to_read
        )

    @property
    def has_stopped(self) -> bool:
        return bool(self._round and not self.to_read and self._round.stops.exists())

    @property
    def may_stop_early(self) -> bool:
        """Only where an audit will then tell what it cost."""
        return bool(self._round and not self.topic.is_collection and self.topic.cutoff is not None and self.to_read)

    @property
    def advice(self) -> str:
        left, papers = f"{self.to_read:,}", f"paper{pluralize(self.to_read)}"
        still_open = f"{self.open:,} paper{pluralize(self.open)} that {pluralize(self.open, 'is,are')} still open"
        if self.waits_for_open:
            return f"Decide the {still_open}: that may let you stop."
        if self._spared:
            return f"Read on from the top: about {self.about_left:,} more of the {left}, and more if some are relevant."
        if self.to_read:
            return f"Read the {left} {papers} that {pluralize(self.to_read, 'is,are')} left."
        if self.below:
            return f"The reading is done: set the other {self.below:,} paper{pluralize(self.below)} aside."
        if self.open:
            return f"Nothing is left to read, but decide the {still_open}."
        return "Nothing is left to read until more papers arrive."


def recent_alerts(topic: Topic, user: Person) -> list[Alert]:
    """For the topic's leads."""
    recent = topic.alerts.filter(created_at__gt=timezone.now() - ALERTS_SHOWN_FOR).order_by("-pk")
    return list(recent[:ALERTS_SHOWN]) if user.has_perm("role.admin") else []


def finish_batch(topic: Topic, user: Person, early: bool = False) -> int:
    """Set the rest aside, and say how many papers that is."""
    if early and not user.has_perm("role.admin"):
        raise PermissionDenied("Only an admin can stop the reading early.")
    progress = Progress(topic, user)
    if early and progress.may_stop_early:
        before = progress.set_aside
        stop_reading(Round(topic), is_early=True)
        piles.set_aside(topic)
        return Progress(topic, user).set_aside - before
    if progress.to_read and not progress.below:
        raise NotDone(f"There is nothing to set aside yet. {progress.advice}")
    return piles.set_aside(topic, user)
