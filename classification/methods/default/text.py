"""TF-IDF rows of a paper's title, abstract or captions."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from classification.methods.default import terms
from classification.methods.default.terms import KIND_SHIFT, KINDS, Terms
from classification.methods.evidence import ABSTRACT, CAPTIONS, Evidence
from classification.methods.expert import Contribution, Reader
from classification.methods.vocabulary import document_frequencies, look_up, sparse_rows
from classification.methods.words import words

TITLE = "title"
PARTS = {
    TITLE: (terms.title_terms, terms.title_passages),
    ABSTRACT: (terms.abstract_terms, terms.abstract_passages),
    CAPTIONS: (terms.caption_terms, terms.caption_passages),
}
# Each kind's share of a row's squared length: stems, pairs, fragments, title fragments.
KIND_SHARES = {TITLE: (0.23, 0.36, 0.23, 0.18), ABSTRACT: (0.23, 0.36, 0.23, 0.18), CAPTIONS: (0.6, 0.4, 0, 0)}
SHORT_TEXT = 80  # words; a text this short moves the score about 70% as far as a long one
TYPICAL_LENGTH = 210  # words in a title and abstract
LENGTH_WEIGHT = 0.17  # lets decisions teach that a topic's letters and notes differ from its full reports
FEW_PAPERS = 50  # up to here, a term that only one paper holds is kept: little else is known


class TextReader(Reader):
    """The last column of a row is the text's length."""

    def __init__(self, part: str) -> None:
        self.part = part

    @property
    def sources(self) -> tuple[str, ...]:  # type: ignore[override]
        return (CAPTIONS if self.part == CAPTIONS else ABSTRACT,)

    def reads(self, paper: Evidence) -> bool:
        return bool(words(paper.title)) if self.part == TITLE else super().reads(paper)

    def needs(self) -> str:
        return "titles" if self.part == TITLE else super().needs()

    def fit(self, papers: Sequence[Evidence]) -> "TextReader":
        papers = [paper for paper in papers if self.learns_from(paper)]
        ids, frequencies = document_frequencies(self._terms(paper).ids for paper in papers)
        kept = frequencies > (len(papers) > FEW_PAPERS)
        # The first entry is for terms that were not kept. They have no column, but count in a row's length.
        self.ids_ = np.append(np.uint32(0), ids[kept])
        self.idf_ = (1 + np.log((1 + len(papers)) / (1 + np.append(1, frequencies[kept])))).astype(np.float32)
        return self

    def transform(self, papers: Sequence[Evidence]) -> csr_array:
        return sparse_rows((self._row(self._terms(paper)) for paper in papers), len(self.ids_) + 1)

    def name_parts(self, paper: Evidence, weights: np.ndarray) -> list[Contribution]:
        """A term's part goes to the words that it came from, so a word also carries its fragments."""
        columns, values = self._row(self._terms(paper))
        *parts, length_part = (values * weights[columns]).tolist()
        part_of = dict(zip(self.ids_[columns[:-1]].tolist(), parts, strict=True))
        occurrences = [
            occurrence
            for passage in PARTS[self.part][1](paper)
            for kind in passage.kinds
            for occurrence in zip(passage.ids(kind).tolist(), passage.names(kind), strict=True)
            if occurrence[0] in part_of
        ]
        repeats = Counter(term for term, _ in occurrences)
        totals: dict[str, float] = defaultdict(float)
        for term, name in occurrences:
            totals[name] += part_of[term] / repeats[term]
        named = [Contribution(self.sources[0], "term", name, total) for name, total in totals.items()]
        return [*named, Contribution(self.sources[0], "length", "length of the text", length_part)]

    def _terms(self, paper: Evidence) -> Terms:
        return PARTS[self.part][0](paper)

    def _row(self, found: Terms) -> tuple[np.ndarray, np.ndarray]:
        columns, known = look_up(self.ids_, found.ids)
        values = (1 + np.log(found.counts, dtype=np.float32)) * self.idf_[columns]
        kinds = (found.ids >> KIND_SHIFT).astype(np.intp)
        squares = np.maximum(np.bincount(kinds, values**2, len(KINDS)), 1)
        confidence = found.length / (found.length + SHORT_TEXT)
        values *= np.sqrt(confidence * np.array(KIND_SHARES[self.part]) / squares)[kinds]
        length = LENGTH_WEIGHT * np.log((found.length + 5) / TYPICAL_LENGTH) if self.part == ABSTRACT else 0
        return np.append(columns[known], len(self.ids_)), np.append(values[known], length)


class FullAbstractReader(TextReader):
    """Leaves papers without an abstract to the next reader."""

    def reads(self, paper: Evidence) -> bool:
        return bool(paper.abstract) and super().reads(paper)


class BareTitleReader(TextReader):
    """Learns from every title, and speaks only for papers without an abstract."""

    def reads(self, paper: Evidence) -> bool:
        return not paper.abstract and self.learns_from(paper)

    def learns_from(self, paper: Evidence) -> bool:
        return super().reads(paper)
