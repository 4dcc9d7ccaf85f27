"""The score above which a topic's target share of relevant papers lies."""

import math

import numpy as np
from scipy.special import expit, logit, stdtrit

from classification.methods.catalog import RANKED, SAMPLED

RANKED_WEIGHT = 0.25  # such a paper was read because it scored high, so it says little about those that score low
CAUTION = 0.3  # deviations of the measured recall; without it, half of all models would fall short of their target


def relevant_needed(target_recall: float) -> int:
    """With this many relevant papers, the next one scores above their lowest as often as the target asks."""
    return math.ceil(round(target_recall / max(1 - target_recall, 0.001), 6))


def decision_weights(origins: np.ndarray, undecided: int) -> np.ndarray:
    """A paper sampled at random also stands for its share of those that nobody has read."""
    sampled = origins == SAMPLED
    return np.select([sampled, origins == RANKED], [1 + undecided / max(sampled.sum(), 1), RANKED_WEIGHT], 1.0)


def choose_cutoff(scores: np.ndarray, weights: np.ndarray, target_recall: float) -> float:
    """From the out-of-fold scores of relevant papers: a cut-off that the next relevant paper reaches often enough."""
    scored = ~np.isnan(scores)
    scores, weights = scores[scored], weights[scored]
    if len(scores) < 2 or target_recall == 1:
        return 0.0
    if len(scores) < relevant_needed(target_recall):
        return float(min(scores.min(), _prediction_bound(scores, target_recall)))
    order = np.argsort(scores)
    # The next paper takes a place among these too, as in conformal prediction.
    share_missed = np.cumsum(weights[order]) / (weights.sum() + weights.mean())
    deviation = math.sqrt(target_recall * (1 - target_recall) * np.sum(weights**2)) / weights.sum()
    allowed = int(np.sum(share_missed <= 1 - target_recall - CAUTION * deviation))
    return float(scores[order[max(allowed - 1, 0)]])


def _prediction_bound(scores: np.ndarray, target_recall: float) -> float:
    """Too few papers to count off the tail, so it is extrapolated, taking their log-odds as normal."""
    log_odds, count = logit(scores.clip(1e-9, 1 - 1e-9)), len(scores)
    reach = stdtrit(count - 1, target_recall) * math.sqrt(1 + 1 / count)
    return expit(log_odds.mean() - reach * log_odds.std(ddof=1))
