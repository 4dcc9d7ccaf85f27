"""Putting papers in a topic."""

from collections.abc import Iterable

from django.db import transaction

from classification.models import Membership, Prediction, Topic
from classification.models.trained import place_for, seeded_hash
from classification.signals import papers_added
from jobs.chunks import chunks


def add_to_topic(topic: Topic, paper_ids: Iterable[int]) -> dict[int, int]:
    """Add papers, or bring back removed ones; give each paper's membership id."""
    membership_ids: dict[int, int] = {}
    for some in chunks(dict.fromkeys(paper_ids)):
        with transaction.atomic():
            Membership.objects.bulk_create(
                (Membership(topic=topic, paper_id=pk, lottery=seeded_hash(f"lottery {topic.pk}", pk)) for pk in some),
                ignore_conflicts=True,
            )
            memberships = topic.memberships.filter(paper__in=some)
            memberships.filter(removed=True).update(removed=False)
            ids = dict(memberships.values_list("paper_id", "pk"))
            Prediction.objects.bulk_create(
                (Prediction(membership_id=pk, topic=topic, place=place_for(None, pk)) for pk in ids.values()),
                ignore_conflicts=True,
            )
            papers_added.send(Topic, topic=topic, paper_ids=some)
        membership_ids |= ids
    return membership_ids
