"""Replays screening with the default method: read the top of the queue, retrain, and go on."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from classification.methods.blend import Progress, no_progress
from classification.methods.evidence import Evidence
from classification.methods.learner import Learner
from classification.methods.training import checked_labels

RECALL = 0.95
READ_AT_A_TIME = 10
SEEDS = (0, 1, 2)

# From the positions of the papers read, their labels and the positions of the rest, to scores for the rest.
Ranker = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
# From the labels read so far, in order, and the number of papers left.
StoppingRule = Callable[[np.ndarray, int], bool]


def simulate(
    papers: Sequence[Evidence],
    labels: Sequence[int] | np.ndarray,
    progress: Progress = no_progress,
    seeds: Sequence[int] = SEEDS,
    may_stop: StoppingRule | None = None,
) -> dict[str, Any]:
    learner = Learner(papers)
    return replay(lambda: partial(_rank, learner.afresh()), checked_labels(papers, labels), progress, seeds, may_stop)


def replay(
    new_ranker: Callable[[], Ranker],
    labels: np.ndarray,
    progress: Progress = no_progress,
    seeds: Sequence[int] = SEEDS,
    may_stop: StoppingRule | None = None,
) -> dict[str, Any]:
    """`wss95` is the share of reading saved, against reading in random order, when recall reaches 95%."""
    needed = math.ceil(RECALL * labels.sum())
    papers_read, stops = [], []
    for run, seed in enumerate(seeds):
        progress(run / len(seeds), f"Run {run + 1} of {len(seeds)}")
        read, stop = np.empty(0, int), None
        for paper in _reading_order(new_ranker(), labels, seed):
            read = np.append(read, labels[paper])
            if may_stop and stop is None and may_stop(read, len(labels) - len(read)):
                stop = len(read) / len(labels), float(read.sum() / labels.sum())
            if read.sum() >= needed and (stop or not may_stop):
                break
        papers_read.append(int(np.searchsorted(np.cumsum(read), needed)) + 1)
        stops += [stop] if stop else []
    saved = [RECALL - read / len(labels) for read in papers_read]
    result = {"wss95": float(np.mean(saved)), "wss95_by_seed": saved, "papers_read": papers_read}
    if may_stop:
        result |= {"share_read_at_stop": [share for share, _ in stops], "recall_at_stop": [found for _, found in stops]}
    return result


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


def _rank(learner: Learner, read: np.ndarray, labels: np.ndarray, unread: np.ndarray) -> np.ndarray:
    return learner.fit(read, labels).score(unread)
