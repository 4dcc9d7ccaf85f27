"""Handing papers to curators: the best-ranked first, a random one now and then, and never one to two people."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from classification.models import Topic
from curation.listing.ranking import ranked_ids
from curation.models import Hold
from curation.progress.recall import SAMPLE_EVERY
from curation.visibility import Papers

HOLD_FOR = timedelta(minutes=15)
CANDIDATES = 100  # more than a team holds at once


def next_paper(topic: Topic, papers: Papers, user_id: int) -> int | None:
    """Hold the best of these papers that no one else holds, and give its membership id."""
    taken = Hold.objects.filter(until__gt=timezone.now()).exclude(user=user_id).values("pk")
    candidates = ranked_ids(topic, papers.exclude(pk__in=taken))[:CANDIDATES]
    return next((pk for pk in candidates if take(pk, user_id)), None)


def is_time_to_sample(topic: Topic, user_id: int) -> bool:
    if topic.cutoff is None:
        return False
    return Hold.objects.filter(user=user_id, membership__topic=topic).count() % SAMPLE_EVERY == SAMPLE_EVERY - 1


def draw(undecided: Papers, user_id: int) -> int | None:
    """Every undecided paper is as likely as any other, whatever its score.

    Nearly all lie below the cut-off; one from above would have been read anyway. Leaving those out would tie the
    sample to a cut-off that moves with each refit.
    """
    for pk in undecided.order_by("lottery").values_list("pk", flat=True)[:CANDIDATES]:
        is_ours = take(pk, user_id)
        Hold.objects.filter(pk=pk).update(sampled=True)  # it is drawn even if someone else is reading it
        if is_ours:
            return pk
    return None


def take(membership_id: int, user_id: int) -> bool:
    """One conditional update decides between curators who ask at the same moment."""
    now = timezone.now()
    Hold.objects.bulk_create([Hold(pk=membership_id, user_id=user_id, until=now + HOLD_FOR)], ignore_conflicts=True)
    free = Hold.objects.filter(Q(user=user_id) | Q(until__lte=now), pk=membership_id)
    return bool(free.update(user=user_id, until=now + HOLD_FOR))
