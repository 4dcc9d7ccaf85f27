"""How a topic's decided papers had scored before anyone knew the answer. The cut-off and the calibration come from it.

Reading goes by score, so the papers that were read are no fair sample of those that arrived. But the score that a paper
had when it came up is what sent it to a reader, and an audited paper stands for those that its draw passed over.
"""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from scipy.optimize import isotonic_regression

from classification.methods.blend import LIKELY
from classification.methods.calibration import Calibration, fit_calibration, log_odds, probability, weighted_quantile

NEEDED_OF_EACH_KIND = 19  # with fewer, the next relevant paper scores below them all more than one time in twenty
# Older papers were scored by older models and may be of kinds that have stopped coming.
HALF_LIFE = 300  # relevant papers found since
# In log-odds. Further than this from today's unseen score, a score dates from before the model knew the paper's kind.
OUTDATED = 1.0
# Few relevant papers score low, so just where they fell is mostly luck. The rest of the say is the calibration's.
SAY_OF_LABELS = 0.25
CAUTION = 0.25  # deviations of the measured recall; without it, half of all topics would fall short of their target


@dataclass(frozen=True)
class TrackRecord:
    """An entry for each paper that is relevant or irrelevant. Scores are models' own, or NaN."""

    relevant: np.ndarray
    turn: np.ndarray  # rises in the order of their decisions
    before: np.ndarray  # the score that it was decided at; a label that was imported has none
    unseen: np.ndarray  # the score that today's model would give if it had not learned the paper
    chance: np.ndarray  # that it would be read: below 1 for an audit's draw
    under_cutoff: np.ndarray  # it came up while a backed cut-off chose what to read
    complete: np.ndarray  # it was imported, or all that arrived before it has been read or set aside

    @classmethod
    def of_history(cls, labels: np.ndarray) -> "TrackRecord":
        """For labels that were all imported."""
        turn, unknown, ones = np.arange(len(labels)), np.full(len(labels), np.nan), np.ones(len(labels))
        return cls(labels == 1, turn, unknown, unknown, ones, under_cutoff=ones == 0, complete=ones == 1)

    def __getitem__(self, papers: np.ndarray) -> "TrackRecord":
        return TrackRecord(*(getattr(self, field.name)[papers] for field in fields(self)))

    def with_unseen(self, scores: np.ndarray) -> "TrackRecord":
        return replace(self, unseen=scores)

    @property
    def backing(self) -> tuple[int, int]:
        """How many relevant and irrelevant papers did not merely come from the top of a ranking."""
        kinds = self.relevant[(self.under_cutoff | self.complete) & ~np.isnan(self._settled_scores)]
        return int(kinds.sum()), int((~kinds).sum())

    @cached_property
    def is_backed(self) -> bool:
        return min(self.backing) >= NEEDED_OF_EACH_KIND

    @cached_property
    def calibration(self) -> Calibration:
        scores = self._settled_scores if self.is_backed else np.where(np.isnan(self.before), self.unseen, self.before)
        return fit_calibration(*self._weighted(scores, ~np.isnan(scores)))

    def cutoff(self, target_recall: float) -> float:
        """The own score that new relevant papers reach often enough. One that is likely relevant always does."""
        counted = ~np.isnan(self._settled_scores) & (self.under_cutoff | self.complete | (not self.is_backed))
        scores, relevant, weights = self._weighted(self._settled_scores, counted)
        if relevant.sum() < 2:
            return 0.0
        may_miss = 1 - target_recall - CAUTION * math.sqrt(target_recall * (1 - target_recall) / relevant.sum())
        expected = SAY_OF_LABELS * relevant + (1 - SAY_OF_LABELS) * self.calibration.shown(scores)
        cutoff = weighted_quantile(scores, weights * expected, may_miss) if may_miss > 0 else 0.0
        return min(cutoff, float(self.calibration.own(LIKELY)))

    @cached_property
    def _settled_scores(self) -> np.ndarray:
        """The scores that a topic's first, raw models gave say little about today's."""
        unseen = log_odds(self.unseen)
        before = np.fmin(np.fmax(self.before, probability(unseen - OUTDATED)), probability(unseen + OUTDATED))
        return np.where(self.under_cutoff & ~np.isnan(self.before), before, self.unseen)

    @cached_property
    def _freshness(self) -> np.ndarray:
        found = np.sort(self.turn[self.relevant & self.under_cutoff])
        return 0.5 ** ((len(found) - np.searchsorted(found, self.turn, "right")) / HALF_LIFE)

    def _weighted(self, scores: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Scores, labels and weights. Papers that score alike share the standing of the audit's draws among them."""
        rising = np.flatnonzero(chosen)[np.argsort(scores[chosen], kind="stable")]
        freshness = self._freshness[rising]
        stands_for = isotonic_regression(1 / self.chance[rising], weights=freshness, increasing=False).x
        return scores[rising], self.relevant[rising], freshness * stands_for
