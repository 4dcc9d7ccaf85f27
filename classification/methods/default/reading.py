"""A list of papers with their rows, which are made once however many folds and refits use them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from classification.methods.default.corpus import Corpus, spread
from classification.methods.default.text import TermRows
from classification.methods.evidence import Evidence

TYPICAL_PAPERS = 500  # enough to know the mean and the spread of margins
FEW_ROWS = 0.25  # of all: to pick out more takes longer than to multiply all


class Reading:
    def __init__(self, papers: Sequence[Evidence]) -> None:
        self.corpus = Corpus.of(papers)
        self._readers: dict[str, TermRows] = {}
        self._rows: dict[TermRows, csr_array] = {}
        self._typical: dict[TermRows, csr_array] = {}

    def fitted(self, reader: TermRows) -> TermRows:
        """A reader like this one that has learned how common each term is here."""
        if repr(reader) not in self._readers:
            self._readers[repr(reader)] = fitted = replace(reader).fit(self.corpus)
            self._rows[fitted] = fitted.transform(self.corpus)
            self._typical[fitted] = self.rows(fitted, self.typical(fitted))
        return self._readers[repr(reader)]

    def typical(self, reader: TermRows) -> np.ndarray:
        return spread(np.flatnonzero(reader.reads(self.corpus)), TYPICAL_PAPERS)

    def typical_rows(self, reader: TermRows) -> csr_array:
        return self._typical[reader]

    def rows(self, reader: TermRows, positions: np.ndarray) -> csr_array:
        return self._rows[reader][positions] if reader in self._rows else reader.transform(self.corpus[positions])

    def products(self, reader: TermRows, positions: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if reader in self._rows and len(positions) > FEW_ROWS * len(self.corpus):
            return (self._rows[reader] @ weights)[positions]
        return self.rows(reader, positions) @ weights
