"""Papers and decisions as the methods take them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from classification.methods.errors import TrainingError
from classification.methods.evidence import Evidence
from classification.models import FIRM, Topic, Verdict
from classification.ranking.papers import evidence_for, evidence_for_any_method

Decided = tuple[int, str, str]  # a paper's id, its decision and how it came up


@dataclass(frozen=True)
class Examples:
    """Decided papers that have something to learn from."""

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
    def checksums(self) -> list[int]:
        return [crc32(paper.derived.get(Evidence.TERMS) or repr(paper).encode()) for paper in self.papers]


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


def examples_from(decisions: Sequence[Decided], method: str = "") -> Examples:
    """With a `method`, they serve only that one, and are quicker to read."""
    paper_ids = [paper_id for paper_id, _, _ in decisions]
    evidence = evidence_for(method, paper_ids) if method else evidence_for_any_method(paper_ids)
    readable = [decided for decided in decisions if decided[0] in evidence]
    return Examples(readable, [evidence[paper_id] for paper_id, _, _ in readable])
