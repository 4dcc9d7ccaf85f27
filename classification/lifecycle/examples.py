"""Papers and decisions as the methods take them."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from classification.methods.errors import TrainingError
from classification.methods.evidence import Evidence
from classification.models import FIRM, Topic, Verdict
from documents.models import Paper
from jobs.chunks import chunks

# Up to this size a topic's papers stay tokenised between refits, which halves the time that one takes.
REMEMBERED_PAPERS = 5000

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

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for example in zip(self.decisions, self.papers, strict=True):
            digest.update(repr(example).encode())
        return digest.hexdigest()


def firm_decisions(topic: Topic) -> list[Decided]:
    """Undecided papers and maybes teach nothing, and an unsettled disagreement stands as a maybe."""
    firm = topic.papers.filter(decision__in=FIRM)
    return list(firm.order_by("paper").values_list("paper", "decision", "origin"))


def count_decisions(topic: Topic) -> tuple[int, int]:
    """How many papers are relevant, and how many irrelevant."""
    relevant, irrelevant = (topic.papers.filter(decision=verdict).count() for verdict in FIRM)
    return relevant, irrelevant


def require_both_kinds(topic: Topic) -> None:
    relevant, irrelevant = count_decisions(topic)
    if not relevant or not irrelevant:
        raise TrainingError(
            f"There is nothing to learn from yet: {relevant:,} papers are relevant and {irrelevant:,} irrelevant. "
            "Decide at least one of each, or add a labelled set."
        )


def examples_from(decisions: Sequence[Decided]) -> Examples:
    evidence = evidence_by_id(paper_id for paper_id, _, _ in decisions)
    readable = [decided for decided in decisions if decided[0] in evidence]
    return Examples(readable, [evidence[paper_id] for paper_id, _, _ in readable])


def evidence_by_id(paper_ids: Iterable[int]) -> dict[int, Evidence]:
    """Leaves out the papers that cannot be scored."""
    return {
        paper.pk: evidence_of(paper)
        for some in chunks(paper_ids)
        for paper in Paper.objects.filter(pk__in=some).defer("authors").order_by("pk")
        if paper.is_scorable
    }


def evidence_of(paper: Paper) -> Evidence:
    return _remembered(
        title=paper.title,
        abstract=paper.abstract,
        captions=tuple(paper.captions.splitlines()),
        figure_words=tuple(paper.figure_words),
        panel_counts=tuple(sorted(paper.panel_counts.items())),
        entities=tuple(map(tuple, paper.entities)),
        journal=paper.journal,
        year=paper.year,
    )


@lru_cache(REMEMBERED_PAPERS)
def _remembered(panel_counts: tuple[tuple[str, int], ...], **fields: Any) -> Evidence:
    """Keyed by content, so that a changed paper is never mistaken for its old self."""
    return Evidence(panel_counts=dict(panel_counts), **fields)
