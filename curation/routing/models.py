from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.utils import timezone

from classification.models import Membership, Topic
from documents.models import Paper

MAX_VALUE_LENGTH = 150  # as long as a username
HANDLING_FIELDS = ("stage", "assignee", "priority", "accession")  # each is also a kind of Change


class Priority(models.TextChoices):
    """In the order of urgency."""

    HIGH = "high"
    NORMAL = "", "Normal"
    LOW = "low"


class Handling(models.Model):
    """Where a paper stands in curation, kept by routing.handling. A paper without a row has every field empty."""

    membership = models.OneToOneField(Membership, models.PROTECT, primary_key=True, related_name="handling")
    stage = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True, help_text="Empty is the topic's first")
    staged_at = models.DateTimeField(null=True, db_index=True, help_text="Unknown for a sheet's undated history")
    assignee = models.CharField(
        max_length=MAX_VALUE_LENGTH, blank=True, db_index=True, help_text="A username, or a name from a team's sheet"
    )
    priority = models.CharField(max_length=10, choices=Priority, blank=True)
    accession = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True, help_text="The team's own, like MGI:12345")


def refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("Changes are append-only: record another.")


class Changes(models.QuerySet["Change"]):
    update = delete = refuse

    def give_positions(self, offset: int) -> None:
        """The one thing that is written later."""
        models.QuerySet.update(self.filter(position=None), position=models.F("pk") + offset)


class Change(models.Model):
    """Something that happened to a paper in a topic. These make its history of curation, and the change feed."""

    class Kind(models.TextChoices):
        DECISION = "decision"
        UNDO = "undo"
        STAGE = "stage"
        ASSIGNEE = "assignee"
        PRIORITY = "priority"
        ACCESSION = "accession"
        STAR = "star"
        UNSTAR = "unstar"
        MERGE = "merge"
        UNMERGE = "unmerge"
        REMOVAL = "removal"
        RETURN = "return"
        RETRACTION = "retraction"

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="+", db_index=False)
    membership = models.ForeignKey(Membership, models.PROTECT, related_name="changes")
    # As it was then, since merges move memberships. A constraint would lock the paper after its membership.
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="+", db_index=False, db_constraint=False)
    kind = models.CharField(max_length=20)
    value = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    before = models.CharField(max_length=MAX_VALUE_LENGTH, blank=True)
    staged_before = models.DateTimeField(null=True, help_text="When it had entered the stage that it was in before")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False)
    imported = models.BooleanField(default=False)
    batch = models.UUIDField(null=True, db_index=True, help_text="Shared by changes that are taken back together")
    created_at = models.DateTimeField(default=timezone.now)
    position = models.BigIntegerField(null=True, unique=True, help_text="In the feed, given once it is committed")

    objects = Changes.as_manager()

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            refuse()
        super().save(**options)

    delete = refuse


class Referral(models.Model):
    """A paper that someone sent to this topic. It does not say from where, since that topic may be closed."""

    membership = models.ForeignKey(Membership, models.PROTECT, related_name="referrals")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    note = models.TextField(blank=True, max_length=2000)
    created_at = models.DateTimeField(default=timezone.now)
