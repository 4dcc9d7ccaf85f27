"""Rows of a paper's panel-type counts and Figure-words."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from classification.methods.default.corpus import Counts
from classification.methods.default.terms import COLUMN_STARTS
from classification.methods.default.text import TermRows, beside
from classification.methods.evidence import FIGURES, Evidence
from classification.methods.expert import Contribution

TYPE_COLUMNS = 3
SHARE_WEIGHT = 3.0  # puts a type's share of the panels on the scale of its log count


class FigureRows(TermRows):
    """For each panel type its log count, share of the panels and presence; for each Figure-word, its presence."""

    @property
    def type_count(self) -> int:
        return int(self.terms_.searchsorted(COLUMN_STARTS[FIGURES][1]))

    def rows(self, found: Counts, column_of: np.ndarray) -> csr_array:
        shape = len(found.sizes), len(self.idf_)
        held = csr_array((found.counts.astype(np.float32), column_of[found.columns], found.starts), shape)[:, 1:]
        counts, figure_words = held[:, : self.type_count].toarray(), held[:, self.type_count :]
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        rows = beside(np.log1p(counts), SHARE_WEIGHT * np.sqrt(shares), counts > 0, figure_words > 0)
        return rows * np.float32(np.sqrt(self.shares[0]))

    def name_parts(self, paper: Evidence, parts: np.ndarray) -> list[Contribution]:
        by_type, by_word = np.split(parts, [TYPE_COLUMNS * self.type_count])
        types, figure_words = np.split(self.terms_, [self.type_count])
        return [
            replace(part, kind=kind)
            for kind, terms, kind_parts in (
                ("panel_type", types, by_type.reshape(TYPE_COLUMNS, self.type_count).sum(axis=0)),
                ("figure_word", figure_words, by_word),
            )
            for part in self.name_terms(paper, FIGURES, terms, kind_parts)
        ]
