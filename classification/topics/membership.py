"""Putting papers in a topic."""

from collections.abc import Iterable

from django.db import transaction

from classification.lifecycle.refitting import refit_if_decided
from classification.models import Membership, Prediction, Topic
from classification.models.trained import seeded_hash, sort_key_for
from classification.ranking.scoring import ask_for_scores
from classification.signals import papers_returned, topic_changed
from classification.topics.locking import lock_rows
from documents.locks import lock_papers
from documents.pipeline import gathering_time
from jobs.chunks import chunks


def add_to_topic(topic: Topic, paper_ids: Iterable[int]) -> dict[int, int]:
    """Add papers, or bring back removed ones; give each paper's membership id."""
    membership_ids: dict[int, int] = {}
    for some in chunks(dict.fromkeys(paper_ids)):
        with transaction.atomic():
            lock_papers(some)  # someone who is changing one cannot see its new membership yet, so we wait for them
            Membership.objects.bulk_create(
                (Membership(topic=topic, paper_id=pk, lottery=seeded_hash(f"lottery {topic.pk}", pk)) for pk in some),
                ignore_conflicts=True,
            )
            memberships = topic.memberships.filter(paper__in=some)
            lock_rows(list(memberships.values_list("pk", flat=True)))
            if returning := list(memberships.filter(removed=True).values_list("pk", flat=True)):
                Membership.objects.filter(pk__in=returning).update(removed=False)
                papers_returned.send(Membership, membership_ids=returning)
            ids = dict(memberships.values_list("paper_id", "pk"))
            Prediction.objects.bulk_create(
                (Prediction(membership_id=pk, topic=topic, sort_key=sort_key_for(None, pk)) for pk in ids.values()),
                ignore_conflicts=True,
            )
            ask_for_scores(topic.pk, gathering_time())
            refit_if_decided(memberships)  # a removed paper comes back with its decisions
            topic_changed.send(Topic, topic=topic)
        membership_ids |= ids
    return membership_ids
