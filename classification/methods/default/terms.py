"""A paper's terms, as the bytes that are worked out once and then serve every topic and every refit.

Terms are hashed, so they need no vocabulary. The bytes are 32-bit numbers: first how many terms each kind of each part
has, and then the terms, each as its column with its count in the lowest byte.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from classification.methods.evidence import ABSTRACT, BODY, CAPTIONS, FIGURES, MESH, Evidence
from classification.methods.words import REMEMBERED_WORDS, STOP_WORDS, stem, term_id, words
from documents.body.passages import is_methods, sentences
from documents.extraction.panel_types import types_in

STAND_IN = "stand-in"  # the title and captions of a paper without an abstract, for its likeness to the description
RUNNING_WORDS = "running words"  # those of the abstract in their order, from which pairs of nearby words are made
COUNT_BITS, MOST_COUNTED = 8, 255
FRAGMENT_LENGTH = 4  # letters: enough to tie fentanyl to sufentanil, or Hoxa1 to Hoxa2
MOST_RUNNING_WORDS = 400  # a longer abstract is a misread PDF
MIXER = np.uint32(2654435761)  # Knuth's multiplicative hash
CITES_A_FIGURE = re.compile(r"\bFig(?:ure)?s?\b", re.IGNORECASE)


@dataclass(frozen=True)
class Kind:
    """A way to make terms of a list of words. A term's name is the word, or pair of words, that it came from."""

    hashes: Callable[[list[str]], np.ndarray]
    names: Callable[[list[str]], list[str]] = list
    bits: int = 18  # far more columns than a field has common words


def _stem_hashes(text: list[str]) -> np.ndarray:
    return np.fromiter(map(_stem_hash, text), np.uint32, len(text))


def _pair_hashes(text: list[str]) -> np.ndarray:
    stems = _stem_hashes(text)
    return (stems[:-1] * MIXER + stems[1:]) * MIXER


def _all_fragment_hashes(text: list[str]) -> np.ndarray:
    return np.frombuffer(b"".join(map(_fragment_hashes, text)), np.uint32)


STEMS = Kind(_stem_hashes)
PAIRS = Kind(_pair_hashes, lambda text: [" ".join(pair) for pair in pairwise(text)], bits=20)
FRAGMENTS = Kind(_all_fragment_hashes, lambda text: [word for word in text for _ in _fragments(word)])
LABELS = Kind(lambda labels: np.array([term_id(label) for label in labels], np.uint32))
PARTS = {
    ABSTRACT: (STEMS, PAIRS, FRAGMENTS, FRAGMENTS),  # the last are the title's
    STAND_IN: (STEMS, PAIRS, FRAGMENTS, FRAGMENTS),
    CAPTIONS: (STEMS, PAIRS),
    BODY: (STEMS, STEMS),  # the methods, and the sentences that cite a figure
    MESH: (LABELS,),
    FIGURES: (LABELS, LABELS),  # panel types and Figure-words
    RUNNING_WORDS: (STEMS,),
}
# Where each kind's columns start among those of its part, and lastly where they all end.
COLUMN_STARTS = {part: [0, *accumulate(2**kind.bits for kind in kinds)] for part, kinds in PARTS.items()}


def terms_of(paper: Evidence) -> bytes:
    """Raise TERMS_VERSION and the storage's FORMAT whenever this would give other bytes for the same paper."""
    if not paper.derived.get(Evidence.TERMS):
        sizes, entries = zip(*(_counted(paper, part) for part in PARTS), strict=True)
        paper.derived[Evidence.TERMS] = np.concatenate([*sizes, *entries], dtype="<u4", casting="unsafe").tobytes()
    return paper.derived[Evidence.TERMS]


def named_columns(paper: Evidence, part: str) -> Iterator[tuple[int, str]]:
    """The column and the name of each occurrence of a term."""
    texts = _texts(paper, part)
    for kind, text, columns in zip(PARTS[part], texts, _columns(part, texts), strict=True):
        yield from zip(columns.tolist(), kind.names(text), strict=True)


def _counted(paper: Evidence, part: str) -> tuple[np.ndarray, np.ndarray]:
    texts = _texts(paper, part)
    if not any(texts):
        return np.zeros(len(texts), np.uint32), np.zeros(0, np.uint32)
    columns = np.concatenate(_columns(part, texts))
    if part == RUNNING_WORDS:
        return np.array([len(columns)]), columns << COUNT_BITS | 1
    columns, counts = np.unique(columns, return_counts=True)
    starts = columns.searchsorted(COLUMN_STARTS[part])
    return starts[1:] - starts[:-1], columns << COUNT_BITS | np.minimum(counts, MOST_COUNTED)


def _columns(part: str, texts: list[list[str]]) -> list[np.ndarray]:
    kinds = zip(PARTS[part], texts, COLUMN_STARTS[part], strict=False)
    return [(kind.hashes(text) >> (32 - kind.bits)) + start for kind, text, start in kinds]


def _texts(paper: Evidence, part: str) -> list[list[str]]:
    """The words that each of the part's kinds is made from."""
    if part == ABSTRACT:
        return [*[_abstract_words(paper.text(ABSTRACT))] * 3, words(paper.title)]
    if part == STAND_IN and paper.captions and not paper.abstract:
        return _texts(Evidence(paper.title, paper.text(CAPTIONS)), ABSTRACT)
    if part == RUNNING_WORDS and paper.abstract:
        return [[word for word in _abstract_words(paper.text(ABSTRACT)) if word not in STOP_WORDS][:MOST_RUNNING_WORDS]]
    if part == CAPTIONS and paper.captions:
        return [words(paper.text(CAPTIONS))] * 2
    if part == BODY and paper.sections:
        methods = (text for heading, text in paper.sections if is_methods(heading))
        citing = (line for _, text in paper.sections for _, line in sentences(text) if CITES_A_FIGURE.search(line))
        return [words(" ".join(methods)), words(" ".join(citing))]
    if part == MESH:
        return [list(paper.mesh)]
    if part == FIGURES and paper.has(FIGURES):
        counts = paper.panel_counts or Counter(name for word in paper.figure_words for name in types_in(word))
        panels = [name for name, count in counts.items() for _ in range(math.ceil(min(count, MOST_COUNTED)))]
        return [panels, list(paper.figure_words)]
    return [[] for _ in PARTS[part]]


_abstract_words = lru_cache(1)(words)  # two parts are made from them


def _fragments(word: str) -> list[str]:
    if word in STOP_WORDS:
        return []
    marked = f"<{word}>"
    return [marked[i : i + FRAGMENT_LENGTH] for i in range(max(len(marked) - FRAGMENT_LENGTH + 1, 1))]


@lru_cache(REMEMBERED_WORDS)
def _stem_hash(word: str) -> int:
    return term_id(stem(word))


@lru_cache(REMEMBERED_WORDS)
def _fragment_hashes(word: str) -> bytes:
    return np.array([term_id(fragment) for fragment in _fragments(word)], np.uint32).tobytes()
