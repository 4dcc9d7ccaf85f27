from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils import timezone

from documents.extraction.caption_parts import CaptionParts, split_caption
from documents.extraction.panel_types import TYPE_NAMES
from documents.extraction.panels.backbones import CURRENT, RETRAINING_BACKBONES
from documents.extraction.problems import ANOTHER_PAPER, NOTICES
from documents.storage import LOST, StoredName


class Paper(models.Model):
    class State(models.TextChoices):
        WORKING = "working", "In progress"
        READY = "ready"
        ATTENTION = "attention", "Needs attention"

    UNREADY = (State.WORKING, State.ATTENTION)  # named, since "not ready" would use no index

    # Null rather than empty, so that each can be unique.
    pmid = models.CharField("PMID", max_length=12, unique=True, null=True, blank=True)
    pmcid = models.CharField("PMCID", max_length=16, unique=True, null=True, blank=True)
    doi = models.CharField("DOI", max_length=300, unique=True, null=True, blank=True, help_text="In lower case")
    year = models.SmallIntegerField(null=True, blank=True)
    journal = models.CharField(max_length=500, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.READY, db_index=True)
    problem = models.TextField(blank=True, help_text="Why it needs attention")
    is_retracted = models.BooleanField(default=False)
    is_erratum = models.BooleanField(default=False)
    is_review = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    # A summary of the shown files and figures, kept by documents.summary, so that lists and training need no join.
    file_name = models.CharField(max_length=255, blank=True)
    has_pdf = models.BooleanField(default=False)
    figure_count = models.IntegerField(default=0)
    panel_mask = models.IntegerField(default=0, help_text="All its Figure-words, ORed together")
    figure_words = models.JSONField(default=list)
    panel_counts = models.JSONField(default=dict)
    body = models.ForeignKey("Body", models.SET_NULL, null=True, blank=True, related_name="+", db_index=False)

    # Long text comes last: SQLite reads a row from its start.
    LONG_TEXTS = ("authors", "abstract", "entities", "captions", "mesh", "keywords")
    title = models.TextField(blank=True)
    authors = models.TextField(blank=True, help_text="Separated by semicolons")
    abstract = models.TextField(blank=True)
    entities = models.JSONField(default=list, help_text="PubTator's [mention, type] pairs")
    captions = models.TextField(blank=True, help_text="Of the shown figures, one a line; part of the summary")
    mesh = models.JSONField("MeSH headings", default=list)
    keywords = models.JSONField(default=list)
    publication_types = models.JSONField(default=list)

    class Meta:
        # All that the ranked list filters by, so that filtering reads none of the papers' text.
        indexes = [
            models.Index(
                fields=["id", "year", "has_pdf", "figure_count", "panel_mask", "journal"], name="papers_to_filter"
            )
        ]

    def __str__(self) -> str:
        return (
            self.title or self.file_name or (self.pmid and f"PMID {self.pmid}") or self.doi or self.pmcid or "Untitled"
        )

    @property
    def sections(self) -> list[dict]:
        return self.body.sections if self.body else []

    @property
    def is_scorable(self) -> bool:
        """Scraps of a paper that could not be read would earn it a low score that it does not deserve."""
        if self.state != self.State.READY:
            return bool(self.abstract or self.captions)
        return bool(self.title or self.abstract or self.captions or self.figure_words)


class PaperFile(models.Model):
    class Kind(models.TextChoices):
        PDF = "pdf", "PDF"
        JATS = "jats", "JATS"
        SUPPLEMENT = "supplement"

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting to be read"
        READ = "read", "Finding panels"
        DONE = "done"

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="files")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PDF)
    name = models.CharField(max_length=255, help_text="As it was uploaded")
    content = StoredName(db_index=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    problems = models.JSONField(default=list, help_text="Each with a name and a message")
    supplied = models.JSONField(default=list, help_text="Which of the paper's title and abstract came from it")
    added_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True, blank=True)

    @property
    def has_failed(self) -> bool:
        """A file that was read to its end, though it lacks something, needs attention but has not failed."""
        return any(problem["name"] not in NOTICES for problem in self.problems)

    @property
    def was_lost(self) -> bool:
        return any(problem["message"] == LOST for problem in self.problems)

    @property
    def is_misplaced(self) -> bool:
        return any(problem["name"] == ANOTHER_PAPER for problem in self.problems)


class Body(models.Model):
    """The running text of an article, apart from what lists read. One without sections says that its file has none."""

    file = models.OneToOneField(PaperFile, models.CASCADE, null=True, related_name="body")
    imported_for = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="imported_bodies")
    sections = models.JSONField(help_text="Each has the fields of documents.extraction.results.Section")


