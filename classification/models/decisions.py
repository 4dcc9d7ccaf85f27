import uuid
from datetime import datetime
from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.utils import timezone


class Verdict(models.TextChoices):
    RELEVANT = "relevant"
    IRRELEVANT = "irrelevant"
    MAYBE = "maybe"


FIRM = [Verdict.RELEVANT, Verdict.IRRELEVANT]


class Origin(models.TextChoices):
    """How a paper came up for decision."""

    RANKED = "ranked"
    SAMPLED = "sampled", "Sampled at random"
    IMPORTED = "imported"
    BULK = "bulk", "Ticked with others in a list"


def refuse(*_: Any, **__: Any) -> NoReturn:
    raise TypeError("Decisions are append-only: record another, or undo this one.")


class AppendOnly(models.QuerySet["Decision"]):
    update = delete = refuse

    def not_undone(self) -> "AppendOnly":
        # Undoings have no verdict. Asked for `undoes=None`, SQLite takes that unique column's many nulls for one row.
        return self.filter(verdict__gt="", undone_by=None)


class Decision(models.Model):
    """One step in a paper's history in a topic: a verdict, or the undoing of an earlier step."""

    membership = models.ForeignKey("Membership", models.PROTECT, related_name="decisions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)
    origin = models.CharField(max_length=10, choices=Origin)
    reason = models.CharField(max_length=150, blank=True, db_default="", help_text="One of the topic's, for rejection")
    settles = models.BooleanField(default=False, help_text="An admin's last word on all earlier decisions")
    contests = models.BooleanField(default=False, help_text="A copy of one that a merge would have overturned")
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")
    batch = models.UUIDField(default=uuid.uuid4, db_index=True, help_text="Shared by decisions made in one act")
    score = models.FloatField(null=True, help_text="The score that it was made against")
    own_score = models.FloatField(null=True, help_text="That score before calibration, if it was a probability")
    cutoff = models.FloatField(null=True, help_text="The cut-off that chose what to read just then, if one did")
    chance = models.FloatField(default=1, db_default=1, help_text="That the paper would be read: below 1 in an audit")
    at_head = models.BooleanField(default=False, db_default=False, help_text="Review served it as the next in order")
    model_name = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    # What a team's sheet says of a label that it brought.
    sheet_curator = models.CharField(max_length=150, blank=True)
    sheet_date = models.DateTimeField(null=True, db_index=True)

    objects = AppendOnly.as_manager()

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            refuse()
        super().save(**options)

    @property
    def decided_at(self) -> datetime:
        return self.sheet_date or self.created_at

    delete = refuse
