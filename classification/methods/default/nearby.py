"""Rows of which words occur near each other, for topics that ask for two things at once.

Where a relevant paper reports a mutation that alters an interaction, neither word says much alone.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from classification.methods.default.terms import PAIR_MIXER, stem_hashes
from classification.methods.evidence import ABSTRACT, Evidence, once_per_paper
from classification.methods.expert import Contribution, Reader, spread_sample
from classification.methods.vocabulary import document_frequencies, look_up, sparse_rows
from classification.methods.words import STOP_WORDS, words

REACH = 14  # content words: about a sentence
MOST_WORDS = 400  # a longer abstract is a misread PDF
SIEVE_SHIFT = 12  # leaves 20 bits of an id, which tell at a glance that most pairs were not kept
LEAST_PAPERS, LEAST_SHARE = 8, 0.005  # rarer pairs are millions, and tell of one study more than of the topic


class NearbyReader(Reader):
    sources = (ABSTRACT,)

    def reads(self, paper: Evidence) -> bool:
        return bool(paper.abstract) and super().reads(paper)  # a title has too few pairs

    def needs(self) -> str:
        return "words that occur together"

    def fit(self, papers: Sequence[Evidence]) -> "NearbyReader":
        sample = spread_sample([paper for paper in papers if self.reads(paper)])
        ids, frequencies = document_frequencies(np.unique(_pair_ids(paper), return_counts=True)[0] for paper in sample)
        kept = frequencies >= max(LEAST_PAPERS, LEAST_SHARE * len(sample))
        self.ids_, self.idf_ = ids[kept], (1 + np.log(len(sample) / frequencies[kept])).astype(np.float32)
        return self

    def transform(self, papers: Sequence[Evidence]) -> csr_array:
        sieve = np.zeros(2**32 >> SIEVE_SHIFT, bool)
        sieve[self.ids_ >> SIEVE_SHIFT] = True
        sifted = (ids[sieve.take(ids >> SIEVE_SHIFT)] for ids in map(_pair_ids, papers))
        return sparse_rows(map(self._row, sifted), max(len(self.ids_), 1))

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        """Each of a pair's words gets half its part."""
        pair_ids = _pair_ids(paper)
        columns, values = self._row(pair_ids)
        pair_columns, known = look_up(self.ids_, pair_ids)
        _, pairs, repeats = np.unique(pair_columns[known], return_inverse=True, return_counts=True)
        halves = (values * weights[columns] / repeats / 2)[pairs]
        names = _content_words(paper)
        totals = np.add(*(np.bincount(places[known], halves, len(names)) for places in _places(len(names))))
        return [Contribution(ABSTRACT, "term", name, total) for name, total in zip(names, totals, strict=True)]

    def _row(self, pair_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        ids, counts = np.unique(pair_ids, return_counts=True)
        columns, known = look_up(self.ids_, ids)
        values = (1 + np.log(counts[known])) * self.idf_[columns[known]]
        return columns[known], values / max(np.linalg.norm(values), 1)


def _content_words(paper: Evidence) -> list[str]:
    return [word for word in words(paper.text(ABSTRACT)) if word not in STOP_WORDS][:MOST_WORDS]


@once_per_paper
def _content_hashes(paper: Evidence) -> np.ndarray:
    return stem_hashes(_content_words(paper)) * PAIR_MIXER


@cache
def _places(length: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the first and of the second word of every pair."""
    first = np.repeat(np.arange(length), REACH)
    second = first + np.tile(np.arange(1, REACH + 1), length)
    return first[second < length], second[second < length]


def _pair_ids(paper: Evidence) -> np.ndarray:
    hashes = _content_hashes(paper)
    first, second = _places(len(hashes))
    return hashes.take(first) + hashes.take(second)  # a sum, so that order does not matter