class FileImage(models.Model):
    """A figure image that came beside a JATS file."""

    file = models.ForeignKey(PaperFile, models.CASCADE, related_name="images")
    name = models.CharField(max_length=255)
    content = StoredName()


class FigureQuerySet(models.QuerySet["Figure"]):
    def as_shown(self) -> "FigureQuerySet":
        """With their panels: the article's figures in their order, and then those of each supplement."""
        is_supplement = models.Case(models.When(file__kind=PaperFile.Kind.SUPPLEMENT, then=1), default=0)
        return self.filter(shown=True).order_by(is_supplement, "file", "position").prefetch_related("panels")


class Figure(models.Model):
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="figures")
    file = models.ForeignKey(PaperFile, models.PROTECT, null=True, related_name="figures", help_text="None if imported")
    shown = models.BooleanField(default=True, help_text="False while another file of the paper supplies its figures")
    position = models.IntegerField()
    label = models.CharField(max_length=100, blank=True)
    figure_word = models.CharField(max_length=11, blank=True, db_index=True, help_text="Empty without typed panels")
    page = models.IntegerField(null=True)
    box = models.JSONField(null=True)
    turn = models.SmallIntegerField(default=0, db_default=0, help_text="Quarter turns anticlockwise, from its page")
    spans_pages = models.BooleanField(default=False, db_default=False, help_text="Its image joins parts from several")
    image = StoredName(blank=True)
    thumbnail = StoredName(blank=True)
    width = models.IntegerField(default=0)
    height = models.IntegerField(default=0)
    caption = models.TextField(blank=True)
    printed_letters = models.JSONField(null=True, help_text="Single letters that the PDF has as text, with their boxes")

    objects = FigureQuerySet.as_manager()

    class Meta:
        # All that the figure browser filters by, so that it never reads past the captions of figures it does not show.
        indexes = [models.Index(fields=["shown", "id", "figure_word", "paper"], name="figures_to_browse")]

    @cached_property
    def caption_parts(self) -> CaptionParts:
        return split_caption(self.caption)


class EmbeddingPack(models.Model):
    """A copy of some panels' embeddings, for finding look-alikes. See documents.panels.packs."""

    typed_by = models.CharField(max_length=32)
    created_at = models.DateTimeField(default=timezone.now)
    records = models.BinaryField()


class Panel(models.Model):
    figure = models.ForeignKey(Figure, models.CASCADE, related_name="panels")
    box = models.JSONField()
    type = models.CharField(max_length=25, choices=TYPE_NAMES, help_text="The correction, or else the prediction")
    predicted_type = models.CharField(max_length=25, choices=TYPE_NAMES)
    confidence = models.FloatField()
    embedding = models.BinaryField()
    pack = models.ForeignKey(EmbeddingPack, models.PROTECT, null=True, related_name="+")
    typed_by = models.CharField(max_length=32, help_text="The panel model's name")
    corrected_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    corrected_at = models.DateTimeField(null=True)
    letter = models.CharField(max_length=5, null=True, help_text="As the figure prints it; null if none was found")
    caption = models.TextField(null=True, help_text="Its part of the figure's caption; null until that is worked out")

    class Meta:
        ordering = ["id"]  # reading order
        indexes = [
            models.Index(fields=["typed_by", "pack", "id"], name="panels_by_model"),
            models.Index(fields=["id"], condition=models.Q(corrected_at__isnull=False), name="corrected_panels"),
            models.Index(fields=["id"], condition=models.Q(caption__isnull=True), name="unlettered_panels"),
        ]


class PanelModel(models.Model):
    """One retraining of the panel model. While none is current, the model that ships types the panels."""

    name = models.CharField(max_length=32, blank=True, help_text="Follows from the weights; empty until trained")
    weights = StoredName(blank=True)
    is_current = models.BooleanField(default=False)
    backbone = models.CharField(max_length=20, choices=RETRAINING_BACKBONES, default=CURRENT)
    source = models.CharField(max_length=255, blank=True, help_text="The folder or zip; empty for corrections")
    upload = StoredName(blank=True)
    error = models.TextField(blank=True, help_text="Why training failed")
    created_at = models.DateTimeField(default=timezone.now)

    examples = models.IntegerField(default=0)
    evaluation = models.JSONField(null=True, help_text="Panels, accuracy and confusion matrix on held-out articles")
    baseline = models.CharField(max_length=32, blank=True, help_text="The name of the model that was current then")
    baseline_evaluation = models.JSONField(null=True)
    retained = models.FloatField(null=True, help_text="The share of the baseline's remembered panels typed alike")
    trial = models.JSONField(null=True, help_text="The type that it gave to each of a sample of stored panels, by id")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_current"], condition=models.Q(is_current=True), name="one_is_current")
        ]
