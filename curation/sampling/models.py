from django.db import models
from django.utils import timezone

from classification.models import Membership, Topic


class Draw(models.Model):
    """A paper that was to go unread, and is read all the same to show what such papers hold."""

    membership = models.OneToOneField(Membership, models.PROTECT, primary_key=True)
    chance = models.FloatField(help_text="With which it was drawn")
    reported = models.BooleanField(default=False, help_text="It was relevant, and an alert has said so")
    created_at = models.DateTimeField(default=timezone.now)


class Stop(models.Model):
    """The end of a round of reading from the top, which left the rest of its papers unread."""

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="stops")
    top_score = models.FloatField(help_text="Of those papers")
    is_early = models.BooleanField(default=False, help_text="An admin called it before the rule did")
    created_at = models.DateTimeField(default=timezone.now)


class Alert(models.Model):
    """The audit has found relevant papers, and what came of it."""

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="alerts")
    misses = models.IntegerField()
    cutoff_before = models.FloatField(null=True)
    cutoff_after = models.FloatField(null=True)
    returned = models.IntegerField(help_text="How many papers came back to be read")
    created_at = models.DateTimeField(default=timezone.now)
