"""An expert is one classifier over one way of reading papers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import StratifiedKFold

from classification.methods.errors import TrainingError
from classification.methods.evidence import SOURCE_NAMES, Evidence

INNER_FOLDS = 5
SAMPLE_SIZE = 5000  # papers: enough to know how common a word is
ENOUGH_OF_EACH_CLASS = 5  # below this, a source that only some papers have is left out: its weight cannot be checked


@dataclass(frozen=True)
class Contribution:
    source: str
    kind: str  # "term", "figure_word", "panel_type", "length" or "themes"
    name: str
    weight: float  # for relevance when positive; in an explanation, in log-odds


def summed(experts: Iterable[tuple[list[Contribution], float]]) -> list[Contribution]:
    """From each expert's parts and the factor that turns them into log-odds, one part for each name."""
    totals: dict[tuple[str, str, str], float] = defaultdict(float)
    for parts, factor in experts:
        for part in parts:
            totals[part.source, part.kind, part.name] += float(part.weight * factor)
    return [Contribution(*part, weight) for part, weight in totals.items()]


class Reader(BaseEstimator):
    """Turns papers into the rows that a classifier takes."""

    sources: tuple[str, ...]

    def reads(self, paper: Evidence) -> bool:
        return all(map(paper.has, self.sources))

    def needs(self) -> str:
        return " and ".join(SOURCE_NAMES[source] for source in self.sources)

    def fit(self, papers: Sequence[Evidence]) -> "Reader":
        """Learns what needs no labels, such as a vocabulary."""
        return self

    def transform(self, papers: Sequence[Evidence]) -> Any:
        raise NotImplementedError

    def learn(self, papers: Sequence[Evidence], labels: np.ndarray, others: Sequence[Evidence]) -> Any:
        """The training rows of `papers`. `others` lend their words, and nothing else."""
        return self.fit([*papers, *others]).transform(papers)

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        """Splits the product of the paper's row and `weights` into parts that a curator can read."""
        return []


class Expert(BaseEstimator):
    """The classifier needs `fit` and `decision_function`; with `weights_for(row)` its margins can be explained."""

    def __init__(self, reader: Reader, classifier: BaseEstimator, folds: int = INNER_FOLDS) -> None:
        self.reader = reader
        self.classifier = classifier
        self.folds = folds

    def fit_margins(
        self, papers: Sequence[Evidence], labels: np.ndarray, undecided: Sequence[Evidence], folds: int
    ) -> np.ndarray:
        """Fits, and gives each paper's margin by a classifier that had not seen it (NaN if it cannot be read).

        A class of one paper cannot be held out: `held_out_` is then false, and the margins are the final ones.
        """
        chosen = self.choose(papers, labels)
        taught = labels[chosen]
        self.rarer_class_ = rarer_class_size(taught)
        if not self.rarer_class_:
            raise TrainingError(
                f"This method needs {self.reader.needs()} for relevant and irrelevant papers alike. "
                f"Only {taught.sum()} relevant and {len(taught) - taught.sum()} irrelevant training papers have them."
            )
        rest = np.setdiff1d(np.arange(len(papers)), chosen)
        others = [papers[i] for i in rest]
        rows = self.reader.learn([papers[i] for i in chosen], taught, [*others, *undecided])
        self.classifier_ = clone(self.classifier).fit(rows, taught)
        folds = min(folds, self.rarer_class_)
        self.held_out_ = folds > 1
        margins = np.empty(len(papers))
        margins[chosen] = self._out_of_fold(rows, taught, folds) if folds > 1 else self._margins_of(rows)
        margins[rest] = self.margins(others)
        return margins

    def choose(self, papers: Sequence[Evidence], labels: np.ndarray) -> np.ndarray:
        """The positions of the papers to learn from."""
        return np.flatnonzero([self.reader.reads(paper) for paper in papers])

    def fold_classifier(self) -> BaseEstimator:
        return clone(self.classifier)

    def margins(self, papers: Sequence[Evidence]) -> np.ndarray:
        margins = np.full(len(papers), np.nan)
        if readable := [i for i, paper in enumerate(papers) if self.reader.reads(paper)]:
            margins[readable] = self._margins_of(self.reader.transform([papers[i] for i in readable]))
        return margins

    def contributions(self, paper: Evidence) -> list[Contribution]:
        if not hasattr(self.classifier_, "weights_for"):
            return []
        return self.reader.name_parts(paper, self.classifier_.weights_for(self.reader.transform([paper])))

    def _margins_of(self, rows: Any) -> np.ndarray:
        return self.classifier_.decision_function(rows)

    def _out_of_fold(self, rows: Any, labels: np.ndarray, folds: int) -> np.ndarray:
        margins = np.empty(len(labels))
        for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(labels, labels):
            margins[test] = self.fold_classifier().fit(rows[train], labels[train]).decision_function(rows[test])
        return margins


def spread_sample(papers: Sequence[Evidence]) -> list[Evidence]:
    return [papers[i] for i in np.linspace(0, len(papers) - 1, min(len(papers), SAMPLE_SIZE), dtype=int)]


def usable_experts(experts: Sequence[Expert], papers: Sequence[Evidence], labels: np.ndarray) -> list[Expert]:
    sizes = [rarer_class_size(labels[expert.choose(papers, labels)]) for expert in experts]
    return [expert for expert, size in zip(experts, sizes, strict=True) if size >= enough_to_learn_from(sizes)]


def enough_to_learn_from(rarer_class_sizes: Sequence[int]) -> int:
    """While no source has enough papers of each class, those with the most are used."""
    return max(min(ENOUGH_OF_EACH_CLASS, max(rarer_class_sizes)), 1)


def rarer_class_size(labels: np.ndarray) -> int:
    return int(min(labels.sum(), len(labels) - labels.sum()))


def balanced_weights(labels: np.ndarray) -> np.ndarray:
    """Weights with a mean of 1 that give both classes the same total."""
    return len(labels) / 2 / np.bincount(labels)[labels]
