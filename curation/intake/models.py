import uuid
from collections import Counter
from datetime import date, datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Case, Count, Exists, OuterRef, Value, When
from django.utils import timezone

from classification.models import Membership, Person, Topic, Verdict
from curation import visibility
from documents.models import Paper, PaperFile
from documents.storage import StoredName


def user_field() -> models.ForeignKey:
    """Empty for what a command or a job did."""
    return models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")


def a_month_ago() -> date:
    return timezone.localdate() - timedelta(days=30)


class SavedQuery(models.Model):
    topic = models.ForeignKey(Topic, models.PROTECT, related_name="saved_queries")
    also_to = models.ManyToManyField(Topic, blank=True, related_name="+", verbose_name="also add its papers to")
    term = models.TextField("PubMed query", max_length=10_000)
    since = models.DateField(
        "papers entered since",
        default=a_month_ago,
        validators=[MinValueValidator(date(1900, 1, 1)), MaxValueValidator(timezone.localdate)],
    )
    every_days = models.PositiveSmallIntegerField(
        "days between runs", default=1, validators=[MinValueValidator(1), MaxValueValidator(365)]
    )
    active = models.BooleanField(default=True)
    due_at = models.DateTimeField(default=timezone.now)

    searched_until = models.DateField(null=True, help_text="Moves only when a run succeeds")
    ran_at = models.DateTimeField(null=True)
    hits = models.IntegerField(default=0)
    translation = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    error = models.TextField(blank=True)


class Import(models.Model):
    """One act of adding papers to a topic. An input that goes to several topics makes one in each."""

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="imports")
    user = user_field()
    name = models.CharField(max_length=255)
    label = models.CharField(max_length=10, choices=Verdict, blank=True, help_text="For papers without their own")
    batch = models.UUIDField(default=uuid.uuid4, help_text="The batch of the decisions that it made")
    came_with = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="others", help_text="That of the topic where it was made"
    )
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    undone_by = user_field()

    @property
    def is_blind(self) -> bool:
        """Whether its report must keep other people's decisions from whoever made it."""
        return visibility.is_blind(self.topic, self.user)

    def others_open_to(self, user: Person) -> models.QuerySet["Import"]:
        """Those of the same input into other topics, which the person may change with this one."""
        return self.others.filter(topic__in=visibility.other_topics(self.topic, user), undone_at=None).order_by("pk")

    def may_be_undone_by(self, user: Person) -> bool:
        return self.user_id == user.pk or user.has_perm("role.admin")


class QueryRun(models.Model):
    """One search that succeeded."""

    query = models.ForeignKey(SavedQuery, models.CASCADE, related_name="runs")
    ran_at = models.DateTimeField(default=timezone.now)
    hits = models.IntegerField()
    new_hits = models.IntegerField(help_text="Those that the query's own topic had never held")
    in_import = models.ForeignKey(Import, models.PROTECT, null=True, related_name="+", help_text="Of the new hits")


class Source(models.Model):
    """A file or pasted text that lists papers, or a zip until it is unpacked."""

    class State(models.TextChoices):
        WAITING = "waiting"
        UNPACKING = "unpacking"
        PREVIEW = "preview", "Waiting for its columns to be confirmed"
        DONE = "done"
        FAILED = "failed"

    UNREAD = (State.WAITING, State.UNPACKING)

    in_import = models.ForeignKey(Import, models.PROTECT, related_name="sources")
    name = models.CharField(max_length=255)
    content = StoredName()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    label_column = models.TextField(blank=True)
    choices = models.JSONField(default=dict, help_text="What else the user said, by sheet: see labelling.Choices")
    remarks = models.JSONField(default=list, help_text="How its labels and dates were read, and what was left out")
    wants_preview = models.BooleanField(default=False)
    preview = models.JSONField(null=True)
    records_done = models.IntegerField(default=0, help_text="Where to go on after an interruption")


class Status(models.TextChoices):
    ADDED = "added"
    ALREADY_HERE = "already_here", "Already here"
    ATTENTION = "attention", "Needs attention"
    WORKING = "working", "In progress"


