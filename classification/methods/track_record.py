"""How a topic's decided papers had scored before anyone knew the answer. The cut-off and the calibration come from it.

Reading goes by score, so the papers that were read are no fair sample of those that arrived. But the score that a paper
had when it came up is what sent it to a reader, and an audited paper stands for those that its draw passed over.
"""

from dataclasses import dataclass

import numpy as np

from classification.methods.calibration import Calibration, fit_calibration
from classification.methods.cutoff import choose_cutoff

NEEDED_OF_EACH_KIND = 19  # with fewer, the next relevant paper scores below them all more than one time in twenty
# Older papers were scored by older models and may be of kinds that have stopped coming.
HALF_LIFE = 300  # relevant papers found since


@dataclass(frozen=True)
class TrackRecord:
    """An entry for each paper that is relevant or irrelevant, the earliest first. Scores are models' own, or NaN."""

    relevant: np.ndarray
    before: np.ndarray  # the score that it was decided at; a label that was imported has none
    unseen: np.ndarray  # the score that today's model would give if it had not learned the paper
    chance: np.ndarray  # that it would be read: below 1 for an audit's draw
    under_cutoff: np.ndarray  # it came up while a backed cut-off chose what to read
    complete: np.ndarray  # it was imported, or all that arrived before it has been read or set aside

    @property
    def backing(self) -> tuple[int, int]:
        """How many relevant and irrelevant papers did not merely come from the top of a ranking."""
        kinds = self.relevant[(self.under_cutoff | self.complete) & ~np.isnan(self._settled_scores)]
        return int(kinds.sum()), int((~kinds).sum())

    @property
    def is_backed(self) -> bool:
        return min(self.backing) >= NEEDED_OF_EACH_KIND

    def cutoff(self, target_recall: float) -> float:
        counted = self.relevant & ((self.under_cutoff | self.complete) if self.is_backed else True)
        return choose_cutoff(self._settled_scores[counted], self._weights[counted], target_recall)

    def calibration(self) -> Calibration:
        scores = self._settled_scores if self.is_backed else np.where(np.isnan(self.before), self.unseen, self.before)
        scored = ~np.isnan(scores)
        return fit_calibration(scores[scored], self.relevant[scored], self._weights[scored])

    @property
    def _settled_scores(self) -> np.ndarray:
        """The scores that a topic's first, raw models gave say little about today's."""
        return np.where(self.under_cutoff & ~np.isnan(self.before), self.before, self.unseen)

    @property
    def _weights(self) -> np.ndarray:
        found = self.relevant & self.under_cutoff
        found_since = found.sum() - np.cumsum(found)
        return 0.5 ** (found_since / HALF_LIFE) / self.chance
