"""Papers with near-identical titles, which are offered for merging."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from classification.models import Topic
from curation.intake.models import Pair
from documents.identity import titles
from documents.locks import changing_identities
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job

# Comparing 60,000 titles takes seconds, so it is not repeated for every pair that a curator settles.
FRESH_FOR = timedelta(minutes=1)


@job(Queue.PDF)
def compare_titles(topic_id: int) -> None:
    papers = Topic.objects.get(pk=topic_id).current_memberships.filter(paper__is_erratum=False)
    for some in chunks(titles.near_identical(dict(papers.values_list("paper_id", "paper__title")))):
        with changing_identities():  # to refer to papers is to lock them, here in no order
            Pair.objects.bulk_create(
                (Pair(first_id=one, second_id=other) for one, other in some), ignore_conflicts=True
            )


def refresh_duplicates(topic: Topic) -> bool:
    """Have the topic's titles compared unless they just were, and say whether that is under way."""
    jobs = compare_titles.jobs(topic.pk)
    if not jobs.unfinished().exists() and not jobs.filter(finished_at__gt=timezone.now() - FRESH_FOR).exists():
        compare_titles.enqueue(topic.pk, priority=Priority.AWAITED)
    return jobs.unfinished().exists()


def likely_duplicates(topic: Topic) -> QuerySet[Pair]:
    both_here = [Exists(topic.current_memberships.filter(paper=OuterRef(side))) for side in ("first", "second")]
    return Pair.objects.filter(*both_here, told_apart=False).select_related("first", "second").order_by("pk")


def tell_apart(one: int, other: int) -> None:
    Pair.objects.update_or_create(first_id=min(one, other), second_id=max(one, other), defaults={"told_apart": True})
