"""A topic that follows another takes its papers from it: all of them, or those accepted there.

One job compares the two topics, so undoing, removing and merging in the source need no handling of their own.
"""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.dispatch import receiver

from classification.models import Membership, Topic, Verdict
from classification.ranking.scoring import topic_name
from classification.signals import topic_changed
from classification.topics.membership import add_to_topic
from curation.intake.models import Followed, Removal
from curation.intake.removing import release_unclaimed
from documents.locks import changing_identities
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job


def check_following(topic: Topic | None, source: Topic | None, accepted_only: bool) -> None:
    if source and source.blind and accepted_only:
        raise ValidationError(f"“{source}” is blind, and taking only its accepted papers would show its decisions.")
    passed = set()
    while source and source not in passed:
        if source == topic:
            raise ValidationError("That would make a circle: this topic's own papers would come back to it.")
        passed.add(source)
        source = source.follows


def catch_up(topic: Topic) -> Topic:
    """Call when a topic's settings have changed."""
    if topic.follows_id:
        follow.enqueue(topic.pk, priority=Priority.AWAITED)
    ask_followers(topic)
    return topic


@receiver(topic_changed)
def ask_followers(topic: Topic, **_: Any) -> None:
    for topic_id in topic.followers.values_list("pk", flat=True):
        follow.enqueue(topic_id, priority=Priority.AWAITED)


@job(Queue.RANKING, subject=topic_name)
def follow(topic_id: int) -> None:
    """A paper that the source no longer offers leaves again, unless it has been decided here or came by other ways."""
    topic = Topic.objects.select_related("follows").get(pk=topic_id)
    source = topic.follows
    if source is None or topic.archived or (source.blind and topic.follows_accepted):
        return
    offered = (
        source.current_memberships.filter(decision=Verdict.RELEVANT)
        if topic.follows_accepted
        else source.current_memberships.all()
    )
    taken = Followed.objects.filter(source=source, membership__topic=topic)
    new = offered.exclude(Exists(taken.filter(membership__paper=OuterRef("paper"))))
    stale = taken.exclude(Exists(offered.filter(paper=OuterRef("membership__paper"))))
    # Each chunk is asked for again under the lock, since papers may be merged meanwhile.
    for some in chunks(list(new.order_by("pk").values_list("pk", flat=True))):
        with changing_identities():
            _take(topic, source, new.filter(pk__in=some))
    for some in chunks(list(stale.values_list("pk", flat=True))):
        with changing_identities():
            papers = dict(stale.filter(pk__in=some).values_list("pk", "membership__paper"))
            Followed.objects.filter(pk__in=papers).delete()
            release_unclaimed(topic, list(papers.values()), None)


def _take(topic: Topic, source: Topic, offered: QuerySet[Membership]) -> None:
    """What a curator has taken out of the topic stays out."""
    paper_ids = set(offered.values_list("paper", flat=True))
    last_removal = Removal.objects.filter(membership=OuterRef("pk")).order_by("-pk").values("automatic")[:1]
    removed = topic.memberships.filter(paper__in=paper_ids, removed=True).annotate(automatic=Subquery(last_removal))
    unwanted = set(removed.filter(automatic=False).values_list("paper", flat=True))
    ids = add_to_topic(topic, sorted(paper_ids - unwanted))
    Followed.objects.bulk_create(Followed(membership_id=pk, source=source) for pk in ids.values())
