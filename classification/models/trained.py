import hashlib
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from classification.lifecycle.recipe import Recipe
from classification.methods.evidence import SOURCE_NAMES
from classification.models.topics import Membership, Topic
from documents.storage import StoredName

SCORE_STEPS = 2**40
TIE_BITS = 20


class TrainedModel(models.Model):
    """Whatever has ranked a topic, or could. Nearly every page loads the one in use, so the row is kept small."""

    class State(models.TextChoices):
        TRAINING = "training"
        READY = "ready"
        FAILED = "failed"
        BROKEN = "broken", "No longer loads"

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="trained_models")
    method = models.CharField(max_length=20)
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.READY)
    problem = models.TextField(blank=True, help_text="Why it failed, no longer loads or could not be refitted")
    automatic = models.BooleanField(default=True, help_text="Fitted by the topic itself, and not at an admin's request")
    requested_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    promote_when_ready = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True, help_text="When an admin last put another model in its place")

    content = StoredName(blank=True)
    cutoff = models.FloatField(null=True, help_text="None for the ranking by likeness to the description")
    cutoff_is_provisional = models.BooleanField(default=True)
    calibration = models.JSONField(
        default=list, help_text="The slope and offset that turn its own scores into those shown"
    )
    target_recall = models.FloatField(null=True)
    relevant = models.IntegerField(default=0, help_text="How many relevant papers it learned from")
    irrelevant = models.IntegerField(default=0)
    sampled_relevant = models.IntegerField(default=0, help_text="How many of the relevant ones back the cut-off")
    sampled_relevant_needed = models.IntegerField(default=0, help_text="How many would back the cut-off")
    sources = models.JSONField(default=list)
    unscored_share = models.FloatField(default=0, help_text="Of the undecided papers, about how many it cannot score")
    metrics = models.JSONField(default=dict, help_text="Of its out-of-fold scores")
    versions = models.JSONField(default=dict, help_text="Of the libraries")
    panel_models = models.JSONField(default=list, help_text="Those that typed the panels it learned from")
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of all that it learned from")
    seconds = models.FloatField(default=0, help_text="How long it took to train")

    def __str__(self) -> str:
        return f"{self.method} #{self.pk}"

    @property
    def is_likeness(self) -> bool:
        """It was fitted without decisions of both kinds, so its scores are only an order."""
        return self.cutoff is None and self.state in (self.State.READY, self.State.BROKEN)

    @property
    def scores_all_alike(self) -> bool:
        """As likeness does when no paper has a word of the description."""
        scores = self.predictions.exclude(score=None).values_list("score", flat=True)
        first_two = list(scores[:2])
        return len(first_two) == 2 and not scores.exclude(score=first_two[0]).exists()

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.method, self.options)

    @property
    def title(self) -> str:
        return "Likeness to the description and examples" if self.is_likeness else self.recipe.title

    def shown(self, own_scores: Any) -> Any:
        from classification.methods.calibration import Calibration

        return Calibration(*self.calibration).shown(own_scores)

    def own_score(self, shown: float | None) -> float | None:
        from classification.methods.calibration import Calibration

        return None if shown is None or self.cutoff is None else float(Calibration(*self.calibration).own(shown))

    @property
    def source_names(self) -> list[str]:
        return [SOURCE_NAMES[source] for source in self.sources]


class TrainingPapers(models.Model):
    model = models.OneToOneField(TrainedModel, models.CASCADE, primary_key=True, related_name="training_papers")
    decisions = models.JSONField(help_text="[paper id, decision, origin] for each")


class Prediction(models.Model):
    """A paper's current score in a topic. Every membership has one, empty until there is something to score."""

    membership = models.OneToOneField(Membership, models.CASCADE, primary_key=True)
    topic = models.ForeignKey(Topic, models.PROTECT, related_name="+", db_index=False)
    model = models.ForeignKey(TrainedModel, models.PROTECT, null=True, related_name="predictions")
    score = models.FloatField(null=True)
    sort_key = models.BigIntegerField(help_text="The order of the queue: see sort_key_for")
    unseen_changes = models.IntegerField(default=0, help_text="How often the paper has changed since it was scored")

    class Meta:
        indexes = [models.Index(fields=["topic", "sort_key", "membership", "score"], name="the_ranking")]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(score=None) | models.Q(model__isnull=False), name="a_score_names_its_model"
            )
        ]


def seeded_hash(purpose: str, number: int) -> int:
    return int.from_bytes(hashlib.blake2b(f"{purpose} {number}".encode(), digest_size=7).digest())


def sort_key_for(score: float | None, membership_id: int) -> int:
    """High scores first and unscored papers last. Sets are often sorted by label, so a hash breaks ties."""
    step = SCORE_STEPS + 1 if score is None else round((1 - score) * SCORE_STEPS)
    return step << TIE_BITS | seeded_hash("tie", membership_id) % 2**TIE_BITS
