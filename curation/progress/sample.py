"""Reading a topic's random sample out of its decisions."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q

from classification.models import FIRM, Origin, Topic, Verdict
from curation.progress.recall import RecallEstimate, Step, estimate_recall

STARTS_TRIED = 6


@dataclass(frozen=True)
class TopicRecall:
    estimate: RecallEstimate
    added_by: datetime
    covered: int
    not_covered: int


def topic_recall(topic: Topic) -> TopicRecall | None:
    """A draw says nothing of papers added after it, so the estimate covers the papers held at some start.

    The start is chosen to give the most papers times the most draws, never by what the draws found.
    """
    papers = topic.papers
    draws = papers.filter(origin=Origin.SAMPLED, decision__in=FIRM)
    times = sorted(filter(None, draws.values_list("decided_at", flat=True)))
    if not times:
        return None
    positions = range(0, len(times), -(-len(times) // STARTS_TRIED))
    held = papers.aggregate(all=Count("pk"), **{f"at_{n}": Count("pk", Q(added_at__lte=times[n])) for n in positions})
    first = max(positions, key=lambda n: held[f"at_{n}"] * (len(times) - n))
    covered = papers.filter(added_at__lte=times[first])
    since = covered.filter(decision__in=FIRM, decided_at__gte=times[first]).order_by("-decided_at")
    steps = (
        Step(verdict == Verdict.RELEVANT, how == Origin.SAMPLED)
        for verdict, how in since.values_list("decision", "origin")
    )
    # A long imported history would hide any number of misses among the papers that are screened here.
    found = covered.filter(decision=Verdict.RELEVANT).exclude(origin=Origin.IMPORTED)
    estimate = estimate_recall(steps, found.count(), covered.filter(decision="").count())
    return TopicRecall(estimate, times[first], held[f"at_{first}"], held["all"] - held[f"at_{first}"])
