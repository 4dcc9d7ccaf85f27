"""A labelled set worked as the site would serve it, by the site's own rules. Needs no Django."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Any

import numpy as np

from classification.methods.blend import Progress, no_progress
from classification.methods.catalog import DEFAULT_TARGET_RECALL
from classification.methods.evaluation.simulation import READ_AT_A_TIME
from classification.methods.learner import Learner
from classification.methods.track_record import TrackRecord
from curation.sampling.drawing import AUDIT_SHARE, are_drawn, are_low
from curation.sampling.recall import RecallEstimate
from curation.sampling.stopping import RANKED_ODDS, outlook

TARGET = DEFAULT_TARGET_RECALL


def may_stop(labels_read: np.ndarray, unread: int) -> bool:
    """For papers that all came from the top of the ranking, and were all firmly decided."""
    relevant = labels_read == 1
    return outlook(relevant, np.zeros_like(relevant), np.full(len(relevant), RANKED_ODDS), unread, TARGET).may_stop


@dataclass(frozen=True)
class Week:
    """How things stood when a batch was done."""

    recall: float
    estimate: RecallEstimate
    relevant_draws: int
    # Of the unread papers when the batch had arrived, and when it was done: their scores' sum, and the relevant ones.
    on_arrival: tuple[float, int]
    when_done: tuple[float, int]


class Stream:
    """One topic. The model is refitted when the list to read is empty, or every few papers while it has no cut-off."""

    def __init__(self, learner: Learner, labels: np.ndarray, history: np.ndarray, seed: int) -> None:
        self.learner, self.relevant, self.seed = learner.afresh(), labels == 1, seed
        self.history, self.decided = len(history), list(history)
        self.arrived, self.read, self.low, self.fell, self.drawn, self.under_cutoff = np.zeros((6, len(labels)), bool)
        self.scores, self.own, self.before, self.on_arrival = np.full((4, len(labels)), np.nan)
        self.chance = np.ones(len(labels))
        self._refit()

    @property
    def unread(self) -> np.ndarray:
        return np.flatnonzero(self.arrived & ~self.read)

    def work(self, batch: np.ndarray) -> Week:
        self.arrived[batch] = True
        self._score(batch)
        self.on_arrival[batch], arrived = self.scores[batch], self._unread_mass()
        if self.is_backed:
            self._sort(new=batch)
        else:
            self._read_until_the_stop(batch)
        self._read(self._to_read())
        self._refit()
        if self.is_backed:
            self._sort(new=batch[:0])
            self._read(self._to_read())
        relevant = self.relevant[self.arrived].sum()
        recall = (self.relevant & self.read).sum() / relevant if relevant else 1.0
        return Week(recall, self._estimate(), int((self.relevant & self.drawn).sum()), arrived, self._unread_mass())

    def least_share(self) -> float:
        """What the scores that the papers had on arrival need for the target, with one cut-off chosen in hindsight."""
        order = np.argsort(-np.nan_to_num(self.on_arrival[self.arrived], nan=np.inf), kind="stable")
        found = np.cumsum([0, *self.relevant[self.arrived][order]])
        return float(np.searchsorted(found, math.ceil(TARGET * found[-1])) / len(order))

    def _refit(self) -> None:
        decided = np.array(self.decided, int)
        self.learner.fit(decided, self.relevant[decided].astype(int), self.unread)
        unseen = np.full(len(decided), np.nan) if self.learner.is_only_an_order else self.learner.out_of_fold()
        columns = (self.relevant, self.before, self.chance, self.under_cutoff)
        relevant, before, chance, under_cutoff = (column[decided] for column in columns)
        record = TrackRecord(
            relevant, np.arange(len(decided)), before, unseen, chance, under_cutoff, np.ones(len(decided), bool)
        )
        self.calibration, self.is_backed = record.calibration, record.is_backed
        self.cutoff = self.calibration.shown(record.cutoff(TARGET))
        self._score(self.unread)

    def _score(self, papers: np.ndarray) -> None:
        if len(papers):
            self.own[papers] = self.learner.score(papers)
            self.scores[papers] = self.calibration.shown(self.own[papers])

    def _sort(self, new: np.ndarray) -> None:
        unread = self.unread
        self._mark_low(unread, are_low(self.scores[unread], self.cutoff, self.low[unread], np.isin(unread, new)))

    def _mark_low(self, papers: np.ndarray, low: np.ndarray) -> None:
        self.low[papers] = low
        fallen = papers[low & ~self.fell[papers]]
        self.fell[fallen], self.drawn[fallen] = True, are_drawn(self.seed, fallen)

    def _to_read(self) -> np.ndarray:
        return np.flatnonzero(self.arrived & ~self.read & (~self.low | self.drawn))

    def _read(self, papers: np.ndarray) -> None:
        self.read[papers], self.under_cutoff[papers] = True, self.is_backed
        self.before[papers] = np.nan if self.learner.is_only_an_order else self.own[papers]
        self.chance[papers[self.low[papers]]] = AUDIT_SHARE
        self.decided += list(papers)

    def _read_until_the_stop(self, batch: np.ndarray) -> None:
        first, unread = len(self.decided), batch
        while len(unread) and not may_stop(self.relevant[self.decided[first:]], len(unread)):
            top, unread = np.split(unread[np.argsort(-self.own[unread], kind="stable")], [READ_AT_A_TIME])
            self._read(top)
            decided = np.array(self.decided)
            self.learner.fit(decided, self.relevant[decided].astype(int), self.unread)
            self._score(unread)
        self._mark_low(unread, ~np.isnan(self.own[unread]))

    def _unread_mass(self) -> tuple[float, int]:
        return float(np.nansum(self.scores[self.unread])), int(self.relevant[self.unread].sum())

    def _estimate(self) -> RecallEstimate:
        found, undrawn = self.relevant & self.read, self.fell & ~self.drawn
        counts = {
            "found": found,
            "fell": self.fell,
            "draws": self.drawn,
            "relevant_draws": self.drawn & found,
            "found_undrawn": undrawn & found,
            "unread": undrawn & ~self.read,
        }
        return RecallEstimate(open_draws=0, **{name: int(papers.sum()) for name, papers in counts.items()})


def random_streams(
    learner: Learner, labels: np.ndarray, batches: int, history: float, seeds: Sequence[int], progress: Progress
) -> Iterator[tuple[Stream, list[Week]]]:
    for run, seed in enumerate(seeds):
        earlier, later = np.split(np.random.default_rng(seed).permutation(len(labels)), [int(history * len(labels))])
        progress(run / len(seeds), f"Run {run + 1} of {len(seeds)}")
        stream = Stream(learner, labels, earlier, seed)
        yield stream, [stream.work(batch) for batch in np.array_split(later, batches)]


def replay_streams(
    learner: Learner,
    labels: np.ndarray,
    batches: int,
    history: float,
    seeds: Sequence[int],
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Each figure is over the papers that arrived, and is the mean of the seeds."""
    runs = [_figures(*run) for run in random_streams(learner, labels, batches, history, seeds, progress)]
    return {name: mean(run[name] for run in runs) for name in runs[0]} | {
        "recall_by_seed": [run["recall"] for run in runs]
    }


def _figures(stream: Stream, weeks: list[Week]) -> dict[str, float]:
    return {
        "recall": float(weeks[-1].recall),
        "share_read": float(stream.read.sum() / stream.arrived.sum()),
        "least_share": stream.least_share(),
        "interval_held": mean(float(week.estimate.lowest <= week.recall <= week.estimate.highest) for week in weeks),
        "lowest_recall": weeks[-1].estimate.lowest,
        "unread_score_sum": mean(week.on_arrival[0] for week in weeks),
        "unread_relevant": mean(float(week.on_arrival[1]) for week in weeks),
        "set_aside_score_sum": mean(week.when_done[0] for week in weeks),
        "set_aside_relevant": mean(float(week.when_done[1]) for week in weeks),
    }
