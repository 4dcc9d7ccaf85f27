"""Which papers fall below the cut-off, and which of those are drawn for the audit. Needs no Django."""

import hashlib
from collections.abc import Iterable

import numpy as np

from classification.methods.calibration import log_odds

AUDIT_SHARE = 0.05  # costs about that share of the reading saved, and meets one missed paper in twenty
# In log-odds. Each refit moves scores and the cut-off a little, and the list to read must not follow every step.
MARGIN = 0.5
ROUNDING = 1e-5  # in log-odds: papers that a model cannot tell from the one at the cut-off differ from it by less


def are_low(scores: np.ndarray, cutoff: float, was_low: np.ndarray, is_new: np.ndarray) -> np.ndarray:
    """A paper keeps its side until it is well across the cut-off. One without a score is never low."""
    leeway = np.where(is_new, 0, np.where(was_low, MARGIN, -MARGIN))
    return (cutoff > 0) & (log_odds(scores) < log_odds(cutoff) + leeway - ROUNDING)


def are_drawn(topic_key: object, paper_keys: Iterable[int]) -> np.ndarray:
    """Each paper has one lot, whatever its score and whenever it arrives, and asking again gives the same."""
    lots = (hashlib.blake2b(f"audit {topic_key} {key}".encode(), digest_size=4).digest() for key in paper_keys)
    return np.array([int.from_bytes(lot) < AUDIT_SHARE * 2**32 for lot in lots], bool)
