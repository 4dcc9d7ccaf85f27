"""Reading from the top, as a topic does while it has no backed cut-off. A round is what arrived since the last stop."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery, Value

from classification.models import Decision, Membership, Origin, Prediction, Topic, Verdict
from curation.models import Hold
from curation.sampling.models import Stop
from curation.sampling.piles import REJECTED_UNREAD

if TYPE_CHECKING:
    from curation.sampling.stopping import Outlook

IS_OPEN = Q(decision=Verdict.MAYBE) | REJECTED_UNREAD  # a dispute stands as a maybe


def skipped_ids() -> QuerySet[Any]:
    return Hold.objects.filter(skipped=True).values("membership")


def is_skipped() -> Q:
    return Q(decision="", pk__in=skipped_ids())


class Round:
    def __init__(self, topic: Topic) -> None:
        self.topic = topic
        screened = topic.current_memberships.exclude(origin=Origin.IMPORTED)
        newest = screened.aggregate(at=Max("added_at"))["at"] or topic.created_at
        final = Q(created_at__lt=newest) | Q(is_early=True)
        self.previous_stop: Stop | None = topic.stops.filter(final).order_by("created_at").last()
        self.start: datetime | None = self.previous_stop.created_at if self.previous_stop else None
        self._is_new = Q(added_at__gt=self.start) if self.start else Q()
        self.memberships = screened.filter(self._is_new)
        self.stops = topic.stops.filter(created_at__gt=self.start) if self.start else topic.stops.all()

    @property
    def unread(self) -> QuerySet[Membership]:
        """Those that the rule speaks of. A paper that has no score, or was skipped, has to be read in any case."""
        unscored = Prediction.objects.filter(topic=self.topic, score=None).values("pk")
        return self.topic.current_memberships.filter(self._is_new, decision="").exclude(
            pk__in=unscored.union(skipped_ids())
        )

    def outlook(self) -> "Outlook":
        import numpy as np

        from curation.sampling.stopping import CHOSEN_ODDS, RANDOM_ODDS, RANKED_ODDS, outlook

        first = Decision.objects.filter(membership=OuterRef("pk"), created_at=OuterRef("decided_at"))
        served = Subquery(first.filter(Q(at_head=True) | Q(chance__lt=1)).values("origin")[:1])
        odds_of = {None: CHOSEN_ODDS, Origin.SAMPLED: RANDOM_ODDS, Origin.RANKED: RANKED_ODDS}
        unread = self.unread.aggregate(count=Count("pk"), newest=Max("added_at"))
        is_earlier: Any = Q(decided_at__lt=unread["newest"]) if unread["newest"] else Value(True)
        decided = self.memberships.filter(decision__in=Verdict.values).order_by("decided_at")
        decided = decided.annotate(is_open=IS_OPEN, served=served, is_earlier=is_earlier)
        skipped = [("", True, None, True)] * self.memberships.filter(is_skipped()).count()
        steps = [*skipped, *decided.values_list("decision", "is_open", "served", "is_earlier")]
        return outlook(
            relevant=np.array([decision == Verdict.RELEVANT for decision, *_ in steps], bool),
            is_open=np.array([is_open for _, is_open, _, _ in steps], bool),
            odds=np.array([odds_of[origin] for _, _, origin, _ in steps], float),
            unread=unread["count"],
            target_recall=self.topic.target_recall,
            arrived_by=sum(came_earlier for *_, came_earlier in steps),
        )
