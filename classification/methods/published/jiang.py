"""Jiang et al. (2017): binary vectors of the terms that a Z-score selects, for naive Bayes or a random forest."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, clone
from sklearn.naive_bayes import BernoulliNB

from classification.methods.evidence import ABSTRACT, CAPTIONS, Evidence, once_per_paper
from classification.methods.expert import Contribution, Expert, Reader
from classification.methods.published.z_score import unigrams_and_bigrams, worth_testing, z_scores
from classification.methods.vocabulary import document_frequencies, look_up, presence_rows
from classification.methods.words import term_id

LEAST_Z = {ABSTRACT: 1.96, CAPTIONS: 1.63}
TermIds = dict[str, np.ndarray]  # a paper's distinct terms in each source


@once_per_paper
def _term_ids(paper: Evidence) -> TermIds:
    return {
        source: np.unique(np.fromiter(map(term_id, unigrams_and_bigrams(paper.text(source))), np.uint32))
        for source in LEAST_Z
    }


class TermReader(Reader):
    """Gives terms, not columns: selection uses the labels, so the classifier does it anew in each fold."""

    def __init__(self, sources: tuple[str, ...]) -> None:
        self.sources = sources

    def transform(self, papers: Sequence[Evidence]) -> np.ndarray:
        return np.array([{source: _term_ids(paper)[source] for source in self.sources} for paper in papers], object)

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        """There is a weight for each of the paper's terms, in the order of their ids."""
        found = {
            term_id(term): (source, term)
            for source in reversed(self.sources)
            for term in unigrams_and_bigrams(paper.text(source))
        }
        in_order = zip(sorted(found.items()), weights, strict=True)
        return [Contribution(source, "term", term, weight) for (_, (source, term)), weight in in_order]


class SelectedTermClassifier(BaseEstimator):
    def select(self, papers: Sequence[TermIds], labels: np.ndarray) -> csr_array:
        """Terms are selected from each source apart; a paper's vector is over their union."""
        selected = [
            _distinguishing([paper[source] for paper in papers], labels, LEAST_Z[source]) for source in papers[0]
        ]
        self.terms_ = np.unique(np.concatenate(selected))
        return self.vectors(papers)

    def vectors(self, papers: Sequence[TermIds]) -> csr_array:
        return presence_rows([_union(paper) for paper in papers], self.terms_)


class NaiveBayes(SelectedTermClassifier):
    def fit(self, papers: Sequence[TermIds], labels: np.ndarray) -> "NaiveBayes":
        bayes = BernoulliNB().fit(self.select(papers, labels), labels)
        absent = np.log1p(-np.exp(bayes.feature_log_prob_))
        self.coef_ = np.diff(bayes.feature_log_prob_ - absent, axis=0)[0]
        self.intercept_ = float(np.diff(bayes.class_log_prior_ + absent.sum(axis=1))[0])
        return self

    def decision_function(self, papers: Sequence[TermIds]) -> np.ndarray:
        return self.vectors(papers) @ self.coef_ + self.intercept_

    def weights_for(self, papers: Sequence[TermIds]) -> np.ndarray:
        columns, selected = look_up(self.terms_, _union(papers[0]))
        return self.coef_[columns] * selected


class JiangExpert(Expert):
    def __init__(self, reader: Reader, classifier: BaseEstimator, match_negatives: bool = False) -> None:
        super().__init__(reader, classifier)
        self.match_negatives = match_negatives

    def choose(self, papers: Sequence[Evidence], labels: np.ndarray) -> np.ndarray:
        usable = super().choose(papers, labels)
        return usable[matched([papers[i] for i in usable], labels[usable])] if self.match_negatives else usable

    def fold_classifier(self) -> BaseEstimator:
        """The forests that only calibrate have a tenth of the trees, which makes training three times quicker."""
        classifier = clone(self.classifier)
        trees = classifier.get_params().get("trees")
        return classifier.set_params(trees=max(trees // 10, 1)) if trees else classifier


def matched(papers: Sequence[Evidence], labels: np.ndarray) -> np.ndarray:
    """Every relevant paper, each with an irrelevant one: from its journal if one is left, and nearest in year."""
    random = np.random.default_rng(0)
    _, journals = np.unique([paper.journal.casefold() for paper in papers], return_inverse=True)
    years = np.array([paper.year or 0 for paper in papers])
    chosen = labels == 1
    left = random.permutation(np.flatnonzero(~chosen))
    for paper in random.permutation(np.flatnonzero(chosen))[: len(left)]:
        distance = (journals[left] != journals[paper]) * (years.max() + 1) + abs(years[left] - years[paper])
        chosen[left[distance.argmin()]] = True
        left = np.delete(left, distance.argmin())
    return np.flatnonzero(chosen)


def _union(paper: TermIds) -> np.ndarray:
    return np.unique(np.concatenate(list(paper.values())))


def _distinguishing(papers: Sequence[np.ndarray], labels: np.ndarray, least_z: float) -> np.ndarray:
    ids, holders = document_frequencies(papers)
    relevant_ids, relevant_holders = document_frequencies(compress(papers, labels))
    in_relevant = np.zeros(len(ids))
    in_relevant[np.searchsorted(ids, relevant_ids)] = relevant_holders
    z = z_scores(in_relevant, holders - in_relevant, labels.sum(), len(labels) - labels.sum())
    return ids[worth_testing(holders, len(labels)) & (abs(z) > least_z)]
