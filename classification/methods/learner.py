"""The default method on a fixed list of papers, for replays that refit it hundreds of times."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np

from classification.methods.blend import Blend
from classification.methods.default.experts import default_experts
from classification.methods.evidence import Evidence
from classification.methods.expert import Reader, rarer_class_size, spread_sample
from classification.methods.likeness import likeness


class Learner:
    """Papers are named by their positions in `papers`, and are read only once."""

    def __init__(self, papers: Sequence[Evidence], description: str = "") -> None:
        self.papers, self.description = papers, description
        self.shelf: dict[str, Reader] = {}
        self.model: Blend | None = None

    def afresh(self) -> "Learner":
        """For another run on the same papers: it shares their reading, and has learned nothing."""
        other = copy(self)
        other.model = None
        return other

    def fit(self, positions: np.ndarray, labels: np.ndarray, undecided: np.ndarray | None = None) -> "Learner":
        """`undecided` are the topic's other papers so far: all the rest, unless given."""
        decided, self.model = [self.papers[i] for i in positions], None
        if rarer_class_size(labels) and (experts := default_experts(decided, labels)):
            for expert in experts:
                name = repr(expert.reader)
                if name not in self.shelf:
                    self.shelf[name] = _ReadOnce(expert.reader, self.papers)
                expert.reader = self.shelf[name]
            self.model = Blend(experts).fit(decided, labels)
        return self

    @property
    def is_only_an_order(self) -> bool:
        """Until both kinds are decided, scores are no probabilities."""
        return self.model is None

    def score(self, positions: np.ndarray) -> np.ndarray:
        """NaN where there is nothing to go on."""
        papers = [self.papers[i] for i in positions]
        return self.model.score_papers(papers) if self.model else np.array(likeness(self.description, papers))

    def out_of_fold(self) -> np.ndarray:
        """For the papers of the last fit, in its order: scores by classifiers that had not seen them, or NaN."""
        assert self.model
        return self.model.out_of_fold_


class _ReadOnce(Reader):
    """A paper's row depends on the topic's papers and not on its decisions, so one reading serves every refit."""

    def __init__(self, reader: Reader, papers: Sequence[Evidence]) -> None:
        self.sources = reader.sources
        usable = [paper for paper in papers if reader.learns_from(paper)]
        self.rows = reader.fit(spread_sample(usable)).transform(usable)
        self.places = {id(paper): place for place, paper in enumerate(usable)}
        self.readable = {id(paper) for paper in usable if reader.reads(paper)}

    def __sklearn_clone__(self) -> "_ReadOnce":
        return self

    def reads(self, paper: Evidence) -> bool:
        return id(paper) in self.readable

    def learns_from(self, paper: Evidence) -> bool:
        return id(paper) in self.places

    def transform(self, papers: Sequence[Evidence]) -> Any:
        return self.rows[[self.places[id(paper)] for paper in papers]]
