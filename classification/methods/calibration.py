"""The last step from a model's own score to the one that is shown: a line in log-odds, with one bend.

A straight line is fitted by the many relevant papers that score high, and misjudges the few that score low. Those
few are what the cut-off turns on.
"""

from typing import Any, NamedTuple

import numpy as np

SUREST = 1e-12  # keeps log-odds finite
# How far the slope, offset and bend are expected to be off, which is all that a handful of decisions has to go on.
DEVIATIONS = np.array([0.5, 1.5, 1.0])
BELOW_KNEE = 0.3  # of the relevant papers: enough to fit a slope, and near enough to the cut-off
LEAST_SLOPE = 0.2  # unlucky decisions must not turn a ranking over, or flatten it
MOST_STEPS, SETTLED = 25, 1e-3


def log_odds(scores: Any) -> Any:
    scores = np.clip(scores, SUREST, 1 - SUREST)
    return np.log(scores / (1 - scores))


def probability(logits: Any) -> Any:
    return 1 / (1 + np.exp(-logits))


class Calibration(NamedTuple):
    slope: float = 1.0
    offset: float = 0.0
    bend: float = 0.0  # added to the slope below the knee
    knee: float = 0.0

    def shown(self, own_scores: Any) -> Any:
        if self == Calibration():
            return own_scores
        own = log_odds(own_scores)
        return probability(self.slope * own + self.offset + self.bend * np.minimum(own - self.knee, 0))

    def own(self, scores: Any) -> Any:
        if self == Calibration():
            return scores
        over_knee = log_odds(scores) - self.slope * self.knee - self.offset
        return probability(self.knee + over_knee / (self.slope + self.bend * (over_knee < 0)))


def fit_calibration(own_scores: np.ndarray, relevant: np.ndarray, weights: np.ndarray) -> Calibration:
    """Logistic regression, drawn towards leaving the scores as they are."""
    own = log_odds(own_scores)
    knee = weighted_quantile(own, weights * relevant, BELOW_KNEE) if relevant.any() else 0.0
    design = np.column_stack([own, np.ones(len(own)), np.minimum(own - knee, 0)])
    unchanged, precision = np.array(Calibration()[:3]), np.diag(DEVIATIONS**-2)
    line = unchanged
    for _ in range(MOST_STEPS):
        expected = probability(design @ line)
        curvature = (design.T * (weights * expected * (1 - expected))) @ design + precision
        step = np.linalg.solve(curvature, design.T @ (weights * (relevant - expected)) - precision @ (line - unchanged))
        line = line + step / max(1, np.abs(step).max())
        if np.abs(step).max() < SETTLED:
            break
    slope, lower_slope = max(float(line[0]), LEAST_SLOPE), max(float(line[0] + line[2]), LEAST_SLOPE)
    return Calibration(slope, float(line[1]), lower_slope - slope, knee)


def weighted_quantile(values: np.ndarray, weights: np.ndarray, share: float) -> float:
    """The highest of the values that has at most that share of the weight below it."""
    order = np.argsort(values)
    below = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(below, share * below[-1])]])
