"""The default method's experts. Each gives a paper a margin, from one source, by a weight for each column."""

from copy import copy
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedKFold

from classification.methods.default.corpus import Corpus, spread
from classification.methods.default.likeness import CANDIDATES, LikenessRows, likeness_weights
from classification.methods.default.reading import Reading
from classification.methods.default.ridge import fit_ridge
from classification.methods.default.terms import RUNNING_WORDS
from classification.methods.default.text import TermRows, deviation, standardised
from classification.methods.evidence import ABSTRACT, Evidence
from classification.methods.expert import INNER_FOLDS, Contribution, rarer_class_size
from classification.methods.vocabulary import look_up

EVERY_PAPER, WHOLE_ABSTRACTS, TITLES, BARE_TITLES = "every paper", "whole abstracts", "titles", "bare titles"
PLENTY, FOLDS_OF_PLENTY = 3000, 3  # with this many of each class, two thirds teach about as much as all
REFOLD_AFTER = 0.25  # a change this large in the papers, the rarer class or the margins makes old margins mislead


@dataclass(frozen=True)
class Lesson:
    """Papers are named by their positions in the reading."""

    reading: Reading
    positions: np.ndarray
    labels: np.ndarray
    undecided: np.ndarray

    def only(self, chosen: np.ndarray) -> "Lesson":
        return Lesson(self.reading, self.positions[chosen], self.labels[chosen], self.undecided)


@dataclass(eq=False)
class LinearExpert:
    reader: TermRows
    papers: str = EVERY_PAPER  # that has its source
    trust: float = 1.0  # how much it is expected to add to the other experts

    def learns_from(self, corpus: Corpus) -> np.ndarray:
        if self.papers in (TITLES, BARE_TITLES):
            return corpus.sizes_of(ABSTRACT)[:, -1] > 0
        return corpus.has(RUNNING_WORDS) if self.papers == WHOLE_ABSTRACTS else self.reader.reads(corpus)

    def speaks_for(self, corpus: Corpus) -> np.ndarray:
        return self.learns_from(corpus) & ~(corpus.has(RUNNING_WORDS) & (self.papers == BARE_TITLES))

    def fit(self, lesson: Lesson, last: "LinearExpert | None") -> np.ndarray:
        """Gives each paper's margin by an expert that had not seen it; NaN if there can be none.

        The `last` fit saves most of the work. It had not seen the new papers, and has such margins for the others.
        """
        corpus = lesson.reading.corpus[lesson.positions]
        chosen = np.flatnonzero(self.learns_from(corpus))
        keys = corpus[chosen].keys(self.reader.part)
        # In the order of their keys, so that neither the order of the decisions nor one more changes much.
        chosen, self.keys_ = chosen[keys.argsort(kind="stable")], np.sort(keys)
        margins, lesson = np.full(len(corpus), np.nan), lesson.only(chosen)
        self.reader, self.rarer_class_ = lesson.reading.fitted(self.reader), rarer_class_size(lesson.labels)
        before, known = look_up(last.keys_ if last else keys[:0], self.keys_)
        self.learn(lesson, last.duals_[before] * known if last and known.any() else np.zeros(len(chosen)))
        if not (last and self._follow(last, lesson, before, known)):
            self.held_out_: np.ndarray = self._fold(lesson)
            self.changed_: int = 0
            self.rarer_class_at_folds_: int = self.rarer_class_
        margins[chosen] = self.held_out_
        return margins

    def learn(self, lesson: Lesson, start: np.ndarray) -> None:
        """Margins are in deviations from the topic's mean, so they mean the same in every fold and every refit."""
        weights, self.duals_ = self.solve(lesson, start)
        typical = lesson.reading.typical_rows(self.reader)
        self.weights_ = standardised(weights, typical)
        self.intercept_ = -float((typical @ self.weights_).sum()) / max(typical.shape[0], 1)

    def solve(self, lesson: Lesson, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return fit_ridge(lesson.reading.rows(self.reader, lesson.positions), lesson.labels, start)

    def margins(self, reading: Reading, positions: np.ndarray) -> np.ndarray:
        return reading.products(self.reader, positions, self.weights_).astype(float) + self.intercept_

    def contributions(self, paper: Evidence) -> list[Contribution]:
        return self.reader.name_parts(paper, self.reader.transform(Corpus.of([paper])).toarray()[0] * self.weights_)

    def _follow(self, last: "LinearExpert", lesson: Lesson, before: np.ndarray, known: np.ndarray) -> bool:
        """Takes over the last fit's held-out margins, unless too much has changed since its folds."""
        self.changed_ = last.changed_ + int(np.sum(~known) + np.sum(~np.isin(last.keys_, self.keys_)))
        self.rarer_class_at_folds_ = last.rarer_class_at_folds_
        changes = self.changed_ / max(len(known), 1), abs(self.rarer_class_ / max(self.rarer_class_at_folds_, 1) - 1)
        if max(changes) > REFOLD_AFTER or min(self.rarer_class_, self.rarer_class_at_folds_) < 2:
            return False
        typical = last.margins(lesson.reading, lesson.reading.typical(self.reader))
        if max(abs(typical.mean()), abs(deviation(typical) - 1)) > REFOLD_AFTER:  # other kinds of paper have arrived
            return False
        held_out = last.held_out_[before]
        held_out[~known] = last.margins(lesson.reading, lesson.positions[~known])
        self.held_out_ = (held_out - typical.mean()) / deviation(typical)
        return True

    def _fold(self, lesson: Lesson) -> np.ndarray:
        margins, folds = np.full(len(lesson.labels), np.nan), min(INNER_FOLDS, self.rarer_class_)
        if self.rarer_class_ > PLENTY:
            folds = FOLDS_OF_PLENTY
        if folds > 1:  # a class of one paper cannot be held out
            for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(margins, lesson.labels):
                blind = copy(self)
                blind.learn(lesson.only(train), np.zeros(len(train)))
                margins[test] = blind.margins(lesson.reading, lesson.positions[test])
        return margins


class LikenessExpert(LinearExpert):
    reader: LikenessRows

    def solve(self, lesson: Lesson, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        reading = lesson.reading
        undecided = spread(lesson.undecided[self.learns_from(reading.corpus[lesson.undecided])], CANDIDATES)
        relevant = reading.rows(self.reader, lesson.positions[lesson.labels == 1])
        candidates, typical = reading.rows(self.reader, undecided), reading.typical_rows(self.reader)
        return likeness_weights(self.reader.blocks, relevant, candidates, typical), start
