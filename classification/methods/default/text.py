"""TF-IDF rows of a paper's title, abstract, captions, body or MeSH headings."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from classification.methods.default.corpus import Corpus, Counts
from classification.methods.default.terms import COLUMN_STARTS, MOST_COUNTED, named_columns
from classification.methods.evidence import Evidence
from classification.methods.expert import Contribution

MOST_TERMS = 250_000  # a large topic does without its rarest terms, which are millions
UNKNOWN = 0  # the column of terms that were not kept: it stays empty, but they count in a row's length
DAMPED = (1 + np.log(np.arange(MOST_COUNTED + 1).clip(1))).astype(np.float32)  # what each count of a term is worth
ALIKE = 1e-5  # margins that deviate less differ by rounding alone
TYPICAL_STEMS = 115  # distinct ones in a title and abstract


@dataclass(eq=False)
class TermRows:
    """Turns one part of papers into sparse rows."""

    source: str
    part: str
    shares: tuple[float, ...]  # of a row's squared length, for each kind of term. The longer, the closer a fit can be
    short: int = 0  # stems; a text this short moves the score about 70% as far as a long one
    rarity: float = 1.0  # the power of the inverse document frequency
    length_weight: float = 0.0  # lets decisions teach that a topic's letters and notes differ from its full reports

    def fit(self, corpus: Corpus) -> "TermRows":
        holders = np.zeros(self.width, np.int64)
        for chunk in corpus.chunks():
            np.add.at(holders, self.counts(chunk).columns, 1)
        papers = int(self.reads(corpus).sum())
        self.terms_ = np.flatnonzero(holders >= self.fewest_holders(holders, papers)).astype(np.int32)
        idf = 1 + np.log((1 + papers) / (1 + np.append(1, holders[self.terms_])))
        self.idf_ = (idf.clip(1) ** self.rarity).astype(np.float32)
        return self

    @property
    def width(self) -> int:
        return COLUMN_STARTS[self.part][-1]

    def reads(self, corpus: Corpus) -> np.ndarray:
        return corpus.has(self.part)

    def counts(self, corpus: Corpus) -> Counts:
        return corpus.counts(self.part)

    def fewest_holders(self, holders: np.ndarray, papers: int) -> int:
        held = holders[holders > 0]
        return 1 if len(held) <= MOST_TERMS else np.partition(held, -MOST_TERMS)[-MOST_TERMS] + 1

    def transform(self, corpus: Corpus) -> csr_array:
        column_of = np.zeros(self.width, np.int32)
        column_of[self.terms_] = np.arange(1, len(self.terms_) + 1)
        return vstack([self.rows(self.counts(chunk), column_of) for chunk in corpus.chunks()], "csr")

    def rows(self, found: Counts, column_of: np.ndarray) -> csr_array:
        columns, sizes = column_of.take(found.columns), found.sizes.ravel()
        values = DAMPED.take(found.counts) * self.idf_.take(columns)
        squares = np.ones(len(sizes))
        squares[sizes > 0] = np.add.reduceat(values**2, (sizes.cumsum() - sizes)[sizes > 0])
        stems = found.sizes[:, :1]
        scales = np.sqrt(np.array(self.shares) * stems / (stems + self.short).clip(1)).ravel() / np.sqrt(squares)
        values *= scales.astype(np.float32).repeat(sizes)
        values *= columns != UNKNOWN
        rows = csr_array((values, columns, found.starts), shape=(len(stems), len(self.idf_)))
        rows.eliminate_zeros()
        if not self.length_weight:
            return rows
        return beside(rows, self.length_weight * np.log((stems + 5) / TYPICAL_STEMS))

    def name_parts(self, paper: Evidence, parts: np.ndarray) -> list[Contribution]:
        """`parts` has what each column adds to the paper's margin. A word also carries its fragments."""
        named = self.name_terms(paper, self.part, self.terms_, parts[1 : len(self.idf_)])
        length = [Contribution(self.source, "length", "length of the text", parts[-1])]
        return named + length if self.length_weight else named

    def name_terms(self, paper: Evidence, part: str, terms: np.ndarray, parts: np.ndarray) -> list[Contribution]:
        part_of = dict(zip(terms[parts != 0].tolist(), parts[parts != 0].tolist(), strict=True))
        occurrences = [(term, name) for term, name in named_columns(paper, part) if term in part_of]
        repeats = Counter(term for term, _ in occurrences)
        totals: dict[str, float] = defaultdict(float)
        for term, name in occurrences:
            totals[name] += part_of[term] / repeats[term]
        return [Contribution(self.source, "term", name, total) for name, total in totals.items()]


def beside(*blocks: csr_array | np.ndarray) -> csr_array:
    return hstack([csr_array(block, dtype=np.float32) for block in blocks], "csr")


def standardised(weights: np.ndarray, rows: csr_array) -> np.ndarray:
    """Scaled so that the rows' margins have a deviation of 1, unless they are all alike."""
    return weights / np.float32(deviation(rows @ weights))


def deviation(margins: np.ndarray) -> float:
    return float(margins.std()) if len(margins) and margins.std() > ALIKE else 1.0
