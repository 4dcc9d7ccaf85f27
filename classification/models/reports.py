from django.db import models
from django.utils import timezone

from classification.methods.catalog import CROSS_VALIDATION, PROTOCOLS
from classification.models.topics import Topic
from classification.models.trained import TrainedModel
from classification.recipe import Recipe


class Report(models.Model):
    """One or more recipes, tested on the same folds of a topic's decisions."""

    class State(models.TextChoices):
        WORKING = "working", "In progress"
        READY = "ready"
        FAILED = "failed"

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="reports")
    model = models.OneToOneField(
        TrainedModel, models.SET_NULL, null=True, related_name="report", help_text="The model that it was made for"
    )
    protocol = models.CharField(max_length=20, choices=PROTOCOLS, default=CROSS_VALIDATION)
    folds = models.SmallIntegerField(default=5)
    rounds = models.SmallIntegerField(default=5)
    prevalence = models.FloatField(null=True, help_text="The share of relevant papers among all that the team sees")
    state = models.CharField(max_length=10, choices=State, default=State.WORKING)
    problem = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    methods = models.JSONField(help_text="Each a method and its options; the others are compared with the first")
    results = models.JSONField(default=dict)

    @property
    def recipes(self) -> list[Recipe]:
        return [Recipe(**method) for method in self.methods]
