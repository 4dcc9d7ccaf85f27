from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from classification.lifecycle.recipe import Recipe
from classification.methods.catalog import CROSS_VALIDATION, HALF_AND_HALF, PROTOCOLS
from classification.methods.evaluation.sizes import MOST_FOLDS, MOST_ROUNDS
from classification.models.topics import Topic
from classification.models.trained import TrainedModel


class Report(models.Model):
    """One or more recipes, tested on the same folds of a topic's decisions."""

    class State(models.TextChoices):
        WORKING = "working", "In progress"
        READY = "ready"
        FAILED = "failed"

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="reports")
    model = models.OneToOneField(
        TrainedModel, models.CASCADE, null=True, related_name="report", help_text="The model that it was made for"
    )
    protocol = models.CharField(max_length=20, choices=PROTOCOLS, default=CROSS_VALIDATION)
    folds = models.SmallIntegerField(default=5, validators=[MinValueValidator(2), MaxValueValidator(MOST_FOLDS)])
    rounds = models.SmallIntegerField(default=5, validators=[MinValueValidator(1), MaxValueValidator(MOST_ROUNDS)])
    prevalence = models.FloatField(
        null=True,
        validators=[MinValueValidator(0.0001), MaxValueValidator(0.99)],
        help_text="The share of relevant papers among all that the team sees",
    )
    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    methods = models.JSONField(help_text="Each a method and its options; the others are compared with the first")
    results = models.JSONField(default=dict)

    @property
    def recipes(self) -> list[Recipe]:
        return [Recipe(**method) for method in self.methods]

    @property
    def title(self) -> str:
        rounds = f", {self.rounds} round{'s' * (self.rounds > 1)}"
        sizes = {CROSS_VALIDATION: f", {self.folds} folds{rounds}", HALF_AND_HALF: rounds}
        return PROTOCOLS[self.protocol] + sizes.get(self.protocol, "")
