"""Replays screening with the default method: read the top of the queue, retrain, and go on."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from classification.methods.blend import Blend, Progress, no_progress
from classification.methods.default.experts import default_experts
from classification.methods.evidence import Evidence
from classification.methods.expert import Reader, spread_sample
from classification.methods.training import checked_labels

RECALL = 0.95
READ_AT_A_TIME = 10
SEEDS = (0, 1, 2)

# From the positions of the papers read, their labels and the positions of the rest, to scores for the rest.
Ranker = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


def simulate(
    papers: Sequence[Evidence], labels: Sequence[int] | np.ndarray, progress: Progress = no_progress
) -> dict[str, Any]:
    return replay(partial(_rank, papers, {}), checked_labels(papers, labels), progress)


def replay(rank: Ranker, labels: np.ndarray, progress: Progress = no_progress) -> dict[str, Any]:
    """`wss95` is the share of reading saved, against reading in random order, when recall reaches 95%."""
    needed = math.ceil(RECALL * labels.sum())
    papers_read = []
    for run, seed in enumerate(SEEDS):
        found = read = 0
        for paper in _reading_order(rank, labels, seed):
            found, read = found + labels[paper], read + 1
            progress((run + found / needed) / len(SEEDS), f"Run {run + 1} of {len(SEEDS)}")
            if found == needed:
                break
        papers_read.append(read)
    saved = [RECALL - read / len(labels) for read in papers_read]
    return {"wss95": float(np.mean(saved)), "wss95_by_seed": saved, "papers_read": papers_read}


def _reading_order(rank: Ranker, labels: np.ndarray, seed: int) -> Iterator[int]:
    random = np.random.default_rng(seed)
    read = np.array([random.choice(np.flatnonzero(labels == label)) for label in (1, 0)])
    yield from read
    unread = random.permutation(np.setdiff1d(np.arange(len(labels)), read))  # so that position breaks no ties
    while len(unread):
        scores = rank(read, labels[read], unread)
        top = np.argsort(-scores, kind="stable")[:READ_AT_A_TIME]
        yield from unread[top]
        read, unread = np.append(read, unread[top]), np.delete(unread, top)


def _rank(
    papers: Sequence[Evidence], shelf: dict[str, Reader], read: np.ndarray, labels: np.ndarray, unread: np.ndarray
) -> np.ndarray:
    decided, queue = [papers[i] for i in read], [papers[i] for i in unread]
    experts = [expert for expert in default_experts(decided, labels) if any(map(expert.reader.reads, queue))]
    if not experts:
        return np.zeros(len(unread))
    for expert in experts:
        name = repr(expert.reader)
        if name not in shelf:
            shelf[name] = _ReadOnce(expert.reader, papers)
        expert.reader = shelf[name]
    if len(experts) == 1:  # calibration would not change the order
        return experts[0].fit(decided, labels).margins(queue)
    return Blend(experts).fit(decided, labels).score_papers(queue)


class _ReadOnce(Reader):
    """A paper's row depends on the topic's papers and not on its decisions, so one reading serves every refit."""

    def __init__(self, reader: Reader, papers: Sequence[Evidence]) -> None:
        self.sources = reader.sources
        usable = [paper for paper in papers if reader.learns_from(paper)]
        self.rows = reader.fit(spread_sample(usable)).transform(usable)
        self.places = {id(paper): place for place, paper in enumerate(usable)}
        self.readable = {id(paper) for paper in usable if reader.reads(paper)}

    def __sklearn_clone__(self) -> "_ReadOnce":
        return self

    def reads(self, paper: Evidence) -> bool:
        return id(paper) in self.readable

    def learns_from(self, paper: Evidence) -> bool:
        return id(paper) in self.places

    def transform(self, papers: Sequence[Evidence]) -> Any:
        return self.rows[[self.places[id(paper)] for paper in papers]]
