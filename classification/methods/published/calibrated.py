"""The estimator that every published method is: one expert, whose margins become calibrated scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from classification.methods.blend import LIKELY, Progress, calibrate, no_progress, prior_log_odds
from classification.methods.evidence import Evidence
from classification.methods.expert import Contribution, Expert, summed

PAPERS_AT_A_TIME = 2000  # bounds the memory that scoring takes


class Calibrated(ClassifierMixin, BaseEstimator):
    is_only_an_order = False

    def __init__(self, expert: Expert) -> None:
        self.expert = expert

    def fit(
        self,
        papers: Sequence[Evidence],
        labels: Sequence[int] | np.ndarray,
        undecided: Sequence[Evidence] = (),
        progress: Progress = no_progress,
    ) -> "Calibrated":
        labels = np.asarray(labels, dtype=int)
        self.classes_, self.expert_ = np.array([0, 1]), clone(self.expert)
        progress(0, f"Learning from {self.expert.reader.needs()}")
        margins = self.expert_.fit_margins(papers, labels, undecided, self.expert.folds)
        self.slope_, offset = calibrate(margins, labels)
        self.offset_ = offset + prior_log_odds(labels[~np.isnan(margins)])
        self.out_of_fold_ = self._scores(margins) if self.expert_.held_out_ else np.full(len(papers), np.nan)
        return self

    @property
    def sources(self) -> set[str]:
        return set(self.expert_.reader.sources)

    def score_papers(self, papers: Sequence[Evidence], source: str = "") -> np.ndarray:
        """The probability that each paper is relevant, by all sources or one; NaN where it cannot be read."""
        scores = np.empty(len(papers))
        for start in range(0, len(papers), PAPERS_AT_A_TIME):
            some = [paper.only(source) if source else paper for paper in papers[start : start + PAPERS_AT_A_TIME]]
            scores[start : start + len(some)] = self._scores(self.expert_.margins(some))
        return scores

    def predict_proba(self, papers: Sequence[Evidence]) -> np.ndarray:
        scores = self.score_papers(papers)
        return np.column_stack([1 - scores, scores])

    def predict(self, papers: Sequence[Evidence]) -> np.ndarray:
        """A paper that cannot be scored is labelled relevant, so that somebody reads it."""
        return np.where(self.score_papers(papers) < LIKELY, 0, 1)

    def contributions(self, paper: Evidence) -> list[Contribution]:
        """What each term, Figure-word and panel type adds to the paper's log-odds."""
        return summed([(self.expert_.contributions(paper), self.slope_)] if self.expert_.reader.reads(paper) else [])

    def _scores(self, margins: np.ndarray) -> np.ndarray:
        return expit(self.slope_ * margins + self.offset_)


class Blend(Calibrated):
    """As version 0.2.0 stored it: a blend of just one expert."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        (self.expert,), (self.expert_,), (self.slope_,) = state["experts"], state["experts_"], state["slopes_"]
        self.offset_, self.out_of_fold_ = state["offsets_"][0] + state["prior_"], state["out_of_fold_"]
