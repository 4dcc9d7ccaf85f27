"""What each group and each curator did in some period."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from statistics import median
from typing import TYPE_CHECKING, Any

from django.db.models import F, OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone

from classification.models import Decision, Origin, Topic, Verdict
from classification.models.topics import of_topics
from curation.routing.deciders import CURATOR, DATE
from curation.routing.models import Change, Handling
from curation.sampling.audit import tallies

if TYPE_CHECKING:
    from curation.sampling.recall import RecallEstimate

UNNAMED = "(not named)"
SECONDS_A_DAY = 86_400


@dataclass
class Work:
    """A group's, a curator's or a day's. The sets hold memberships, so that a change of mind counts once."""

    read: set[int] = field(default_factory=set)
    accepted: set[int] = field(default_factory=set)
    curated: set[int] = field(default_factory=set)
    waits: dict[int, float] = field(default_factory=dict)

    @property
    def median_days(self) -> float | None:
        return round(median(self.waits.values()) / SECONDS_A_DAY, 1) if self.waits else None

    def count(self, step: Any, is_accepted: bool) -> None:
        if step.origin != Origin.BULK:
            self.read.add(step.membership)
        if step.origin != Origin.IMPORTED:  # a sheet does not say when its papers arrived
            self.waits.setdefault(step.membership, max((step.date - step.added_at).total_seconds(), 0))
        if is_accepted:
            self.accepted.add(step.membership)


@dataclass
class GroupWork(Work):
    arrived: int = 0
    set_aside: int = 0
    recall: "RecallEstimate | None" = None


class Numbers:
    """For topics in which the person sees everyone's decisions. A sheet's labels count on its dates, or not at all."""

    def __init__(self, topics: Sequence[Topic], start: datetime, end: datetime) -> None:
        self.groups = {topic: GroupWork() for topic in topics}
        self.curators: dict[str, Work] = defaultdict(Work)
        self.days: dict[date, Work] = defaultdict(Work)
        self._topics, self._period = {topic.pk: topic for topic in topics}, (start, end)
        self._zone = timezone.get_current_timezone()
        self._count_decisions()
        self._count_curated()
        for pk, [arrivals] in tallies(topics, [start, end]).items():
            group = self.groups[self._topics[pk]]
            group.arrived += arrivals.arrived
            group.set_aside, group.recall = arrivals.saved, arrivals.estimate

    def _count_decisions(self) -> None:
        """For its group, a paper counts on the day that it was first decided."""
        from_sheets = defaultdict(set)
        for step in self._decisions():
            stands_accepted, group = step.standing == Verdict.RELEVANT, self.groups[self._topics[step.topic]]
            self.curators[step.curator or UNNAMED].count(step, stands_accepted and step.verdict == Verdict.RELEVANT)
            if step.is_first:
                group.count(step, stands_accepted)
                self.days[step.date.astimezone(self._zone).date()].count(step, stands_accepted)
                if step.origin == Origin.IMPORTED:
                    from_sheets[step.topic].add(step.membership)
        for pk, history in from_sheets.items():
            self.groups[self._topics[pk]].arrived = len(history)

    def _decisions(self) -> Iterator[Any]:
        in_period = Q(sheet_date__range=self._period) | (Q(created_at__range=self._period) & ~Q(origin=Origin.IMPORTED))
        steps = Decision.objects.not_undone().filter(
            in_period, of_topics(self.groups, "membership__topic"), contests=False, membership__removed=False
        )
        of_paper: dict[str, Any] = {
            "topic": F("membership__topic"),
            "standing": F("membership__decision"),
            "added_at": F("membership__added_at"),
            "is_first": Q(date=F("membership__decided_at")),
        }
        steps = steps.annotate(curator=CURATOR, date=DATE).annotate(**of_paper).order_by("date")
        return iter(steps.values_list("membership", "verdict", "origin", "curator", "date", *of_paper, named=True))

    def _count_curated(self) -> None:
        """It is credited to its assignee or, without one, to whoever moved it."""
        moves = Change.objects.filter(membership=OuterRef("pk"), kind=Change.Kind.STAGE, imported=False)
        mover = Subquery(moves.exclude(user=None).order_by("-pk").values("user__username")[:1])
        moved = Handling.objects.filter(
            of_topics(self.groups, "membership__topic"),
            staged_at__range=self._period,
            membership__removed=False,
            membership__decision=Verdict.RELEVANT,
        ).annotate(curator=Coalesce(NullIf("assignee", Value("")), mover))
        last = {pk: topic.stage_names[-1] for pk, topic in self._topics.items()}
        for pk, topic_id, stage, curator, moved_at in moved.values_list(
            "pk", "membership__topic", "stage", "curator", "staged_at"
        ):
            if moved_at and stage == last[topic_id]:
                day = moved_at.astimezone(self._zone).date()
                for work in (self.groups[self._topics[topic_id]], self.curators[curator or UNNAMED], self.days[day]):
                    work.curated.add(pk)
