"""Rows of a paper's panel-type counts and Figure-words."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from classification.methods.evidence import FIGURES, Evidence
from classification.methods.expert import Contribution, Reader
from documents.extraction.panel_types import types_in

MOST_PANEL_TYPES = 100  # ours are 12; a set may bring another classifier's
TYPE_COLUMNS = 3
SHARE_WEIGHT = 3.0  # puts a type's share of the panels on the scale of its log count


class FigureReader(Reader):
    """For each panel type its log count, share of the panels and presence; for each Figure-word, its presence."""

    sources = (FIGURES,)

    def fit(self, papers: Sequence[Evidence]) -> "FigureReader":
        types = Counter(name for paper in papers for name in _panel_counts(paper))
        self.types_ = np.array(sorted(name for name, _ in types.most_common(MOST_PANEL_TYPES)), str)
        self.words_ = np.array(sorted({word for paper in papers for word in paper.figure_words}), str)
        self.centre_ = np.zeros(TYPE_COLUMNS * len(self.types_) + len(self.words_), np.float32)
        self.centre_ = self.transform([paper for paper in papers if self.reads(paper)]).mean(axis=0)
        self.centre_[TYPE_COLUMNS * len(self.types_) :] = 0  # an absent Figure-word has no part in a score
        return self

    def transform(self, papers: Sequence[Evidence]) -> np.ndarray:
        types = self.types_.tolist()
        counts = np.array([[held.get(name, 0) for name in types] for held in map(_panel_counts, papers)], np.float32)
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        columns = {word: column for column, word in enumerate(self.words_.tolist())}
        held = np.zeros((len(papers), len(columns)), np.float32)
        for row, paper in zip(held, papers, strict=True):
            row[[columns[word] for word in paper.figure_words if word in columns]] = 1
        return np.hstack([np.log1p(counts), SHARE_WEIGHT * np.sqrt(shares), counts > 0, held]) - self.centre_

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        parts = self.transform([paper])[0] * weights
        by_type, by_word = np.split(parts, [TYPE_COLUMNS * len(self.types_)])
        return [
            Contribution(FIGURES, kind, str(name), part)
            for kind, names, kind_parts in (
                ("panel_type", self.types_, by_type.reshape(TYPE_COLUMNS, -1).sum(axis=0)),
                ("figure_word", self.words_, by_word),
            )
            for name, part in zip(names, kind_parts, strict=True)
            if part
        ]


class FigureClassifier(LogisticRegression):
    def weights_for(self, row: np.ndarray) -> np.ndarray:
        return self.coef_[0]


def _panel_counts(paper: Evidence) -> Mapping[str, int]:
    return paper.panel_counts or Counter(name for word in paper.figure_words for name in types_in(word))
