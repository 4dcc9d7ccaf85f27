"""Jiang's random forest, kept as flat arrays: 2,000 stored scikit-learn trees take seconds to load."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit
from sklearn.ensemble import RandomForestClassifier

from classification.methods.published.jiang import SelectedTermClassifier, TermIds

TREES, FEATURES = 2000, 90
LEAF = -1  # scikit-learn's child of a leaf
PAPERS_AT_A_TIME = 200  # each is in all the trees at once
LEAST_VOTE = 0.005  # keeps the log-odds of a unanimous forest finite


class Forest(SelectedTermClassifier):
    def __init__(self, trees: int = TREES) -> None:
        self.trees = trees

    def fit(self, papers: Sequence[TermIds], labels: np.ndarray) -> "Forest":
        vectors = self.select(papers, labels)
        forest = RandomForestClassifier(self.trees, max_features=min(FEATURES, vectors.shape[1]), random_state=0)
        trees = [estimator.tree_ for estimator in forest.fit(vectors, labels).estimators_]
        sizes = [tree.node_count for tree in trees]
        self.roots_ = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.column_stack([tree.children_left, tree.children_right]) for tree in trees])
        offsets = np.repeat(self.roots_, sizes)[:, None]
        self.children_ = np.where(children == LEAF, LEAF, children + offsets).astype(np.int32)
        self.asks_ = np.concatenate([tree.feature for tree in trees]).astype(np.int32)
        self.votes_ = np.concatenate([tree.value[:, 0, 1] for tree in trees]).astype(np.float32)
        return self

    def decision_function(self, papers: Sequence[TermIds]) -> np.ndarray:
        starts = range(0, len(papers), PAPERS_AT_A_TIME)
        votes = np.concatenate([self._vote(papers[start : start + PAPERS_AT_A_TIME]) for start in starts])
        return logit(LEAST_VOTE + (1 - 2 * LEAST_VOTE) * votes)

    def _vote(self, papers: Sequence[TermIds]) -> np.ndarray:
        """Walks every paper down every tree: left where it lacks the term that a node asks for, else right."""
        holds = self.vectors(papers).astype(np.int8).toarray()
        nodes = np.tile(self.roots_, len(papers))
        walking = np.arange(len(nodes))
        while len(walking := walking[self.children_[nodes[walking], 0] != LEAF]):
            here = nodes[walking]
            nodes[walking] = self.children_[here, holds[walking // self.trees, self.asks_[here]]]
        return self.votes_[nodes].reshape(len(papers), -1).mean(axis=1, dtype=float)
