from collections.abc import Iterable
from typing import Any, Protocol
from unicodedata import normalize

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.db.models.lookups import In
from django.utils import timezone

from classification.models.decisions import Origin, Verdict
from documents.models import Paper


class Person(Protocol):
    """What deciding on permissions needs of a user, whose model lies in a package above."""

    @property
    def pk(self) -> Any: ...

    def has_perm(self, perm: str) -> bool: ...


def folded(name: str) -> list[str]:
    return normalize("NFKC", name).casefold().split()


class TopicQuerySet(models.QuerySet["Topic"]):
    def open_to(self, user: Person) -> "TopicQuerySet":
        return self.all() if user.has_perm("role.admin") else self.filter(team=user.pk)

    def named(self, name: str) -> "Topic | None":
        """In any letter case and spacing. Compared here, since SQLite knows the case of ASCII letters only."""
        return next((topic for topic in self if folded(topic.name) == folded(name)), None)


class Topic(models.Model):
    """One triage question, with its own papers, decisions, models and queue."""

    name = models.CharField(max_length=200)
    description = models.TextField(
        "what is relevant",
        blank=True,
        max_length=5000,
        help_text="A sentence or two. The ranking starts from it, and leans on it less as decisions grow.",
    )
    team = models.ManyToManyField(
        settings.AUTH_USER_MODEL, blank=True, related_name="topics", help_text="Admins see every topic."
    )
    target_recall = models.FloatField(
        default=0.95,
        validators=[MinValueValidator(0.5), MaxValueValidator(0.999)],
        help_text="The share of relevant papers that should lie above the cut-off.",
    )
    highlight_words = models.TextField(
        blank=True, max_length=5000, help_text="Marked wherever they occur. One word or phrase a line; embry* works."
    )
    stages = models.TextField(
        default="to curate\nin progress\ncurated",
        max_length=5000,
        help_text="What an accepted paper goes through, one a line. It starts at the first and is curated at the last.",
    )
    rejection_reasons = models.TextField(
        "reasons for rejection",
        blank=True,
        max_length=5000,
        help_text="Up to nine, one a line. In Review, the keys 1 to 9 reject a paper for that reason.",
    )
    takes_referrals = models.BooleanField(
        "let other groups send papers here", default=False, help_text="They see this topic's name, and nothing else."
    )
    blind = models.BooleanField("hide scores and other people's decisions from curators", default=False)
    follows = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="followers",
        verbose_name="take papers from",
        help_text="Another topic, whose papers then come here by themselves.",
    )
    follows_accepted = models.BooleanField("take only those accepted there", default=False)
    is_collection = models.BooleanField(
        "this is a fixed collection, not a stream",
        default=False,
        help_text="As in a systematic review: read from the top until it is safe to stop, and never by a cut-off.",
    )
    sets_aside_by_itself = models.BooleanField(
        "set papers aside without asking", default=False, help_text="Otherwise a curator does it when a batch is done."
    )
    archived = models.BooleanField(default=False, help_text="An archived topic can be read but not changed.")
    model = models.ForeignKey("TrainedModel", models.PROTECT, null=True, blank=True, related_name="+")
    pinned = models.BooleanField(default=False, help_text="A pinned model is not refitted as decisions come in.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = TopicQuerySet.as_manager()

    class Meta:
        ordering = [Lower("name")]
        constraints = [
            models.UniqueConstraint(
                Lower("name"), name="one_topic_a_name", violation_error_message="Another topic has this name."
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def current_memberships(self) -> "models.QuerySet[Membership]":
        return self.memberships.filter(removed=False)

    @property
    def cutoff(self) -> float | None:
        return self.model.cutoff if self.model else None

    @property
    def stage_names(self) -> list[str]:
        return self.stages.splitlines()

    @property
    def reads_by_cutoff(self) -> bool:
        """Otherwise papers are read from the top until the rule for stopping is met."""
        return (
            not self.is_collection and self.cutoff is not None and not (self.model and self.model.cutoff_is_provisional)
        )

    def may_be_curated_by(self, user: Person) -> bool:
        return user.has_perm("role.curator") and not self.archived


def of_topics(topics: Iterable[Topic], field: str = "topic") -> models.Q:
    """For a query that should start from a few notes, say. Given an index, SQLite would start from every paper."""
    unindexed = models.ExpressionWrapper(models.F(field) + 0, models.BigIntegerField())
    return models.Q(In(unindexed, [topic.pk for topic in topics]))


class Pile(models.TextChoices):
    """Where its score has put a paper. That is no decision, and teaches nothing."""

    NEW = "new"
    HIGH = "high"
    LOW = "low"
    ASIDE = "aside", "Low, and set aside"


class Membership(models.Model):
    """A paper in a topic."""

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="memberships", db_index=False)
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="memberships")
    added_at = models.DateTimeField(default=timezone.now)
    removed = models.BooleanField(default=False)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False, help_text="Where a merge passed it on to"
    )
    lottery = models.BigIntegerField(help_text="A fixed random number, for an order that tells nothing")

    # Kept by curation.sampling.
    pile = models.CharField(max_length=5, choices=Pile, default=Pile.NEW, db_default=Pile.NEW)
    audit_chance = models.FloatField(null=True, help_text="With which it could be drawn, once it was to go unread")
    drawn = models.BooleanField(default=False, db_default=False, help_text="It has a Draw; this is for the indexes")

    # Where the decisions stand, kept by topics.deciding. A dispute counts as "maybe" until it is settled.
    decision = models.CharField(max_length=10, choices=Verdict, blank=True)
    disputed = models.BooleanField(default=False)
    origin = models.CharField(max_length=10, choices=Origin, blank=True)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "paper"], name="once_in_a_topic")]
        # Each holds all that its counts read. In the papers' order, a join reads the other table from start to end.
        indexes = [
            models.Index(
                fields=["topic", "decision", "paper", "removed", "pile", "drawn", "added_at", "lottery", "id"],
                name="by_decision",
            ),
            models.Index(
                fields=["topic", "decision", "pile", "origin", "audit_chance", "drawn", "removed", "added_at", "id"],
                name="by_pile",
            ),
            models.Index(
                fields=["topic", "decision", "pile", "origin", "drawn", "removed", "added_at", "paper", "lottery"],
                condition=models.Q(drawn=True),
                name="drawn_papers",
            ),
            models.Index(fields=["topic", "added_at", "removed"], name="by_date_added"),
            models.Index(fields=["topic", "decided_at", "removed"], name="by_date_decided"),
        ]
