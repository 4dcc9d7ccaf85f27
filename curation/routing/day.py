"""The home page: what is left to read, what is assigned or sent to the person, and what waits too long."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from classification.models import Membership, Person, Topic, Verdict
from curation.routing.filters import IS_HANDED_ON, UNFINISHED, is_unfinished
from curation.routing.models import Handling, Priority
from curation.routing.sending import unanswered
from curation.sampling.piles import to_read_in_parts
from curation.visibility import open_topics, referrals_seen_by, seen_across, sighted
from documents.models import Paper

TOO_LONG = timedelta(weeks=4)  # four weekly batches have come since
PAPERS_LISTED = 10

SINCE = Coalesce("handling__staged_at", "decided_at", "added_at")


def backlogs(topics: Sequence[Topic], user: Person, long_ago: datetime) -> dict[int, Counter[str]]:
    """By topic. A team that ends at "relevant" is not told that all its papers wait."""
    counts = {topic.pk: Counter[str]() for topic in topics}
    row: Any
    for part in to_read_in_parts(topics, user):
        for row in part.values("topic").annotate(
            to_read=Count("pk"), long_unread=Count("pk", filter=Q(added_at__lt=long_ago))
        ):
            counts[row.pop("topic")].update(row)
    handed_on = Membership.objects.filter(IS_HANDED_ON, topic=OuterRef("pk"), decision=Verdict.RELEVANT, removed=False)
    curating = list(Topic.objects.filter(Exists(handed_on), pk__in=[topic.pk for topic in sighted(topics, user)]))
    waiting = Membership.objects.filter(is_unfinished(curating), topic__in=curating, removed=False).alias(since=SINCE)
    is_stuck = Q(since__lt=long_ago)
    for row in waiting.values("topic").annotate(to_curate=Count("pk"), long_uncurated=Count("pk", filter=is_stuck)):
        counts[row.pop("topic")].update(row)
    return counts


def assigned(username: str, topics: Sequence[Topic], user: Person) -> list[Any]:
    """The person's unfinished papers: the most urgent first, and then those that have waited longest."""
    last = {topic.pk: topic.stage_names[-1] for topic in topics}
    always_last = set(last.values()) - {stage for topic in topics for stage in topic.stage_names[:-1]}
    own = Handling.objects.filter(assignee=username).exclude(stage__in=always_last)  # spares reading years of work
    columns = ("topic", "paper", "verdict", "stage", "priority", "since")
    rows = [
        row
        for papers in seen_across(sighted(topics, user), user)
        for row in papers.filter(pk__in=own.values("pk")).annotate(since=SINCE).values(*columns)
        if row["verdict"] != Verdict.IRRELEVANT and row["stage"] != last[row["topic"]]
    ]
    return sorted(rows, key=lambda row: (Priority.values.index(row["priority"]), row["since"]))


def home(request: HttpRequest) -> HttpResponse:
    user, long_ago = request.user, timezone.now() - TOO_LONG
    topics = sorted(open_topics(user).select_related("model"), key=lambda topic: topic.archived)
    by_id = {topic.pk: topic for topic in topics if not topic.archived}
    mine = assigned(user.get_username(), list(by_id.values()), user)
    worked_on = [topic for topic in by_id.values() if topic.may_be_curated_by(user)]
    referrals = unanswered(referrals_seen_by(worked_on, user)).exclude(user=user.pk).order_by("pk")
    sent: list[Any] = list(
        referrals.values(
            "note",
            by=F("user__username"),
            since=F("created_at"),
            topic=F("membership__topic"),
            paper=F("membership__paper"),
        )
    )
    listed = [*mine[:PAPERS_LISTED], *sent[:PAPERS_LISTED]]
    papers = Paper.objects.defer(*Paper.LONG_TEXTS).in_bulk([row["paper"] for row in listed])
    waiting = backlogs(list(by_id.values()), user, long_ago)
    cards = [
        {
            "topic": topic,
            "assigned": sum(row["topic"] == topic.pk and bool(row["stage"]) for row in mine),
            "sent": len({row["paper"] for row in sent if row["topic"] == topic.pk}),
            **waiting.get(topic.pk, {}),
        }
        for topic in topics
    ]
    for row in listed:
        row.update(paper=papers[row["paper"]], topic=by_id[row["topic"]], is_overdue=row["since"] < long_ago)
    context = {
        "cards": cards,
        "lists": [
            ("Assigned to you", mine[:PAPERS_LISTED], len(mine)),
            ("Sent to you", sent[:PAPERS_LISTED], len(sent)),
        ],
        "has_numbers": bool(sighted(topics, user)),
        "unfinished": UNFINISHED,
        "too_long": TOO_LONG.days // 7,
    }
    return render(request, "routing/home.html", context)
