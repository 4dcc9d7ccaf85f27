from django.db import models
from django.utils import timezone

from documents.models import Paper


class Lookup(models.Model):
    """Something that we want to know about a paper from an outside service, and when to ask next."""

    class Want(models.TextChoices):
        RECORD = "record"
        FULL_TEXT = "full_text"
        ENTITIES = "entities"

    class State(models.TextChoices):
        WAITING = "waiting", "Not asked yet"
        FOUND = "found"
        ABSENT = "absent", "Not available"
        FAILED = "failed", "Could not ask"
        RETIRED = "retired", "Its PMID is retired"

    paper = models.ForeignKey(Paper, models.CASCADE, related_name="lookups", db_index=False)
    want = models.CharField(max_length=10, choices=Want)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    awaited = models.BooleanField(default=False, help_text="An import is not finished until this has been asked")
    from_file = models.BooleanField(default=False, help_text="The paper's DOI was only read from a file")
    guess = models.CharField(max_length=16, blank=True, help_text="A PMID or PMCID that a file's name suggests")
    was_found = models.BooleanField(default=False, db_default=False, help_text="Before it came to its present state")
    successor = models.CharField(
        max_length=12, blank=True, db_default="", help_text="The PMID in a retired one's place"
    )
    reason = models.TextField(blank=True)
    misses = models.SmallIntegerField(default=0, help_text="How many times in a row it has ended in this state")
    due_at = models.DateTimeField(null=True, default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["paper", "want"], name="one_lookup_a_want")]
        indexes = [
            models.Index(fields=["want", "due_at"], condition=models.Q(awaited=True), name="awaited_lookups"),
            models.Index(fields=["want", "due_at"], condition=models.Q(awaited=False), name="background_lookups"),
        ]

    @property
    def is_known(self) -> bool:
        return self.was_found or self.state == self.State.FOUND


class Turn(models.Model):
    """When a service may next be asked. It is a row so that every worker on every machine shares it."""

    service = models.CharField(max_length=20, primary_key=True)
    free_at = models.DateTimeField(default=timezone.now)
