"""How a topic stands: intake, backlog, yield, and whether it is safe to stop."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, F, Q
from django.db.models.functions import Floor, Least
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from classification.models import FIRM, Decision, Origin, Topic, Verdict
from classification.topics.access import topic_view
from curation.listing.filters import undecided_above_cutoff
from curation.progress.sample import topic_recall
from curation.visibility import Papers, decision_counts, has_verdict, is_blind, is_history

WEEK = timedelta(weeks=1)
WEEKS_SHOWN = 12
SCORE_BANDS = 10


def weekly(papers: Papers, field: str, starts: list[datetime]) -> list[int]:
    """How many papers have the date in each week. Asking week by week lets the database use the date's index."""
    return [papers.filter(**{f"{field}__gt": start, f"{field}__lte": start + WEEK}).count() for start in starts]


def yield_by_band(topic: Topic) -> list[dict[str, Any]]:
    """By the score that each decision was made against: today's model has learned the answers."""
    made = Decision.objects.filter(
        membership__topic=topic, verdict__in=FIRM, score__isnull=False, undone_by=None, settles=False
    ).exclude(origin=Origin.IMPORTED)
    bands = made.values(band=Least(Floor(F("score") * SCORE_BANDS), SCORE_BANDS - 1.0))
    counted = bands.annotate(decided=Count("pk"), relevant=Count("pk", Q(verdict=Verdict.RELEVANT))).order_by("-band")
    return [
        {
            **row,
            "low": row["band"] / SCORE_BANDS,
            "high": (row["band"] + 1) / SCORE_BANDS,
            "share": row["relevant"] / row["decided"],
        }
        for row in counted
    ]


@topic_view("viewer")
def dashboard(request: HttpRequest, topic: Topic) -> HttpResponse:
    now = timezone.now()
    starts = [now - weeks * WEEK for weeks in range(WEEKS_SHOWN, 0, -1)]
    added = weekly(topic.papers.exclude(is_history(topic, request.user)), "added_at", starts)
    decided = weekly(topic.papers.exclude(origin=Origin.IMPORTED), "decided_at", starts)
    labels = [f"{timezone.localtime(start + WEEK):%d %b}" for start in starts]
    backlog = topic.papers.filter(has_verdict(topic, request.user, ""))
    context = {
        "topic": topic,
        "is_blind": is_blind(topic, request.user),
        "may_decide": topic.may_be_curated_by(request.user),
        "counts": decision_counts(topic, request.user),
        "backlog": backlog.count(),
        "added_this_week": added[-1],
        "decided_this_week": decided[-1],
        "week_start": timezone.localdate(starts[-1]),
        "oldest": backlog.order_by("added_at").values_list("added_at", flat=True).first(),
        "older_than_four_weeks": backlog.filter(added_at__lt=now - 4 * WEEK).count(),
        "flow": {
            "data": [
                {"type": "bar", "name": "Added", "x": labels, "y": added},
                {"type": "bar", "name": "Decided", "x": labels, "y": decided},
            ],
            "layout": {"xaxis": {"type": "category", "title": {"text": "Week ending"}}},
        },
    }
    if not context["is_blind"]:
        context |= {
            "above_cutoff": undecided_above_cutoff(topic),
            "recall": topic_recall(topic),
            "bands": yield_by_band(topic),
        }
    return render(request, "curation/dashboard.html", context)
