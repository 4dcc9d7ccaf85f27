"""How like a paper is to the description, to the relevant examples, and to the undecided papers most like those.

With a handful of decisions this ranks far better than a classifier, and it needs no irrelevant paper.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from classification.methods.default.corpus import Corpus, Counts
from classification.methods.default.terms import COLUMN_STARTS, STAND_IN
from classification.methods.default.text import TYPICAL_STEMS, TermRows, beside, standardised
from classification.methods.evidence import ABSTRACT, Evidence
from classification.methods.expert import Contribution
from classification.methods.words import STOP_WORDS, content_stems, stem, words

# Words with which people describe any topic.
FILLER = frozenset(
    content_stems(words("paper article publication study report describe relevant include find want or not other"))
)
ASKED_KINDS = (0, 2)  # a description is matched by its stems and its fragments
SATURATION, LENGTH_DISCOUNT = 3.0, 0.4  # BM25's k1 and b

THEMES = 10  # the main ways in which a topic's papers differ, which tie together words that mean the same
THEME_TERMS, THEME_PAPERS = 5000, 2000  # the commonest terms, in a sample of papers, are enough to find them
PAPERS_A_THEME = 5  # with fewer, a theme is one paper's words

CANDIDATES = 2000  # undecided papers: in a large topic, a sample has enough good ones
ROUNDS = 5  # of taking the best undecided papers for examples
BEST_PAPERS = 25  # about this many count
BEST_WORTH, DESCRIPTION_WORTH = 3.0, 1.5  # in relevant examples
USUAL_DISCOUNT = 0.5  # what all of a topic's papers share is half as telling


def telling_words(description: str) -> list[str]:
    return [word for word in words(description) if word not in STOP_WORDS and stem(word) not in FILLER]


@dataclass(eq=False)
class LikenessRows(TermRows):
    """A paper's terms, then its themes, then how well it covers each term of the description."""

    description: str = ""

    def reads(self, corpus: Corpus) -> np.ndarray:
        return corpus.has(ABSTRACT) | corpus.has(STAND_IN)

    def fit(self, corpus: Corpus) -> "LikenessRows":
        super().fit(corpus)
        asked = Corpus.of([Evidence(abstract=" ".join(telling_words(self.description)))]).counts(ABSTRACT)
        kinds, sizes = np.arange(asked.sizes.size).repeat(asked.sizes[0]), asked.sizes[0].repeat(asked.sizes[0])
        self.asked_, self.asked_shares_ = (each[np.isin(kinds, ASKED_KINDS)] for each in (asked.columns, 1 / sizes))
        self.common_ = np.argsort(self.idf_[1:], kind="stable")[:THEME_TERMS] + 1
        self.themes_, self.centre_ = np.zeros((len(self.common_), 0), np.float32), np.zeros(0, np.float32)
        rows = self.transform(corpus[self.reads(corpus)].sample(THEME_PAPERS))[:, self.common_]
        if min(rows.shape) >= THEMES * PAPERS_A_THEME and (rows.max(axis=0) != rows.min(axis=0)).nnz:
            found = PCA(THEMES, svd_solver="arpack", tol=0.01, random_state=0).fit(rows)
            self.themes_, self.centre_ = found.components_.T.copy(), found.components_ @ found.mean_
        return self

    def rows(self, found: Counts, column_of: np.ndarray) -> csr_array:
        terms = super().rows(found, column_of)
        themes = terms[:, self.common_] @ self.themes_ - self.centre_
        held = csr_array((found.counts, found.columns, found.starts), (len(found.sizes), COLUMN_STARTS[ABSTRACT][-1]))
        counts = held[:, self.asked_].toarray()
        half_way = SATURATION * (1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * found.sizes[:, :1] / TYPICAL_STEMS)
        themes = normalize(themes) if themes.size else themes
        return beside(terms, themes, self.asked_shares_ * counts / (counts + half_way))

    @property
    def blocks(self) -> np.ndarray:
        """For each column: 0 for a term, 1 for a theme, 2 for the description."""
        return np.arange(3).repeat([len(self.idf_), len(self.centre_), len(self.asked_)])

    def name_parts(self, paper: Evidence, parts: np.ndarray) -> list[Contribution]:
        terms, themes, asked = (parts[self.blocks == block] for block in range(3))
        part = STAND_IN if paper.captions and not paper.abstract else ABSTRACT
        return [
            *self.name_terms(paper, part, self.terms_, terms[1:]),
            *self.name_terms(paper, part, self.asked_, asked),
            Contribution(self.source, "themes", "themes of the text", themes.sum()),
        ]


def likeness_weights(blocks: np.ndarray, relevant: csr_array, candidates: csr_array, typical: csr_array) -> np.ndarray:
    """Rocchio's feedback. The `candidates` are undecided papers."""
    usual, examples = _sum(typical, 1 / max(typical.shape[0], 1)), relevant.shape[0]
    standard = partial(standardised, rows=typical)

    def like(total: np.ndarray, worth: float) -> np.ndarray:
        weights = total - np.float32(USUAL_DISCOUNT * worth) * usual
        return np.float32(worth) * standard(standard(weights * (blocks == 0)) + standard(weights * (blocks == 1)))

    described, known = np.float32(DESCRIPTION_WORTH) * standard((blocks == 2).astype(np.float32)), _sum(relevant, 1)
    weights = described + like(known, examples)
    for _ in range(ROUNDS):
        margins = candidates @ weights
        # Papers that are no better than the rest, as when nothing matches the description, are no examples.
        best = np.argsort(-margins, kind="stable")[: int((margins > margins.mean()).sum()) if len(margins) else 0]
        if not len(best):
            break
        worth = np.exp(-np.arange(len(best)) / BEST_PAPERS)[: 5 * BEST_PAPERS]
        borrowed = _sum(candidates[best[: len(worth)]], BEST_WORTH * worth / worth.sum())
        weights = described + like(known + borrowed, examples + BEST_WORTH)
    return weights


def _sum(rows: csr_array, weights: np.ndarray | float) -> np.ndarray:
    return rows.T @ np.broadcast_to(weights, rows.shape[0]).astype(np.float32)
