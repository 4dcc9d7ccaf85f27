"""Reading from the top, as a topic does while it has no backed cut-off. A round is what arrived since the last stop."""

from datetime import datetime
from typing import TYPE_CHECKING

from django.db.models import Count, F, Max, Q, QuerySet

from classification.models import Decision, Membership, Origin, Topic, Verdict
from curation.models import Hold
from curation.sampling.models import Stop
from curation.sampling.piles import REJECTED_UNREAD

if TYPE_CHECKING:
    from curation.sampling.stopping import Outlook

IS_OPEN = Q(decision=Verdict.MAYBE) | REJECTED_UNREAD  # a dispute stands as a maybe


def is_skipped() -> Q:
    return Q(decision="", pk__in=Hold.objects.filter(skipped=True).values("membership"))


class Round:
    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        screened = topic.papers.exclude(origin=Origin.IMPORTED)
        newest = screened.aggregate(at=Max("added_at"))["at"] or topic.created_at
        final = Q(created_at__lt=newest) | Q(is_early=True)
        self.previous_stop: Stop | None = topic.stops.filter(final).order_by("created_at").last()
        self.start: datetime | None = self.previous_stop.created_at if self.previous_stop else None
        self.papers = screened.filter(added_at__gt=self.start) if self.start else screened
        self.stops = topic.stops.filter(created_at__gt=self.start) if self.start else topic.stops.all()

    @property
    def unread(self) -> QuerySet[Membership]:
        """Those that the rule speaks of. A paper that has no score, or was skipped, has to be read in any case."""
        return self.papers.filter(decision="", prediction__score__isnull=False).exclude(is_skipped())

    def outlook(self) -> "Outlook":
        import numpy as np

        from curation.sampling.stopping import CHOSEN_ODDS, RANDOM_ODDS, RANKED_ODDS, outlook

        first = Decision.objects.filter(membership__in=self.papers, created_at=F("membership__decided_at"))
        served = dict(first.filter(Q(at_head=True) | Q(chance__lt=1)).values_list("membership", "origin"))
        odds_of = {None: CHOSEN_ODDS, Origin.SAMPLED: RANDOM_ODDS, Origin.RANKED: RANKED_ODDS}
        came_up = self.papers.filter(~Q(decision="") | is_skipped()).order_by(F("decided_at").asc(nulls_first=True))
        steps = list(
            came_up.annotate(is_open=IS_OPEN | Q(decision="")).values_list("pk", "decision", "is_open", "decided_at")
        )
        unread = self.unread.aggregate(count=Count("pk"), newest=Max("added_at"))
        return outlook(
            relevant=np.array([decision == Verdict.RELEVANT for _, decision, _, _ in steps], bool),
            is_open=np.array([is_open for _, _, is_open, _ in steps], bool),
            odds=np.array([odds_of[served.get(pk)] for pk, *_ in steps], float),
            unread=unread["count"],
            target_recall=self.topic.target_recall,
            arrived_by=sum(not at or not unread["newest"] or at < unread["newest"] for *_, at in steps),
        )