class RowQuerySet(models.QuerySet["Row"]):
    def with_status(self) -> models.QuerySet[Any]:
        """Worked out when asked, so that a report follows its papers through fetching, reading and retries."""

        def paper_is(state: str) -> Exists:  # a join would read every paper of the pages that are skipped
            return Exists(Paper.objects.filter(pk=OuterRef("paper"), state=state))

        return self.annotate(
            status=Case(
                When(~models.Q(problem="") | paper_is(Paper.State.ATTENTION), then=Value(Status.ATTENTION)),
                When(paper_is(Paper.State.WORKING), then=Value(Status.WORKING)),
                When(is_new=True, then=Value(Status.ADDED)),
                default=Value(Status.ALREADY_HERE),
            )
        )

    def having_status(self, status: str) -> models.QuerySet[Any]:
        faulty, unready = (rows.values("pk") for rows in self._unsettled())
        is_unsettled = models.Q(pk__in=faulty.union(unready, all=True))
        if status in (Status.ATTENTION, Status.WORKING):
            return self.with_status().filter(is_unsettled, status=status)
        return self.with_status().filter(~is_unsettled, is_new=status == Status.ADDED)

    def counts(self) -> dict[str, int]:
        by_newness = Counter(dict(self.values_list("is_new").annotate(Count("pk"))))
        unsettled: Counter[str] = Counter()
        for rows in self._unsettled():
            for status, is_new, count in rows.with_status().values_list("status", "is_new").annotate(Count("pk")):
                unsettled[status] += count
                by_newness[is_new] -= count
        found = {Status.ADDED: by_newness[True], Status.ALREADY_HERE: by_newness[False], **unsettled}
        return {status: found.get(status, 0) for status in Status.values}

    def _unsettled(self) -> tuple["RowQuerySet", "RowQuerySet"]:
        """Those that need attention or are in progress. They are few, and finding them spares a join of all rows."""
        unready = Paper.objects.filter(state__in=Paper.UNREADY)
        return self.filter(problem__gt=""), self.filter(paper__in=unready, problem="")


class Row(models.Model):
    """One thing that an import was given, and what became of it: a PDF, a record, or a file that could not be read."""

    in_import = models.ForeignKey(Import, models.PROTECT, related_name="rows")
    source = models.ForeignKey(Source, models.PROTECT, null=True, related_name="rows", db_index=False)
    place = models.CharField(max_length=320, help_text="The file, and where in it")
    paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="import_rows", db_index=False)
    file = models.ForeignKey(PaperFile, models.PROTECT, null=True, related_name="+", db_index=False)
    key = models.TextField(blank=True, db_default="", help_text="How its record named the paper, for undoing a merge")
    file_is_new = models.BooleanField(default=False)
    is_new = models.BooleanField(default=False, help_text="To the topic")
    decision = models.CharField(max_length=10, choices=Verdict, blank=True)
    problem = models.TextField(blank=True)
    note = models.TextField(blank=True)
    history = models.JSONField(null=True, help_text="What a team's sheet says that it did with the paper")
    created_at = models.DateTimeField(default=timezone.now)

    objects = RowQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["in_import", "is_new"], name="rows_by_newness"),
            models.Index(fields=["paper", "in_import"], name="rows_by_paper"),
            models.Index(fields=["in_import"], condition=models.Q(problem__gt=""), name="rows_with_a_problem"),
        ]

    def told(self, name: str) -> Any:
        """One part of its history, or an empty text."""
        return (self.history or {}).get(name, "")

    @property
    def sheet_date(self) -> datetime | None:
        return datetime.fromisoformat(day) if (day := self.told("decided_at")) else None

    @property
    def reason(self) -> str:
        return self.problem or (self.paper.problem if self.paper else "")


class Merge(models.Model):
    kept = models.ForeignKey(Paper, models.PROTECT, related_name="merges")
    absorbed = models.ForeignKey(Paper, models.PROTECT, related_name="absorptions")
    user = user_field()
    copied_decisions = models.JSONField(default=list, help_text="The ids of the copies that it made")
    changes = models.JSONField(
        default=list, encoder=DjangoJSONEncoder, help_text="Each write with the value before it, for undoing"
    )
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)
    undone_by = user_field()


class Pair(models.Model):
    """Two papers that look like one. The first has the lower id."""

    first = models.ForeignKey(Paper, models.PROTECT, related_name="+")
    second = models.ForeignKey(Paper, models.PROTECT, related_name="+")
    told_apart = models.BooleanField(default=False, help_text="Someone has said that they are not the same")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="paired_once")]


class Removal(models.Model):
    """The history of a paper's being taken out of a topic, or brought back."""

    membership = models.ForeignKey(Membership, models.PROTECT, related_name="removals")
    removed = models.BooleanField()
    automatic = models.BooleanField(default=False, help_text="What had brought the paper was undone")
    user = user_field()
    created_at = models.DateTimeField(default=timezone.now)


class Followed(models.Model):
    """A paper that its topic took from a topic that it follows, or once followed."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="followed", db_index=False)
    source = models.ForeignKey(Topic, models.PROTECT, related_name="+", db_index=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["membership", "source"], name="followed_once")]
