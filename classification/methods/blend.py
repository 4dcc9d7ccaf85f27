"""The estimator that every method is: experts whose margins become one calibrated score.

An expert's margin is first turned into evidence: the log of the likelihood ratio, which leaves out how many of the
papers that the expert can read are relevant. Evidence is then weighed for each combination of experts that a paper
may have, and added to the odds of the whole topic. So having a source counts neither for a paper nor against it.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from classification.methods.evidence import Evidence
from classification.methods.expert import Contribution, Expert, balanced_weights

Progress = Callable[[float, str], None]  # the share done, and what is being done

LIKELY = 0.5  # the score from which a paper is labelled relevant
PAPERS_AT_A_TIME = 2000  # bounds the memory that scoring takes
LEAST_WEIGHT = 0.02  # a few unlucky decisions must not turn a ranking over, or flatten it

# What is expected before any decision, as a value and its deviation. A handful of decisions cannot settle a weight.
USUAL_SLOPE, SLOPE_DEVIATION = 1.5, 1.0  # log-odds for one deviation of the margin
SHARE_DEVIATION = 0.25
INTERCEPT_DEVIATION = 1.5


def no_progress(share: float, step: str) -> None:
    pass


class Blend(ClassifierMixin, BaseEstimator):
    def __init__(self, experts: Sequence[Expert]) -> None:
        self.experts = experts

    def fit(
        self,
        papers: Sequence[Evidence],
        labels: Sequence[int] | np.ndarray,
        undecided: Sequence[Evidence] = (),
        progress: Progress = no_progress,
    ) -> "Blend":
        labels = np.asarray(labels, dtype=int)
        self.classes_ = np.array([0, 1])
        self.experts_ = [clone(expert) for expert in self.experts]
        margins = np.empty((len(papers), len(self.experts_)))
        for column, expert in enumerate(self.experts_):
            progress(column / len(self.experts_), f"Learning from {expert.reader.needs()}")
            margins[:, column] = expert.fit_margins(papers, labels, undecided, expert.folds)
        self.prior_ = _log_odds(labels[~np.isnan(margins).all(axis=1)])
        self.slopes_, self.offsets_ = np.transpose([_calibrate(column, labels) for column in margins.T])
        evidence = margins * self.slopes_ + self.offsets_
        self.mixes_ = np.array([self._mix(code, evidence, labels) for code in range(2 ** len(self.experts_))])
        speaks = [[expert.held_out_ and expert.reader.reads(paper) for expert in self.experts_] for paper in papers]
        self.out_of_fold_ = self._scores(np.where(speaks, margins, np.nan))
        return self

    def score_papers(self, papers: Sequence[Evidence]) -> np.ndarray:
        """The probability that each paper is relevant; NaN where no expert can read it."""
        scores = np.empty(len(papers))
        for start in range(0, len(papers), PAPERS_AT_A_TIME):
            batch = papers[start : start + PAPERS_AT_A_TIME]
            margins = np.column_stack([expert.margins(batch) for expert in self.experts_])
            scores[start : start + len(batch)] = self._scores(margins)
        return scores

    def predict_proba(self, papers: Sequence[Evidence]) -> np.ndarray:
        scores = self.score_papers(papers)
        return np.column_stack([1 - scores, scores])

    def predict(self, papers: Sequence[Evidence]) -> np.ndarray:
        """A paper that cannot be scored is labelled relevant, so that somebody reads it."""
        return np.where(self.score_papers(papers) < LIKELY, 0, 1)

    def contributions(self, paper: Evidence) -> list[Contribution]:
        """What each term, Figure-word and panel type adds to the paper's log-odds."""
        present = np.array([expert.reader.reads(paper) for expert in self.experts_])
        factors = self.mixes_[_code(present), :-1] * self.slopes_
        totals: dict[tuple[str, str, str], float] = defaultdict(float)
        for i in np.flatnonzero(present):
            for part in self.experts_[i].contributions(paper):
                totals[part.source, part.kind, part.name] += float(part.weight * factors[i])
        return [Contribution(*part, weight) for part, weight in totals.items()]

    def _scores(self, margins: np.ndarray) -> np.ndarray:
        present = ~np.isnan(margins)
        mixes = self.mixes_[_code(present)]
        evidence = np.nansum((margins * self.slopes_ + self.offsets_) * mixes[:, :-1], axis=1)
        return np.where(present.any(axis=1), expit(self.prior_ + evidence + mixes[:, -1]), np.nan)

    def _mix(self, code: int, evidence: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Each expert's share, then an intercept, for papers that just the experts in `code` can read."""
        members = [i for i in range(len(self.experts_)) if code >> i & 1]
        mix = np.zeros(len(self.experts_) + 1)
        # Sources repeat one another, so their shares start below 1, and lower for one learned from fewer papers.
        sizes = np.array([self.experts_[i].rarer_class_ for i in members])
        mix[members] = np.sqrt(sizes / max(sizes.sum(), 1))
        if len(members) > 1 and all(self.experts_[i].held_out_ for i in members):
            rows = ~np.isnan(evidence[:, members]).any(axis=1)
            mix[[*members, -1]] = _logistic(evidence[rows][:, members], labels[rows], mix[members], SHARE_DEVIATION)
        return mix


def _code(present: np.ndarray) -> np.ndarray:
    """A combination of experts as a number, one bit each."""
    return present @ (1 << np.arange(present.shape[-1]))


def _log_odds(labels: np.ndarray) -> float:
    return float(np.log((labels.sum() + 0.5) / (len(labels) - labels.sum() + 0.5)))


def _calibrate(margins: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Platt's scaling: the slope and offset that turn a margin into a log likelihood ratio."""
    readable = ~np.isnan(margins)
    margins, labels = margins[readable], labels[readable]
    weights = balanced_weights(labels)
    centre = np.average(margins, weights=weights)
    spread = np.sqrt(np.average((margins - centre) ** 2, weights=weights))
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
    odds = _log_odds(labels)

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, shift = design @ weights + odds, weights - start
        loss = np.sum(np.logaddexp(0, logits) - labels * logits) + precision @ shift**2 / 2
        return loss, design.T @ (expit(logits) - labels) + precision * shift

    bounds = [(LEAST_WEIGHT, np.inf)] * len(expected) + [(-np.inf, np.inf)]
    return minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
