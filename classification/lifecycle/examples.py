"""Papers and decisions as the methods take them."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from classification.methods.catalog import DEFAULT_METHOD
from classification.methods.errors import TrainingError
from classification.methods.evidence import Evidence
from classification.models import FIRM, Topic, Verdict
from classification.ranking.papers import evidence_for, evidence_for_any_method
from documents.models import Paper

Decided = tuple[int, str, str]  # a paper's id, its decision and how it came up

FEW_DECISIONS = 1000  # until there are this many, a model owes much to the undecided papers
GROWTH = 1.25  # so it is fitted again each time that the topic has grown this much


@dataclass(frozen=True)
class Examples:
    """Decided papers that have something to learn from."""

    topic: Topic
    decisions: list[Decided]
    papers: list[Evidence]

    @property
    def paper_ids(self) -> list[int]:
        return [paper_id for paper_id, _, _ in self.decisions]

    @property
    def labels(self) -> list[int]:
        return [int(decision == Verdict.RELEVANT) for _, decision, _ in self.decisions]

    @property
    def origins(self) -> list[str]:
        return [origin for _, _, origin in self.decisions]

    @property
    def has_both_kinds(self) -> bool:
        return len(set(self.labels)) == 2

    @cached_property
    def fingerprint(self) -> str:
        """Of all that a model would learn from."""
        checksums = [crc32(paper.derived.get(Evidence.TERMS) or repr(paper).encode()) for paper in self.papers]
        growth = int(math.log(1 + self._papers_leaned_on(), GROWTH))
        learned = self.topic.description, growth, self.decisions, checksums
        return hashlib.sha256(repr(learned).encode()).hexdigest()

    def _papers_leaned_on(self) -> int:
        ready = self.topic.current_memberships.filter(paper__state=Paper.State.READY)
        if not self.has_both_kinds:  # however many the relevant papers, only the others show what sets them apart
            return ready.filter(decision="").count()
        return ready.count() if len(self.papers) < FEW_DECISIONS else 0


def firm_decisions(topic: Topic, verdicts: Sequence[str] = FIRM) -> list[Decided]:
    """Undecided papers and maybes teach nothing, and an unsettled disagreement stands as a maybe."""
    firm = topic.current_memberships.filter(decision__in=verdicts)
    return list(firm.order_by("paper").values_list("paper", "decision", "origin"))


def count_decisions(topic: Topic) -> tuple[int, int]:
    """How many papers are relevant, and how many irrelevant."""
    relevant, irrelevant = (topic.current_memberships.filter(decision=verdict).count() for verdict in FIRM)
    return relevant, irrelevant


def require_both_kinds(topic: Topic) -> None:
    relevant, irrelevant = count_decisions(topic)
    if not relevant or not irrelevant:
        raise TrainingError(
            f"There is nothing to learn from yet: {relevant:,} papers are relevant and {irrelevant:,} irrelevant. "
            "Decide at least one of each, or add a labelled set."
        )


def examples_from(topic: Topic, decisions: Sequence[Decided], method: str = "") -> Examples:
    """With a `method`, they serve only that one, and are quicker to read."""
    paper_ids = [paper_id for paper_id, _, _ in decisions]
    evidence = evidence_for(method, paper_ids) if method else evidence_for_any_method(paper_ids)
    readable = [decided for decided in decisions if decided[0] in evidence]
    return Examples(topic, readable, [evidence[paper_id] for paper_id, _, _ in readable])


def relevant_examples(topic: Topic) -> Examples:
    """What likeness is to."""
    return examples_from(topic, firm_decisions(topic, [Verdict.RELEVANT]), DEFAULT_METHOD)
