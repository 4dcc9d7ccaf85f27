"""What a person may see of a topic, and in what order. Every rule of blind and closed topics is here.

Lists, review, the API and exports all start from `seen_by`. Without a person, as in a command, nothing is hidden.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied
from django.db.models import Case, Count, F, FloatField, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, NullIf

from classification.models import Decision, Membership, Origin, Person, Topic, Verdict
from classification.models.topics import of_topics
from curation.models import Star
from curation.routing.models import HANDLING_FIELDS, Change, Referral
from jobs.id_lists import among

# Memberships, each with the `verdict`, `score` and `position` that the person may see.
Papers = QuerySet[Any]

UNDECIDED = "undecided"
SCORE_FILTERS = ("side", "min_score", "max_score")
TEAM_FILTERS = ("origin", "decided_by", "stage", "assignee", "priority", "sent")


def open_topics(user: Person) -> QuerySet[Topic]:
    return Topic.objects.open_to(user)


def other_topics(topic: Topic, user: Person) -> QuerySet[Topic]:
    """Those to which the person could add a paper too."""
    return open_topics(user).filter(archived=False).exclude(pk=topic.pk)


def check_may_change_everywhere(paper_ids: Collection[int], user: Person | None) -> None:
    """A paper is stored once, so a merge or the removal of a file changes every topic that holds it."""
    if user is None or user.has_perm("role.admin"):
        return
    changeable = open_topics(user).filter(archived=False)
    if Membership.objects.filter(paper__in=paper_ids, removed=False).exclude(topic__in=changeable).exists():
        raise PermissionDenied("This would also change a topic that is archived or not open to you. Ask an admin.")


def is_blind(topic: Topic, user: Person | None) -> bool:
    """Whether scores and all that colleagues have decided are hidden, and anything worked out from them."""
    return topic.blind and user is not None and not user.has_perm("role.admin")


def seen_by(topic: Topic, user: Person | None = None) -> Papers:
    return _as_seen(topic.current_memberships, topic, user)


def seen_by_id(topic: Topic, user: Person | None) -> Papers:
    """For reading the topic's memberships by their ids. Told the topic too, SQLite would read all of it each time."""
    return _as_seen(Membership.objects.filter(removed=False), topic, user)


def _as_seen(papers: Papers, topic: Topic, user: Person | None) -> Papers:
    if user is None or not is_blind(topic, user):
        return papers.alias(verdict=F("decision"), score=F("prediction__score"), position=F("prediction__sort_key"))
    latest = own_decisions(user).filter(membership=OuterRef("pk")).values("verdict")[:1]
    # The model has learned the colleagues' answers, so its order would give them away.
    return papers.alias(
        verdict=Coalesce(Subquery(latest), Value("")), score=Value(None, FloatField()), position=F("lottery")
    )


def has_verdict(topic: Topic, user: Person | None, verdict: str) -> Q:
    """Empty means undecided. In a blind topic this starts from the person's few decisions, not from every paper."""
    if user is None or not is_blind(topic, user):
        return Q(decision=verdict)
    if not verdict:
        return ~Q(pk__in=own_decisions(user).values("membership"))
    return Q(pk__in=latest_own_decisions(user).filter(verdict=verdict).values("membership"))


def is_history(topic: Topic, user: Person | None) -> Q:
    """Whether a paper came with its decision, from an import. That too is a colleague's decision."""
    return Q(pk__in=[]) if is_blind(topic, user) else Q(origin=Origin.IMPORTED)


def not_rejected(topic: Topic, user: Person) -> QuerySet[Membership]:
    """The topic's papers, but for those that are irrelevant as far as the person may know."""
    return topic.current_memberships.exclude(has_verdict(topic, user, Verdict.IRRELEVANT))


def own_decisions(user: Person) -> Any:
    """The latest first. An import's labels are not the opinion of whoever made the import."""
    own = Decision.objects.not_undone().filter(user=user.pk).exclude(origin=Origin.IMPORTED)
    return own.order_by("-created_at", "-pk")


def latest_own_decisions(user: Person) -> Any:
    own = own_decisions(user)
    return own.filter(pk=Subquery(own.filter(membership=OuterRef("membership")).values("pk")[:1]))


def standing_counts(topic: Topic, user: Person | None) -> Counter[tuple[str, str]]:
    """How many papers have each verdict and pile, in one pass over an index."""
    rows = topic.current_memberships.values_list("decision", "pile").annotate(Count("pk"))
    if user is None or not is_blind(topic, user):
        return Counter({(decision, pile): papers for decision, pile, papers in rows})
    counts = Counter[tuple[str, str]]()
    for _, pile, papers in rows:
        counts["", pile] += papers
    own = latest_own_decisions(user).filter(of_topics([topic], "membership__topic"), membership__removed=False)
    for verdict, pile, papers in own.order_by().values_list("verdict", "membership__pile").annotate(Count("pk")):
        counts.update({(verdict, pile): papers, ("", pile): -papers})
    return counts


def is_disputed(topic: Topic, user: Person, membership: Membership) -> bool:
    return membership.disputed and not is_blind(topic, user)


def cutoff_seen_by(topic: Topic, user: Person) -> float | None:
    return None if is_blind(topic, user) else topic.cutoff


def hidden_filters(topic: Topic, user: Person | None) -> tuple[str, ...]:
    """Those that are not offered, since they could tell nothing."""
    return (*SCORE_FILTERS, *TEAM_FILTERS) if is_blind(topic, user) else ()


def only_own(rows: QuerySet[Any], topic: Topic, user: Person | None) -> QuerySet[Any]:
    """Of rows that have a `user` and could tell what that person thinks of a paper, those that may be seen."""
    return rows.filter(user=user.pk) if user is not None and is_blind(topic, user) else rows


