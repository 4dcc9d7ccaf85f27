"""The last step from a model's own score to the one that is shown: a straight line in log-odds."""

from typing import Any, NamedTuple

import numpy as np

SUREST = 1e-12  # keeps log-odds finite
# How far a model's own scores are expected to be off, which is all that a handful of decisions has to go on.
SLOPE_DEVIATION, OFFSET_DEVIATION = 0.5, 1.5
LEAST_SLOPE = 0.2  # unlucky decisions must not turn a ranking over, or flatten it
NEWTON_STEPS = 25


def log_odds(scores: Any) -> Any:
    scores = np.clip(scores, SUREST, 1 - SUREST)
    return np.log(scores / (1 - scores))


def probability(logits: Any) -> Any:
    return 1 / (1 + np.exp(-logits))


class Calibration(NamedTuple):
    slope: float = 1.0
    offset: float = 0.0

    def shown(self, own_scores: Any) -> Any:
        return own_scores if self == Calibration() else probability(self.slope * log_odds(own_scores) + self.offset)

    def own(self, scores: Any) -> Any:
        return scores if self == Calibration() else probability((log_odds(scores) - self.offset) / self.slope)


def fit_calibration(own_scores: np.ndarray, relevant: np.ndarray, weights: np.ndarray) -> Calibration:
    """Logistic regression, drawn towards leaving the scores as they are."""
    design = np.column_stack([log_odds(own_scores), np.ones(len(own_scores))])
    unchanged, precision = np.array(Calibration()), np.diag(np.array([SLOPE_DEVIATION, OFFSET_DEVIATION]) ** -2)
    line = unchanged
    for _ in range(NEWTON_STEPS):
        expected = probability(design @ line)
        curvature = (design.T * (weights * expected * (1 - expected))) @ design + precision
        step = np.linalg.solve(curvature, design.T @ (weights * (relevant - expected)) - precision @ (line - unchanged))
        line = line + step / max(1, np.abs(step).max())
    return Calibration(max(float(line[0]), LEAST_SLOPE), float(line[1]))
