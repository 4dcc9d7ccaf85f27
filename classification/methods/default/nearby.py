"""Rows of which words occur near each other, for topics that ask for two things at once.

Where a relevant paper reports a mutation that alters an interaction, neither word says much alone.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array, vstack

from classification.methods.default.corpus import Corpus, Counts
from classification.methods.default.terms import MIXER, named_columns
from classification.methods.default.text import DAMPED, TermRows
from classification.methods.evidence import Evidence
from classification.methods.expert import Contribution

REACH = 14  # content words: about a sentence
PAIR_BITS = 22
SAMPLE_SIZE = 2000  # papers: enough to know which pairs are common
LEAST_PAPERS = 10  # of those; rarer pairs are millions, and tell of one study more than of the topic


class NearbyRows(TermRows):
    @property
    def width(self) -> int:
        return 2**PAIR_BITS

    def fit(self, corpus: Corpus) -> "NearbyRows":
        sample = corpus[self.reads(corpus)].sample(SAMPLE_SIZE)
        # Each round drops what is too rare. The first counts repeats within a paper too, which is far quicker.
        occurrences = np.bincount(_pairs(self.counts(sample)).ravel())
        self.terms_ = np.flatnonzero(occurrences[1:] >= LEAST_PAPERS).astype(np.int32) + 1
        self.idf_ = np.ones(len(self.terms_), np.float32)
        holders = np.bincount(self.transform(sample).indices, minlength=len(self.terms_))
        self.terms_, holders = self.terms_[holders >= LEAST_PAPERS], holders[holders >= LEAST_PAPERS]
        self.idf_ = (1 + np.log(len(sample) / holders)).astype(np.float32)
        return self

    def transform(self, corpus: Corpus) -> csr_array:
        is_kept, column_of = np.zeros(self.width, bool), np.zeros(self.width, np.int32)
        is_kept[self.terms_], column_of[self.terms_] = True, np.arange(len(self.terms_))
        return vstack([self._rows(self.counts(chunk), is_kept, column_of) for chunk in corpus.chunks()], "csr")

    def _rows(self, found: Counts, is_kept: np.ndarray, column_of: np.ndarray) -> csr_array:
        pairs = _pairs(found).ravel()
        kept = np.flatnonzero(is_kept.take(pairs))
        starts = kept.searchsorted(found.starts * REACH).astype(np.int32)
        shape = len(found.sizes), len(self.terms_)
        rows = csr_array((np.ones(len(kept), np.float32), column_of.take(pairs.take(kept)), starts), shape).tocsc()
        rows.sum_duplicates()  # in this order they are sorted already
        rows.data = DAMPED.take(rows.data.astype(int), mode="clip") * self.idf_.repeat(np.diff(rows.indptr))
        lengths = np.sqrt(np.bincount(rows.indices, rows.data**2, shape[0]) / self.shares[0]).clip(1)
        rows.data /= lengths.astype(np.float32).take(rows.indices)
        return rows.tocsr()

    def name_parts(self, paper: Evidence, parts: np.ndarray) -> list[Contribution]:
        """Each of a pair's words gets half its part."""
        pairs, names = _pairs(self.counts(Corpus.of([paper]))), [name for _, name in named_columns(paper, self.part)]
        first, gap = np.nonzero(np.isin(pairs, self.terms_))
        columns = self.terms_.searchsorted(pairs[first, gap])
        halves = parts[columns] / np.bincount(columns)[columns] / 2
        totals = np.bincount(first, halves, len(names)) + np.bincount(first + gap + 1, halves, len(names))
        return [Contribution(self.source, "term", name, total) for name, total in zip(names, totals, strict=True)]


def _pairs(found: Counts) -> np.ndarray:
    """For each word, the hash of its pair with each of the next; 0 where its paper has ended."""
    hashes = np.append(found.columns, np.zeros(REACH + 1, np.int32)).astype(np.uint32) * MIXER
    hashes = (hashes ^ hashes >> 15) * MIXER  # or pairs whose columns have the same sum would be one
    windows = sliding_window_view(hashes, REACH + 1)[:-1]
    pairs = (windows[:, :1] + windows[:, 1:]) >> (32 - PAIR_BITS)  # a sum, so that order does not matter
    words_left = found.starts[1:].repeat(found.sizes.ravel()) - np.arange(len(pairs)) - 1
    last = np.flatnonzero(words_left < REACH)
    pairs[last] *= np.arange(REACH) < words_left[last, None]
    return pairs.view(np.int32)