def visible_decisions(topic: Topic, membership: Membership, user: Person) -> list[Decision]:
    steps = only_own(membership.decisions.select_related("user", "undoes").order_by("created_at", "pk"), topic, user)
    if not is_blind(topic, user):
        return list(steps)
    # A merge's contest tells of a dispute, and whoever undoes a merge takes back the copies of everyone's decisions.
    return [
        step
        for step in steps.exclude(origin=Origin.IMPORTED)
        if (made := step.undoes or step).user_id == user.pk and not made.contests
    ]


def visible_notes(topic: Topic, membership: Membership, user: Person) -> list[Any]:
    return list(only_own(membership.notes.select_related("user").order_by("pk"), topic, user))


def stars_seen_by(topic: Topic, user: Person | None, membership_ids: Collection[int] | None = None) -> QuerySet[Star]:
    """On some of the topic's papers, or on all. The order of a paper's figures may be learned only from these."""
    whose = Q(membership__topic=topic) if membership_ids is None else Q(membership__in=among(membership_ids))
    return only_own(Star.objects.filter(whose), topic, user)


def imports_seen_by(topic: Topic, user: Person | None) -> QuerySet[Any]:
    """An import's rows, and often its very name, tell how its papers were labelled."""
    return only_own(topic.imports.all(), topic, user)


def with_handling(papers: Papers, topic: Topic, user: Person | None) -> Papers:
    """Adds `stage`, `assignee`, `priority`, `accession` and `in_dispute`. Each would tell what colleagues decided."""
    if is_blind(topic, user):
        return papers.annotate(in_dispute=Value(False), **dict.fromkeys(HANDLING_FIELDS, Value("")))
    stage = Coalesce(NullIf("handling__stage", Value("")), Value(topic.stage_names[0]))
    return papers.annotate(
        in_dispute=F("disputed"),
        stage=Case(When(decision=Verdict.RELEVANT, then=stage), default=Value("")),
        **{field: Coalesce(f"handling__{field}", Value("")) for field in HANDLING_FIELDS if field != "stage"},
    )


def changes_seen_by(user: Person) -> QuerySet[Change]:
    """Of a blind topic, a person's own decisions and stars, and what happens to a paper whatever anyone thinks."""
    topics, kinds = list(open_topics(user)), Change.Kind
    own = Q(user=user.pk, imported=False, kind__in=[kinds.DECISION, kinds.UNDO, kinds.STAR, kinds.UNSTAR])
    neutral = Q(kind__in=[kinds.MERGE, kinds.UNMERGE, kinds.REMOVAL, kinds.RETURN, kinds.RETRACTION])
    return Change.objects.filter(Q(topic__in=sighted(topics, user)) | own | neutral, topic__in=topics)


def sighted(topics: Iterable[Topic], user: Person) -> list[Topic]:
    return [topic for topic in topics if not is_blind(topic, user)]


def refuse_if_blind(topic: Topic, user: Person) -> None:
    if is_blind(topic, user):
        raise PermissionDenied("This topic hides other people's decisions, and so what becomes of its papers.")


def decisions_seen_by(topic: Topic, user: Person | None) -> QuerySet[Any]:
    """Those that are not undone, for narrowing to the topic's papers."""
    return own_decisions(user) if user is not None and is_blind(topic, user) else Decision.objects.not_undone()


def handling_history(topic: Topic, membership_id: int, user: Person) -> list[Change]:
    changes = Change.objects.filter(membership=membership_id, kind__in=HANDLING_FIELDS).select_related("user")
    return [] if is_blind(topic, user) else list(changes.order_by("pk"))


def assignable(topic: Topic) -> list[str]:
    """The usernames of those who could see that a paper is theirs, and work on it."""
    people = get_user_model().objects.filter(Q(topics=topic) | Q(role="admin")).distinct()
    return [one.username for one in people if one.has_perm("role.curator") and not is_blind(topic, one)]


def only_own_across(rows: QuerySet[Any], topics: Sequence[Topic], user: Person) -> QuerySet[Any]:
    """`only_own` for rows about the papers of several topics."""
    may_see = of_topics(sighted(topics, user), "membership__topic") | Q(user=user.pk)
    return rows.filter(may_see, of_topics(topics, "membership__topic"))


def referrals_seen_by(topics: Sequence[Topic], user: Person) -> QuerySet[Referral]:
    """Sending a paper is an opinion of it."""
    return only_own_across(Referral.objects.all(), topics, user)


def seen_across(topics: Iterable[Topic], user: Person) -> list[Papers]:
    """The papers of several topics with their handling, in one query for all the topics that are seen alike."""
    alike = defaultdict(list)
    for topic in topics:
        alike[is_blind(topic, user), topic.stage_names[0]].append(topic)
    seen = (with_handling(seen_by_id(some[0], user), some[0], user).filter(topic__in=some) for some in alike.values())
    return [papers.annotate(verdict=F("verdict"), score=F("score")) for papers in seen]


def topics_seen_from(topic: Topic, user: Person) -> list[Topic]:
    """Whose scores and decisions may show beside a topic's paper. In a blind one they would stand in for its own."""
    return [] if is_blind(topic, user) else sighted(other_topics(topic, user), user)


def topics_to_send_to(source: Topic, user: Person) -> QuerySet[Topic]:
    """A closed topic shows its name only if it has asked for papers."""
    known = Q(pk__in=open_topics(user).values("pk")) | Q(takes_referrals=True)
    return Topic.objects.filter(known, archived=False).exclude(pk=source.pk)
