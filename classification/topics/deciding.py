"""Recording and undoing decisions, and working out where they leave a paper.

Each person's latest decision stands beside everyone else's, so no one overwrites another.
"""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from classification.lifecycle.refitting import ask_for_refit
from classification.models import Decision, Membership, Origin, Prediction, Topic, Verdict
from classification.models.decisions import AppendOnly
from classification.signals import decisions_recorded, topic_changed
from classification.topics.locking import lock_rows, locked_memberships
from jobs.chunks import chunks


class Standing(NamedTuple):
    decision: str = ""
    disputed: bool = False
    origin: str = ""
    decided_at: datetime | None = None


def decide(
    topic: Topic,
    verdicts: Mapping[int, str],
    user_id: int | None,
    origin: str = Origin.RANKED,
    *,
    settles: bool = False,
    batch: uuid.UUID | None = None,
    details: Mapping[int, Mapping[str, object]] | None = None,
) -> uuid.UUID:
    """Record a verdict for each membership id. The batch that is returned undoes them together.

    A save may be sent again when its reply was lost, so what a batch holds already is not recorded twice.
    `details` are further columns of each decision, by membership id.
    """
    batch = batch or uuid.uuid4()
    shared = {"user_id": user_id, "origin": origin, "settles": settles, "batch": batch, "created_at": timezone.now()}
    cutoff = topic.cutoff if topic.reads_by_cutoff else None
    for some in chunks(sorted(verdicts)):
        with locked_memberships(some) as current:
            wanted = {membership.pk: verdicts[pk] for pk, membership in current.items()}
            own_columns = {membership.pk: (details or {}).get(pk, {}) for pk, membership in current.items()}
            earlier = Decision.objects.filter(membership__in=wanted).values_list("membership", "verdict", "batch")
            recorded = set(earlier)  # found by paper, since an import's batch can be long
            written = Decision.objects.bulk_create(
                Decision(
                    membership_id=seen.pk,
                    verdict=wanted[seen.pk],
                    score=None if seen.model and seen.model.is_likeness else seen.score,
                    own_score=seen.model.own_score(seen.score) if seen.model else None,
                    cutoff=cutoff,
                    model_name=str(seen.model or ""),
                    **shared,
                    **own_columns[seen.pk],
                )
                for seen in Prediction.objects.filter(topic=topic, pk__in=wanted).prefetch_related("model")
                if (seen.pk, wanted[seen.pk], batch) not in recorded
            )
            refresh_standing(topic, list(wanted))
            decisions_recorded.send(Decision, decisions=written)
    return batch


def undo(topic: Topic, decisions: AppendOnly, user_id: int | None) -> int:
    """Take decisions back, which restores whatever stood before; say how many there were."""
    standing = decisions.not_undone().filter(membership__topic=topic)
    batch, count = uuid.uuid4(), 0
    # Asked again at the end, for the copies that a merge has made meanwhile.
    while membership_ids := set(standing.values_list("membership", flat=True)):
        for some in chunks(sorted(membership_ids)):
            with transaction.atomic():
                locked, undone = lock_rows(some), list(standing.filter(membership__in=some))
                written = Decision.objects.bulk_create(
                    Decision(
                        membership_id=old.membership_id, user_id=user_id, origin=old.origin, undoes=old, batch=batch
                    )
                    for old in undone
                )
                count += sum(not locked[old.membership_id].merged_into_id for old in undone)  # its copy counts
                refresh_standing(topic, some)
                decisions_recorded.send(Decision, decisions=written)
    return count


def in_force(history: Iterable[Decision]) -> list[Decision]:
    """Of a paper's history, each person's latest decision since the last settlement; failing those, the last import."""
    steps = sorted(history, key=lambda step: (step.created_at, step.pk))
    undone = {step.undoes_id for step in steps}
    standing = [step for step in steps if not step.undoes_id and step.pk not in undone]
    imported: list[Decision] = []
    by_person: dict[int | None, Decision] = {}
    for step in standing:
        if step.contests:
            continue
        if step.origin == Origin.IMPORTED:
            imported = [step]
        else:
            by_person = ({} if step.settles else by_person) | {step.user_id: step}
    decisions = list(by_person.values()) or imported
    contests = [step for step in standing if step.contests and not any(_answers(later, step) for later in standing)]
    return decisions + [step for step in contests if all(step.verdict != other.verdict for other in decisions)]


def _answers(later: Decision, contest: Decision) -> bool:
    """Whether a step came after the merge, and would have replaced the decision that the merge kept standing."""
    is_same_person = later.origin != Origin.IMPORTED and later.user_id == contest.user_id
    replaces = later.settles or is_same_person or contest.origin == Origin.IMPORTED
    return later.pk > contest.pk and not later.contests and replaces


def standing_of(history: Sequence[Decision]) -> Standing:
    decisions = in_force(history)
    if not decisions:
        return Standing()
    firm = {decision.verdict for decision in decisions} - {Verdict.MAYBE}
    disputed = len(firm) > 1
    # How a paper first came up is not changed by a second opinion, unless that is the first time anyone read it.
    undone = {step.undoes_id for step in history}
    steps = [step for step in history if step.verdict and step.pk not in undone]
    first = min(steps, key=lambda step: (step.origin == Origin.BULK, step.decided_at))
    return Standing(firm.pop() if len(firm) == 1 else Verdict.MAYBE, disputed, first.origin, first.decided_at)


def histories_of(membership_ids: Sequence[int]) -> dict[int, list[Decision]]:
    histories: dict[int, list[Decision]] = {pk: [] for pk in membership_ids}
    for step in Decision.objects.filter(membership__in=membership_ids):
        histories[step.membership_id].append(step)
    return histories


def refresh_standing(topic: Topic, membership_ids: Sequence[int]) -> None:
    alike = defaultdict(list)
    for pk, history in histories_of(membership_ids).items():
        alike[standing_of(history)].append(pk)
    for standing, ids in alike.items():
        Membership.objects.filter(pk__in=ids).update(**standing._asdict())
    ask_for_refit(topic.pk)
    topic_changed.send(Topic, topic=topic)
