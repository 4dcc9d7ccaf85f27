"""Li's two neural comparisons. Their weights are kept as arrays, so that loading a model needs no torch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator

from classification.methods.evidence import CAPTIONS, Evidence
from classification.methods.expert import Expert
from classification.methods.published.li import WordVectorReader

# How many captions or sentences are read, and how many words of each.
CAPTION_GRID, SENTENCE_GRID = (12, 48), (16, 24)
SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z])")
CALIBRATION_FOLDS = 3  # each costs a network


@dataclass(frozen=True)
class Grids:
    """For each paper, line and word, a row of the table. Row 0 is padding."""

    rows: np.ndarray
    table: np.ndarray

    def __getitem__(self, papers: np.ndarray) -> "Grids":
        return Grids(self.rows[papers], self.table)


class GridReader(WordVectorReader):
    def transform(self, papers: Sequence[Evidence]) -> Grids:
        height, width = CAPTION_GRID if self.source == CAPTIONS else SENTENCE_GRID
        grids = np.zeros((len(papers), height, width), np.int32)
        for grid, paper in zip(grids, papers, strict=True):
            lines = paper.captions if self.source == CAPTIONS else [paper.title, *SENTENCE_END.split(paper.abstract)]
            for cells, line in zip(grid, filter(None, lines), strict=False):
                rows, known = self.vectors_.rows(self.tagger_.prepare(line))
                kept = rows[known][:width]
                cells[: len(kept)] = kept + 1
        table = self.vectors_.table.astype(np.float32)
        table = (table - table.mean(axis=0)) / (table.std() + 1e-9)
        return Grids(grids, np.pad(table, ((1, 0), (0, 0))))


class NeuralClassifier(BaseEstimator):
    def __init__(self, architecture: str) -> None:
        self.architecture = architecture

    def fit(self, grids: Grids, labels: np.ndarray) -> "NeuralClassifier":
        from classification.methods.published import networks

        self.weights_ = networks.fit(self.architecture, grids.rows, grids.table, labels)
        return self

    def decision_function(self, grids: Grids) -> np.ndarray:
        from classification.methods.published import networks

        return networks.margins(self.architecture, self.weights_, grids.rows, grids.table)


def neural_expert(architecture: str, source: str, word_vectors: str = "") -> Expert:
    return Expert(GridReader(source, word_vectors), NeuralClassifier(architecture), CALIBRATION_FOLDS)
