"""What a curator does to papers. A form names them as they were when it was drawn, so each act follows merges."""

import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from classification.models import Decision, Membership, Origin, Person, Topic
from classification.topics.deciding import decide, undo
from classification.topics.locking import locked_memberships
from curation.intake.models import Merge
from curation.models import Act, Note, Tag
from curation.routing.handling import undo_handling
from curation.sampling.piles import audit_rejections, chance_of_reading
from curation.visibility import is_blind, latest_own_decisions, own_decisions
from jobs.chunks import chunks


def membership_ids_of(topic: Topic, paper_ids: Collection[int]) -> list[int]:
    """Ids for `locked_memberships`. A merge may have handed a whole membership to the paper that it kept."""
    found = dict(topic.memberships.filter(paper__in=paper_ids).values_list("paper", "pk"))
    merges = Merge.objects.filter(absorbed__in=set(paper_ids) - found.keys(), undone_at=None)
    kept = set(merges.values_list("kept", flat=True))
    return [*found.values(), *(membership_ids_of(topic, kept) if kept else ())]


@contextmanager
def locked_membership(topic: Topic, paper_id: int) -> Iterator[Membership]:
    with locked_memberships(membership_ids_of(topic, [paper_id])) as current:
        if not current:
            raise Http404("This paper is no longer in the topic.")
        yield next(iter(current.values()))


def decide_paper(
    topic: Topic,
    paper_id: int,
    user: Person,
    verdict: str,
    settles: bool = False,
    batch: uuid.UUID | None = None,
    reason: str = "",
) -> Act:
    with locked_membership(topic, paper_id) as membership:
        chance = chance_of_reading(topic, membership)
        at_head = membership.holds.filter(user=user.pk, at_head=True).exists()
        # A blind curator's order is a random one.
        origin = Origin.SAMPLED if chance < 1 or (at_head and is_blind(topic, user)) else Origin.RANKED
        summary = f"{'Settled as' if settles else 'Marked'} {verdict}: {membership.paper}"
        act = start_act(topic, user, batch, summary)
        came_up = {membership.pk: {"chance": chance, "at_head": at_head, "reason": reason}}
        decide(topic, {membership.pk: verdict}, user.pk, origin, settles=settles, batch=act.batch, details=came_up)
        membership.holds.filter(user=user.pk).update(until=timezone.now(), skipped=False)
    return act


def decide_in_bulk(
    topic: Topic, membership_ids: Collection[int], user: Person, verdict: str, batch: uuid.UUID | None = None
) -> Act:
    act = start_act(topic, user, batch, f"Marking {len(membership_ids):,} papers {verdict} was cut short")
    decide(topic, dict.fromkeys(membership_ids, verdict), user.pk, Origin.BULK, batch=act.batch)
    audit_rejections(topic, membership_ids)
    count = decided_in(act).count()
    act.summary = f"{count:,} paper{'s' * (count != 1)} marked {verdict}"
    act.save(update_fields=["summary"])
    return act


def start_act(topic: Topic, user: Person, batch: uuid.UUID | None, summary: str) -> Act:
    """The act comes before its work, so that it can be undone even if that is cut short."""
    wanted = {"topic": topic, "user_id": user.pk, "batch": batch or uuid.uuid4()}
    return Act.objects.get_or_create(**wanted, defaults={"summary": summary})[0]


def decided_in(act: Act) -> QuerySet[Membership]:
    return act.topic.current_memberships.filter(pk__in=Decision.objects.filter(batch=act.batch).values("membership"))


def undo_act(topic: Topic, user: Person, batch: uuid.UUID) -> int:
    """People undo only their own decisions. An import's are undone with the import."""
    count = undo(topic, own_decisions(user).filter(batch=batch), user.pk)
    if Act.objects.filter(topic=topic, user=user.pk, batch=batch).update(undone=True):
        count += undo_handling(topic, batch, user.pk)
    return count


def undo_latest(topic: Topic, user: Person, membership_ids: Collection[int]) -> int:
    """One step back on each paper, which leaves the person's earlier decision on it standing."""
    count = 0
    for some in chunks(sorted(membership_ids)):
        with locked_memberships(some) as current:
            latest = latest_own_decisions(user).filter(membership__in=current.values())
            count += undo(topic, Decision.objects.filter(pk__in=list(latest.values_list("pk", flat=True))), user.pk)
    return count


def add_note(membership: Membership, user: Person, text: str, key: uuid.UUID | None = None) -> Note:
    """With a key, a note that is sent twice is kept once."""
    sent = membership.notes.filter(user=user.pk, key=key, text=text).first() if key else None
    return sent or membership.notes.create(user_id=user.pk, text=text, key=key)


def add_tags(membership: Membership, names: Iterable[str]) -> None:
    tags = (Tag(membership=membership, name=Tag.name_for(name)) for name in names)
    Tag.objects.bulk_create(tags, ignore_conflicts=True)


@transaction.atomic
def set_tags(membership: Membership, names: Iterable[str]) -> None:
    membership.tags.all().delete()
    add_tags(membership, names)
