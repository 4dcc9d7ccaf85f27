"""The default method on a fixed list of papers, for replays that refit it hundreds of times."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from classification.methods.default.experts import Lesson
from classification.methods.default.model import DefaultModel
from classification.methods.default.reading import Reading
from classification.methods.errors import TrainingError
from classification.methods.evidence import Evidence


class Learner:
    """Papers are named by their positions in `papers`, and are read only once."""

    def __init__(self, papers: Sequence[Evidence], description: str = "") -> None:
        self.reading, self.description = Reading(papers), description
        self.model: DefaultModel | None = None
        self.decided = 0

    def afresh(self) -> "Learner":
        """For another run on the same papers: it shares their reading, and has learned nothing."""
        other = copy(self)
        other.model = None
        return other

    def fit(self, positions: np.ndarray, labels: np.ndarray, undecided: np.ndarray | None = None) -> "Learner":
        """Goes on from the last fit, as a topic does. `undecided` are all the other papers, unless given."""
        positions, self.decided = np.asarray(positions, int), len(positions)
        if undecided is None:
            undecided = np.delete(np.arange(len(self.reading.corpus)), positions)
        lesson = Lesson(self.reading, positions, np.asarray(labels, int), np.asarray(undecided, int))
        try:
            self.model = DefaultModel(self.description, self.model).learn(lesson)
        except TrainingError:
            self.model = None
        return self

    @property
    def is_only_an_order(self) -> bool:
        """Until both kinds are decided, scores are no probabilities."""
        return self.model is None or self.model.is_only_an_order

    def score(self, positions: np.ndarray) -> np.ndarray:
        """NaN where there is nothing to go on."""
        if self.model is None:
            return np.full(len(positions), np.nan)
        return self.model.score_positions(self.reading, np.asarray(positions, int))

    def out_of_fold(self) -> np.ndarray:
        """For the papers of the last fit, in its order: scores by classifiers that had not seen them, or NaN."""
        return self.model.out_of_fold_ if self.model else np.full(self.decided, np.nan)
