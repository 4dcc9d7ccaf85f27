import hashlib

from django.db import models
from django.utils import timezone

from classification.models.topics import Membership, Topic

SCORE_STEPS = 2**40
TIE_BITS = 20


class TrainedModel(models.Model):
    topic = models.ForeignKey(Topic, models.PROTECT, related_name="trained_models")
    method = models.CharField(max_length=20)
    cutoff = models.FloatField(null=True, help_text="None for the ranking by likeness to the description")
    cutoff_is_provisional = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.method} #{self.pk}"


class Prediction(models.Model):
    """A paper's current score in a topic. Every membership has one, empty until there is something to score."""

    membership = models.OneToOneField(Membership, models.CASCADE, primary_key=True)
    topic = models.ForeignKey(Topic, models.PROTECT, related_name="+", db_index=False)
    model = models.ForeignKey(TrainedModel, models.PROTECT, null=True, related_name="predictions")
    score = models.FloatField(null=True)
    place = models.BigIntegerField(help_text="The queue's sort key: see place_for")

    class Meta:
        indexes = [models.Index(fields=["topic", "place"])]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(score=None) | models.Q(model__isnull=False), name="a_score_names_its_model"
            )
        ]


def seeded_hash(purpose: str, number: int) -> int:
    return int.from_bytes(hashlib.blake2b(f"{purpose} {number}".encode(), digest_size=7).digest())


def place_for(score: float | None, membership_id: int) -> int:
    """High scores first and unscored papers last. Sets are often sorted by label, so a hash breaks ties."""
    step = SCORE_STEPS + 1 if score is None else round((1 - score) * SCORE_STEPS)
    return step << TIE_BITS | seeded_hash("tie", membership_id) % 2**TIE_BITS
