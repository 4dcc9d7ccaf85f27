import re

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from classification.models import Membership, Topic

MAX_TAG_LENGTH = 50


class Hold(models.Model):
    """A paper handed to a curator for review, which keeps it from the others while it is on their screen."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="holds", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    until = models.DateTimeField(db_index=True)
    at_head = models.BooleanField(default=False, help_text="It was the next in order, in a list without filters")
    skipped = models.BooleanField(default=False, help_text="The curator saw it, and went on without deciding")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["membership", "user"], name="held_once")]
        indexes = [models.Index(fields=["membership"], condition=models.Q(skipped=True), name="skipped_papers")]


class Act(models.Model):
    """One thing that a person decided, of one paper or of many. It is undone as a whole."""

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="acts", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    batch = models.UUIDField(help_text="Of its decisions")
    summary = models.TextField()
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "topic", "user"], name="done_once")]
        indexes = [models.Index(fields=["topic", "user", "id"], name="recent_acts")]


class Note(models.Model):
    membership = models.ForeignKey(Membership, models.PROTECT, related_name="notes")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="None if a sheet brought it"
    )
    text = models.TextField(max_length=10_000)
    key = models.UUIDField(null=True, help_text="Chosen by the sender, to tell a repeat from a new note")
    created_at = models.DateTimeField(default=timezone.now)


class Tag(models.Model):
    membership = models.ForeignKey(Membership, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=MAX_TAG_LENGTH, db_index=True, help_text="In lower case")
    imported = models.BooleanField(default=False, help_text="A sheet brought it, and it goes when that is undone")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["membership", "name"], name="tagged_once")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def name_for(typed: str) -> str:
        name = " ".join(typed.lower().split())
        if len(name) > MAX_TAG_LENGTH:
            raise ValidationError(f"A tag can have {MAX_TAG_LENGTH} characters. Put commas between tags.")
        return name

    @staticmethod
    def names_in(typed: str) -> list[str]:
        return sorted({Tag.name_for(name) for name in re.split("[,;]", typed)} - {""})


class Star(models.Model):
    """A person's mark on the figure or panel that holds a paper's data. See curation.stars.targets."""

    membership = models.ForeignKey(Membership, models.PROTECT, related_name="stars")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    label = models.CharField(max_length=120, help_text="The figure's")
    page = models.IntegerField(null=True)
    position = models.IntegerField(null=True, help_text="The figure's, among those of its file")
    letter = models.CharField(max_length=5, blank=True)
    box = models.JSONField(null=True, help_text="The panel's, in shares of the figure's sides; null for a whole figure")
    figure_word = models.CharField(max_length=11, blank=True, help_text="Of what was starred, at the time")
    caption = models.TextField(blank=True, help_text="Likewise")

    @property
    def name(self) -> str:
        ends_with_its_number = self.label[-1].isdigit() and " page " not in self.label
        return f"{self.label}{'' if ends_with_its_number else ' '}{self.letter}".strip()
