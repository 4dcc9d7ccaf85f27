"""Li et al. (2021): SVMs over Figure-words and mean word vectors, alone and combined."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from classification.methods.blend import LIKELY
from classification.methods.evidence import FIGURES, Evidence
from classification.methods.expert import Contribution, Expert, Reader
from classification.methods.published.calibrated import Calibrated
from classification.methods.published.masking import Tagger
from classification.methods.published.word_vectors import WordVectors

# The paper names neither kernel nor cost. A linear kernel lets a score be explained.
BINARY_C, STANDARDISED_C, META_C = 0.1, 0.001, 0.1


class FigureWordReader(Reader):
    """Of the 2,048 Figure-words only those seen get a column: the rest would be zero, and weigh nothing."""

    sources = (FIGURES,)

    def reads(self, paper: Evidence) -> bool:
        return bool(paper.figure_words)

    def needs(self) -> str:
        return "Figure-words"

    def fit(self, papers: Sequence[Evidence]) -> "FigureWordReader":
        self.words_ = np.array(sorted({word for paper in papers for word in paper.figure_words}), str)
        return self

    def transform(self, papers: Sequence[Evidence]) -> np.ndarray:
        return np.array([np.isin(self.words_, list(paper.figure_words)) for paper in papers], np.float32)

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        held = np.flatnonzero(self.transform([paper])[0])
        return [Contribution(FIGURES, "figure_word", str(self.words_[i]), weights[i]) for i in held]


class WordVectorReader(Reader):
    """Reads one source of text as the word vectors of its masked and stemmed words."""

    def __init__(self, source: str, word_vectors: str = "") -> None:
        self.source = source
        self.word_vectors = word_vectors

    @property
    def sources(self) -> tuple[str, ...]:  # type: ignore[override]
        return (self.source,)

    def fit(self, papers: Sequence[Evidence]) -> "WordVectorReader":
        self.tagger_ = Tagger(papers)
        texts = [self.tagger_.prepare(paper.text(self.source)) for paper in papers]
        self.vectors_ = WordVectors(texts, self.word_vectors)
        return self


class MeanVectorReader(WordVectorReader):
    def transform(self, papers: Sequence[Evidence]) -> np.ndarray:
        """NaN for a paper none of whose words has a vector."""
        means = np.full((len(papers), self.vectors_.table.shape[1]), np.nan, np.float32)
        for row, paper in zip(means, papers, strict=True):
            stems, vectors = self._distinct(paper)
            if stems:
                row[:] = vectors.mean(axis=0)
        return means

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        """Words count by how far they lie from the topic's average word."""
        stems, vectors = self._distinct(paper)
        parts = (vectors - self.vectors_.table.mean(axis=0, dtype=np.float32)) @ weights / max(len(stems), 1)
        return [Contribution(self.source, "term", stem, part) for stem, part in zip(stems, parts, strict=True)]

    def _distinct(self, paper: Evidence) -> tuple[list[str], np.ndarray]:
        stems = sorted(set(self.tagger_.prepare(paper.text(self.source))))
        rows, known = self.vectors_.rows(stems)
        return [stems[i] for i in np.flatnonzero(known)], self.vectors_.table[rows[known]].astype(np.float32)


class SVM(BaseEstimator):
    """A missing value takes the training mean, which moves the margin neither way."""

    def __init__(self, cost: float, standardise: bool = False) -> None:
        self.cost = cost
        self.standardise = standardise

    def fit(self, rows: np.ndarray, labels: np.ndarray) -> "SVM":
        rows = np.where(np.isnan(rows).all(axis=0), 0, rows)
        scaler = StandardScaler(with_std=self.standardise).fit(rows)
        svm = LinearSVC(C=self.cost, class_weight="balanced", dual=False)
        svm.fit(np.nan_to_num(scaler.transform(rows)), labels)
        self.mean_, self.intercept_ = scaler.mean_, float(svm.intercept_[0])
        self.coef_ = svm.coef_[0] / (scaler.scale_ if self.standardise else 1)
        return self

    def decision_function(self, rows: np.ndarray) -> np.ndarray:
        return np.nan_to_num(rows - self.mean_) @ self.coef_ + self.intercept_

    def weights_for(self, row: np.ndarray) -> np.ndarray:
        return self.coef_


class CombinedReader(Reader):
    """Learns only from papers with all its sources, or a missing PDF would give the label away. Reads any."""

    def __init__(self, experts: Sequence[Expert]) -> None:
        self.experts = experts

    @property
    def sources(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(source for expert in self.experts for source in expert.reader.sources)

    def reads(self, paper: Evidence) -> bool:
        return any(expert.reader.reads(paper) for expert in self.experts)

    def learns_from(self, paper: Evidence) -> bool:
        return all(expert.reader.reads(paper) for expert in self.experts)


class ConcatenatedReader(CombinedReader):
    """CombV's rows: those of the single-source classifiers, side by side."""

    def fit(self, papers: Sequence[Evidence]) -> "ConcatenatedReader":
        self.readers_ = [clone(expert.reader).fit(papers) for expert in self.experts]
        return self

    def transform(self, papers: Sequence[Evidence]) -> np.ndarray:
        blocks = [reader.transform(papers) for reader in self.readers_]
        for reader, block in zip(self.readers_, blocks, strict=True):
            block[[not reader.reads(paper) for paper in papers]] = np.nan
        return np.hstack(blocks)

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        ends = np.cumsum([reader.transform([paper]).shape[1] for reader in self.readers_])
        shares = zip(self.readers_, np.split(weights, ends[:-1]), strict=True)
        return [part for reader, share in shares for part in reader.name_parts(paper, share)]


class VerdictReader(CombinedReader):
    """CombC's rows: each single-source classifier's label and probability, out of fold while training."""

    def learn(self, papers: Sequence[Evidence], labels: np.ndarray, others: Sequence[Evidence]) -> np.ndarray:
        self.bases_ = [Calibrated(expert).fit(papers, labels, others) for expert in self.experts]
        if all(base.expert_.held_out_ for base in self.bases_):
            return _verdicts([base.out_of_fold_ for base in self.bases_])
        return self.transform(papers)

    def transform(self, papers: Sequence[Evidence]) -> np.ndarray:
        return _verdicts([base.score_papers(papers) for base in self.bases_])


def _verdicts(scores: Sequence[np.ndarray]) -> np.ndarray:
    return np.column_stack([column for base in scores for column in (np.heaviside(base - LIKELY, 1), base)])


def single_source_expert(source: str, word_vectors: str = "") -> Expert:
    if source == FIGURES:
        return Expert(FigureWordReader(), SVM(BINARY_C))
    return Expert(MeanVectorReader(source, word_vectors), SVM(STANDARDISED_C, standardise=True))


def combv_expert(experts: Sequence[Expert]) -> Expert:
    return Expert(ConcatenatedReader(experts), SVM(STANDARDISED_C, standardise=True))


def combc_expert(experts: Sequence[Expert]) -> Expert:
    return Expert(VerdictReader(experts), SVM(META_C))
