"""Sending a paper to another group."""

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, QuerySet

from classification.models import Decision, Origin, Person, Topic, Verdict
from classification.topics.locking import locked_memberships
from classification.topics.membership import add_to_topic
from curation.intake.merging.merges import current_id
from curation.routing.models import Referral
from curation.visibility import decisions_seen_by, topics_to_send_to
from documents.locks import changing_identities


def send(paper_id: int, source: Topic, target_id: int, user: Person, note: str) -> Topic:
    """Gives the topic that it went to. The sender learns nothing of what that topic had made of the paper."""
    target = topics_to_send_to(source, user).filter(pk=target_id).first()
    if target is None:
        raise ValidationError("Choose one of the topics that you can send to.")
    with changing_identities():
        ids = list(add_to_topic(target, [current_id(paper_id)]).values())
        with locked_memberships(ids) as current:
            for membership in current.values():
                sent = {"user_id": user.pk, "note": note}
                if not undecided_since(membership.referrals.filter(**sent), decisions_seen_by(target, user)).exists():
                    membership.referrals.create(**sent)
    return target


def unanswered(referrals: QuerySet[Referral]) -> QuerySet[Referral]:
    """A paper that had been rejected already deserves a second look, and one that had been accepted needs none."""
    return undecided_since(referrals, Decision.objects.not_undone()).exclude(membership__decision=Verdict.RELEVANT)


def undecided_since(referrals: QuerySet[Referral], decisions: QuerySet[Decision]) -> QuerySet[Referral]:
    """Those that none of these decisions came after."""
    since = decisions.filter(membership=OuterRef("membership"), created_at__gte=OuterRef("created_at"))
    return referrals.filter(~Exists(since.exclude(origin=Origin.IMPORTED)), membership__removed=False)
