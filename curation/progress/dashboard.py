"""How a topic stands: what to do now, the reading saved at what recall, and the flow of papers."""

from datetime import datetime, timedelta
from itertools import accumulate
from typing import Any

from django.db.models import Count, F, Min, Q
from django.db.models.functions import Floor, Least
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from classification.models import FIRM, Decision, Origin, Person, Topic, Verdict
from classification.topics.access import topic_view
from curation.periods import ArrivalsForm
from curation.sampling.advice import Progress, recent_alerts
from curation.sampling.audit import Tally, tallies, tally
from curation.sampling.piles import to_read_in_parts
from curation.visibility import Papers, is_blind, is_history

WEEK, MONTH = timedelta(weeks=1), timedelta(days=30)
PERIODS_SHOWN = 12
SCORE_BANDS = 10


def period_ends(now: datetime, length: timedelta) -> list[datetime]:
    return [now - ago * length for ago in reversed(range(PERIODS_SHOWN))]


def day_of(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%d %b}"


def weekly(papers: Papers, field: str, ends: list[datetime]) -> list[int]:
    """How many papers have the date in each week. Asking week by week lets the database use the date's index."""
    return [papers.filter(**{f"{field}__gt": end - WEEK, f"{field}__lte": end}).count() for end in ends]


def yield_by_band(topic: Topic) -> list[dict[str, Any]]:
    """Each paper once, as it now stands, by the score that it first came up with: today's model knows the answers."""
    first = Decision.objects.filter(membership__topic=topic, created_at=F("membership__decided_at"))
    made = first.filter(membership__decision__in=FIRM, membership__removed=False, score__isnull=False)
    bands = made.exclude(origin=Origin.IMPORTED).values(band=Least(Floor(F("score") * SCORE_BANDS), SCORE_BANDS - 1.0))
    counted = bands.annotate(
        decided=Count("membership", distinct=True),
        relevant=Count("membership", Q(membership__decision=Verdict.RELEVANT), distinct=True),
    )
    return [
        {
            **row,
            "low": row["band"] / SCORE_BANDS,
            "high": (row["band"] + 1) / SCORE_BANDS,
            "share": row["relevant"] / row["decided"],
        }
        for row in counted.order_by("-band")
    ]


def savings(topic: Topic, now: datetime) -> tuple[Tally, dict[str, Any] | None]:
    """The whole tally, and its chart. One period's audit is too small to tell much, so recall is that up to its end."""
    first = topic.current_memberships.aggregate(at=Min("added_at"))["at"] or now
    ends = [end for end in period_ends(now, WEEK if first > now - PERIODS_SHOWN * WEEK else MONTH) if end >= first]
    periods = tallies([topic], [None, *ends[:-1], None])[topic.pk]
    so_far, days = list(accumulate(periods)), [day_of(end) for end in ends]
    if len(periods) < 2 or not (so_far[-1].saved or so_far[-1].draws):
        return so_far[-1], None
    estimates = [counted.estimate for counted in so_far]

    def line(end: str, **look: Any) -> dict[str, Any]:
        values = [estimate and getattr(estimate, end) for estimate in estimates]
        return {
            "type": "scatter",
            "mode": "lines+markers",
            "x": days,
            "y": values,
            "line": {"color": "#009988"},
            **look,
        }

    saved = [counted.share_saved if counted.arrived else None for counted in periods]
    return so_far[-1], {
        "data": [
            {"type": "bar", "name": "Left unread", "x": days, "y": saved},
            line("highest", name="Recall so far, at most", showlegend=False),
            line("lowest", name="Recall so far", fill="tonexty"),
        ],
        "layout": {
            "xaxis": {"type": "category", "title": {"text": "Papers that arrived up to"}},
            "yaxis": {"tickformat": ".0%", "range": [0, 1.05]},
        },
    }


def flow(topic: Topic, user: Person, now: datetime) -> dict[str, Any]:
    ends = period_ends(now, WEEK)
    added = weekly(topic.current_memberships.exclude(is_history(topic, user)), "added_at", ends)
    decided = weekly(topic.current_memberships.exclude(origin=Origin.IMPORTED), "decided_at", ends)
    days = [day_of(end) for end in ends]
    bars = [{"type": "bar", "name": name, "x": days, "y": y} for name, y in (("Added", added), ("Decided", decided))]
    return {
        "added_this_week": added[-1],
        "decided_this_week": decided[-1],
        "week_start": timezone.localdate(now - WEEK),
        "flow": {"data": bars, "layout": {"xaxis": {"type": "category", "title": {"text": "Week ending"}}}},
    }


def oldest_to_read(topic: Topic, user: Person) -> datetime | None:
    firsts = (part.aggregate(at=Min("added_at"))["at"] for part in to_read_in_parts([topic], user))
    return min(filter(None, firsts), default=None)


@topic_view("viewer")
def dashboard(request: HttpRequest, topic: Topic) -> HttpResponse:
    now, user = timezone.now(), request.user
    context = flow(topic, user, now) | {
        "topic": topic,
        "is_blind": is_blind(topic, user),
        "may_decide": topic.may_be_curated_by(user),
        "progress": Progress(topic, user),
        "alerts": recent_alerts(topic, user),
        "oldest": oldest_to_read(topic, user),
    }
    if not context["is_blind"]:
        period = ArrivalsForm(request.GET)
        counted, chart = savings(topic, now)
        if period.is_valid() and any(period.bounds):
            counted = tally(topic, *period.bounds)
        context |= {"period": period, "tally": counted, "savings": chart, "bands": yield_by_band(topic)}
    return render(request, "curation/dashboard.html", context)
