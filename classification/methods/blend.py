"""From experts' margins to one calibrated score.

An expert's margin is first turned into evidence: the log of the likelihood ratio, which leaves out how many of the
papers that the expert can read are relevant. Evidence is then weighed for each combination of experts that a paper
may have, and added to the odds of the whole topic. So having a source counts neither for a paper nor against it.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from classification.methods.expert import balanced_weights, rarer_class_size

Progress = Callable[[float, str], None]  # the share done, and what is being done

LIKELY = 0.5  # the score from which a paper is labelled relevant
LEAST_WEIGHT = 0.02  # a few unlucky decisions must not turn a ranking over, or flatten it

# What is expected before any decision, as a value and its deviation. A handful of decisions cannot settle a weight.
USUAL_SLOPE, SLOPE_DEVIATION = 1.5, 1.0  # log-odds for one deviation of the margin
SHARE_DEVIATION = 0.25
INTERCEPT_DEVIATION = 1.5


def no_progress(share: float, step: str) -> None:
    pass


class Weighing:
    """Learns from the held-out `evidence` of decided papers. An expert's `worth` is how much it has learned from."""

    def __init__(self, evidence: np.ndarray, labels: np.ndarray, worth: np.ndarray) -> None:
        self.evidence, self.labels, self.worth = evidence, labels, worth
        # Of the many combinations, few ever occur, so each is fitted when a paper first has it.
        self.fitted = np.full((2 ** len(worth), len(worth) + 1), np.nan)

    def shares(self, present: np.ndarray) -> np.ndarray:
        """From which experts speak for each paper: each one's share, and then an intercept."""
        combinations = present @ (1 << np.arange(len(self.worth)))
        for combination in np.flatnonzero(np.bincount(combinations)):
            if np.isnan(self.fitted[combination, -1]):
                self.fitted[combination] = self._fit([i for i in range(len(self.worth)) if combination >> i & 1])
        return self.fitted[combinations]

    def _fit(self, members: list[int]) -> np.ndarray:
        shares = np.zeros(len(self.worth) + 1)
        # Sources repeat one another, so their shares start below 1, and lower for one learned from fewer papers.
        shares[members] = expected = np.sqrt(self.worth[members] / self.worth[members].sum())
        rows = ~np.isnan(self.evidence[:, members]).any(axis=1)
        if len(members) > 1 and rarer_class_size(self.labels[rows]):
            evidence = self.evidence[rows][:, members]
            shares[[*members, -1]] = _logistic(evidence, self.labels[rows], expected, SHARE_DEVIATION)
        return shares


def prior_log_odds(labels: np.ndarray) -> float:
    return float(np.log((labels.sum() + 0.5) / (len(labels) - labels.sum() + 0.5)))


def calibrate(margins: np.ndarray, labels: np.ndarray, unit: float = 0) -> tuple[float, float]:
    """Platt's scaling: the slope and offset that turn a margin into a log likelihood ratio.

    The `unit` is the deviation of margins over the whole topic. That of these papers stands in for it.
    """
    readable = ~np.isnan(margins)
    margins, labels = margins[readable], labels[readable]
    weights = balanced_weights(labels)
    centre = np.average(margins, weights=weights)
    spread = unit or np.sqrt(np.average((margins - centre) ** 2, weights=weights))
    if spread < 1e-6:  # the papers all look alike to this expert, bar rounding
        spread = 1.0
    standard = (margins[:, None] - centre) / spread
    slope, intercept = _logistic(standard, labels, np.array([USUAL_SLOPE]), SLOPE_DEVIATION)
    return slope / spread, intercept - slope * centre / spread


def _logistic(columns: np.ndarray, labels: np.ndarray, expected: np.ndarray, deviation: float) -> np.ndarray:
    """Positive weights near the `expected` ones, then an intercept that is net of these papers' own odds."""
    design = np.column_stack([columns, np.ones(len(labels))])
    start = np.append(expected, 0.0)
    precision = np.append(np.full(len(expected), deviation), INTERCEPT_DEVIATION) ** -2
    odds = prior_log_odds(labels)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, shift = design @ weights + odds, weights - start
        loss = np.sum(np.logaddexp(0, logits) - labels * logits) + precision @ shift**2 / 2
        return loss, design.T @ (expit(logits) - labels) + precision * shift

    bounds = [(LEAST_WEIGHT, np.inf)] * len(expected) + [(-np.inf, np.inf)]
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
