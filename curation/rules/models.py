from django.db import models
from django.utils import timezone

from classification.models import Topic
from documents.models import Paper
from documents.search.fields import HELD_TO, LONGEST_LIST, LONGEST_SEARCH, SEARCH_FIELDS, query_from
from documents.search.query import Query, UnreadableQuery


class Rule(models.Model):
    """A search whose papers are always read, whatever their scores."""

    topic = models.ForeignKey(Topic, models.PROTECT, related_name="rules")
    name = models.CharField(max_length=100, help_text="Review shows it on each paper that the rule matches.")
    q = models.CharField("search", max_length=LONGEST_SEARCH, blank=True)
    part = models.CharField("search in", max_length=20, choices=HELD_TO, blank=True)
    species = models.TextField(max_length=LONGEST_LIST, blank=True)
    genes = models.TextField("any of these genes", max_length=LONGEST_LIST, blank=True)
    kind = models.TextField("kind of paper", max_length=LONGEST_LIST, blank=True)
    not_kind = models.TextField("not of this kind", max_length=LONGEST_LIST, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def search(self) -> dict[str, str]:
        """As the filters of the ranked list."""
        return {field: getattr(self, field) for field in SEARCH_FIELDS if getattr(self, field)}

    def query(self) -> Query:
        if query := query_from(self.search):
            return query
        raise UnreadableQuery("A rule needs a search, or a species, gene or kind of paper.")

    def clean(self) -> None:
        self.query()


class RuleMatch(models.Model):
    """Kept for every stored paper, in the topic or not, so that neither joining a topic nor a merge can miss one."""

    # Unconstrained, so that deleting a rule cannot fail a paper that is being matched just then.
    rule = models.ForeignKey(Rule, models.CASCADE, related_name="matches", db_index=False, db_constraint=False)
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="rule_matches")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rule", "paper"], name="matched_once")]
