"""Keeping the rules' matches in line with the papers and with the rules."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.dispatch import receiver

from classification.models import Membership, Topic, Verdict
from curation.rules.models import Rule, RuleMatch
from documents.locks import lock_papers
from documents.models import Paper
from documents.search.matching import matches
from documents.search.tables import PAPERS
from documents.signals import papers_indexed
from jobs.chunks import chunks
from jobs.models import Priority, Queue
from jobs.registry import job

LONGEST_TRANSACTION = timedelta(minutes=1)


def matched_by_rule(topic: Topic) -> Q:
    """The condition on the topic's memberships."""
    return Q(paper__in=RuleMatch.objects.filter(rule__topic=topic).values("paper"))


def matched_memberships(topics: Sequence[Topic]) -> QuerySet[Any]:
    """The ids that meet `matched_by_rule`, found from the matches. It is null for a paper outside the rule's topic."""
    held = Membership.objects.filter(topic=OuterRef("rule__topic"), paper=OuterRef("paper")).values("pk")
    return RuleMatch.objects.filter(rule__topic__in=topics).values(membership=Subquery(held))


def save_rule(rule: Rule) -> None:
    with transaction.atomic():
        rule.save()
        # A paper that is being changed just now sees the old rule, and we see the old paper.
        check_matches.enqueue(rule.pk, delay=LONGEST_TRANSACTION)
    _store(rule, *_differences(rule))


@job(Queue.FETCH)
def check_matches(rule_id: int) -> None:
    for rule in Rule.objects.filter(pk=rule_id):
        for some in chunks(sorted(set.union(*_differences(rule)))):
            with transaction.atomic():
                lock_papers(some)
                match_papers(some)


@job(Queue.FETCH, every=timedelta(days=1))
def check_every_rule() -> None:
    """After an upgrade, the same search may find more."""
    for rule_id in Rule.objects.values_list("pk", flat=True):
        check_matches.enqueue(rule_id, priority=Priority.BULK)


@receiver(papers_indexed)
def match_papers(paper_ids: Collection[int], **_: Any) -> None:
    for rule in Rule.objects.all():
        _store(rule, *_differences(rule, paper_ids))


def _differences(rule: Rule, among: Collection[int] | None = None) -> tuple[set[int], set[int]]:
    """The papers whose match is missing, and those whose match no longer holds."""
    papers, stored = Paper.objects.all(), rule.matches.all()
    if among:
        papers, stored = papers.filter(pk__in=among), stored.filter(paper__in=among)
    found = set(papers.filter(matches(PAPERS, rule.query(), F("pk"), among)).values_list("pk", flat=True))
    known = set(stored.values_list("paper", flat=True))
    return found - known, known - found


def _store(rule: Rule, missing: set[int], outdated: set[int]) -> None:
    for some in chunks(sorted(missing)):
        RuleMatch.objects.bulk_create((RuleMatch(rule=rule, paper_id=pk) for pk in some), ignore_conflicts=True)
    for some in chunks(sorted(outdated)):
        rule.matches.filter(paper__in=some).delete()


@dataclass(frozen=True)
class Tally:
    """Of the topic's papers that a rule matches."""

    papers: int
    accepted: int
    rejected: int
    undecided: int


def tally(rule: Rule) -> Tally:
    """The rule need not be saved."""
    matching = rule.topic.current_memberships.filter(matches(PAPERS, rule.query(), F("paper")))
    counts = dict(matching.order_by().values_list("decision").annotate(Count("pk")))
    return Tally(sum(counts.values()), *(counts.get(key, 0) for key in (Verdict.RELEVANT, Verdict.IRRELEVANT, "")))
