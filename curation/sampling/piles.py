"""What is to be read and what is not, and moving papers between the two."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from typing import Any

from django.db.models import Count, Q, QuerySet

from classification.models import Membership, Origin, Person, Pile, Topic, Verdict
from classification.models.topics import of_topics
from classification.topics.locking import locked_memberships
from curation.routing.models import Referral
from curation.rules.matching import matched_by_rule, matched_memberships
from curation.sampling.models import Draw
from curation.visibility import UNDECIDED, has_verdict, is_blind, standing_counts
from jobs.chunks import chunks

TO_READ, BELOW, SET_ASIDE, ALL = "to_read", "below", "set_aside", "all"
LISTS = {TO_READ: "To read", BELOW: "Need not be read", SET_ASIDE: "Set aside"}
READ_PILES = [Pile.NEW, Pile.HIGH]
UNREAD_PILES = {BELOW: Pile.LOW, SET_ASIDE: Pile.ASIDE}

SCORES_LOW = Q(pile__in=[Pile.LOW, Pile.ASIDE])
REJECTED_UNREAD = Q(decision=Verdict.IRRELEVANT, origin=Origin.BULK)


def is_called_for(topic: Topic) -> Q:
    """To be read whatever its score: a colleague has sent it, or it matches a rule."""
    return Q(pk__in=Referral.objects.values("membership")) | matched_by_rule(topic)


def is_drawn() -> Q:
    return Q(drawn=True)


def in_list(name: str, topic: Topic, user: Person | None) -> Q:
    """Each paper that the person has yet to decide is in just one of the LISTS."""
    undecided, wanted = has_verdict(topic, user, ""), is_called_for(topic) | is_drawn()
    if name != TO_READ:
        return undecided & Q(pile=UNREAD_PILES[name]) & ~wanted
    to_read = undecided & (~SCORES_LOW | wanted)
    if is_blind(topic, user):
        return to_read
    # Rejecting a draw in bulk does not answer it. Named by id, since they are few and lists' index lacks `origin`.
    dodged = list(topic.current_memberships.filter(REJECTED_UNREAD, is_drawn()).values_list("pk", flat=True))
    return to_read | Q(pk__in=dodged) if dodged else to_read


def called_for_ids(topics: Sequence[Topic]) -> QuerySet[Any]:
    """`is_called_for` in several topics, for a count that starts from these few rather than from every paper."""
    return Referral.objects.values("membership").union(matched_memberships(topics), all=True)


def to_read_in_parts(topics: Sequence[Topic], user: Person | None) -> list[QuerySet[Membership]]:
    """The TO_READ lists of several topics, in parts that do not overlap and are each counted from an index."""
    parts = []
    for blind in (False, True):
        if alike := [topic for topic in topics if is_blind(topic, user) == blind]:
            undecided = Membership.objects.filter(has_verdict(alike[0], user, ""), removed=False, topic__in=alike)
            parts += [undecided.filter(pile__in=READ_PILES), *_read_though_low(alike, user)]
    return parts


def _read_though_low(alike: Sequence[Topic], user: Person | None) -> list[QuerySet[Membership]]:
    """The draws, and the other papers that are called for. The topics are all blind to the person, or none is."""
    held, unread = Membership.objects.filter(removed=False), has_verdict(alike[0], user, "") & SCORES_LOW
    return [
        held.filter(unread if is_blind(alike[0], user) else unread | REJECTED_UNREAD, is_drawn(), topic__in=alike),
        held.filter(unread, ~is_drawn(), of_topics(alike), pk__in=called_for_ids(alike)),
    ]


def list_counts(topic: Topic, user: Person | None) -> Counter[str]:
    """Of each of the LISTS, each verdict, the UNDECIDED and ALL."""
    counts, list_of = Counter[str](), {pile.value: name for name, pile in UNREAD_PILES.items()}
    for (verdict, pile), papers in standing_counts(topic, user).items():
        for name in [ALL, verdict] if verdict else [ALL, UNDECIDED, list_of.get(pile, TO_READ)]:
            counts[name] += papers
    for part in _read_though_low([topic], user):
        for pile, papers, unread in part.values_list("pile").annotate(
            all=Count("pk"), unread=Count("pk", filter=has_verdict(topic, user, ""))
        ):
            counts[TO_READ] += papers
            counts[list_of.get(pile, TO_READ)] -= unread
    return counts


def raise_papers(membership_ids: Iterable[int]) -> None:
    for some in chunks(sorted(membership_ids)):
        with locked_memberships(some) as current:
            Membership.objects.filter(pk__in=current.keys()).update(pile=Pile.HIGH)


def lower_papers(topic: Topic, membership_ids: Iterable[int]) -> None:
    """No paper goes unread without its lot in the audit, which is drawn in the same transaction."""
    pile = Pile.ASIDE if topic.sets_aside_by_itself else Pile.LOW
    for some in chunks(sorted(membership_ids)):
        with locked_memberships(some) as current:
            # A paper that has been merged meanwhile is left to the next sorting, which sees its new score.
            unread = [row for pk, row in current.items() if row.pk == pk and not row.decision]
            Membership.objects.filter(pk__in=[row.pk for row in unread]).exclude(pile=Pile.ASIDE).update(pile=pile)
            draw_lots(topic, unread)


def draw_lots(topic: Topic, locked: Collection[Membership]) -> None:
    """A paper has one lot for ever. A fixed collection has no audit: the rule for stopping answers for it."""
    from curation.sampling.drawing import AUDIT_SHARE, are_drawn

    ids = [] if topic.is_collection else [row.pk for row in locked if row.audit_chance is None]
    Membership.objects.filter(pk__in=ids).update(audit_chance=AUDIT_SHARE)
    drawn = list(compress(ids, are_drawn(topic.pk, ids)))
    Membership.objects.filter(pk__in=drawn).update(drawn=True)
    Draw.objects.bulk_create((Draw(membership_id=pk, chance=AUDIT_SHARE) for pk in drawn), ignore_conflicts=True)


def audit_rejections(topic: Topic, membership_ids: Iterable[int]) -> None:
    """Papers that were rejected in bulk have gone unread too."""
    for some in chunks(sorted(membership_ids)):
        with locked_memberships(some) as current:
            rejected = topic.current_memberships.filter(REJECTED_UNREAD, pk__in=[row.pk for row in current.values()])
            draw_lots(topic, list(rejected))


def chance_of_reading(topic: Topic, membership: Membership) -> float:
    """Below 1 if nothing but its draw would have brought the paper to a reader."""
    unread = (Q(decision="") & SCORES_LOW & ~is_called_for(topic)) | REJECTED_UNREAD
    audited = Membership.objects.filter(unread, is_drawn(), pk=membership.pk)
    return audited.values_list("draw__chance", flat=True).first() or 1


def set_aside(topic: Topic, user: Person | None = None) -> int:
    """Says how many papers that takes out of the person's backlog."""
    count = topic.current_memberships.filter(in_list(BELOW, topic, user)).count()
    low = topic.current_memberships.filter(pile=Pile.LOW)
    waiting = low if topic.blind else low.filter(decision="")  # what one screener has decided still waits for another
    for some in chunks(waiting.order_by("pk").values_list("pk", flat=True)):
        with locked_memberships(some) as current:
            Membership.objects.filter(pk__in=current.keys(), pile=Pile.LOW).update(pile=Pile.ASIDE)
    return count
