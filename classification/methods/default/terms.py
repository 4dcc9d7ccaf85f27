"""The hashed terms of a text, which need no vocabulary and so are worked out once for each paper."""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from classification.methods.evidence import CAPTIONS, Evidence, once_per_paper
from classification.methods.words import STOP_WORDS, content_stems, stem, term_id, words

# The top two bits of an id give its kind, so that each kind can be normalised apart.
STEM, PAIR, FRAGMENT, TITLE_FRAGMENT = KINDS = range(4)
KIND_SHIFT = 30
FRAGMENT_LENGTH = 4  # letters: enough to tie fentanyl to sufentanil, or Hoxa1 to Hoxa2
TITLE_REPEATS = 2
REMEMBERED_PIECES = 200_000  # a word comes with many kinds of punctuation
PAIR_MIXER = np.uint32(2654435761)  # Knuth's multiplicative hash


@dataclass(frozen=True, slots=True)
class Terms:
    ids: np.ndarray  # distinct and sorted
    counts: np.ndarray
    length: int  # in words


@dataclass(frozen=True)
class Passage:
    text: str
    kinds: tuple[int, ...]

    @cached_property
    def stems(self) -> np.ndarray:
        return _hashes(_stem_hashes, self.text)

    @cached_property
    def fragments(self) -> np.ndarray:
        return _hashes(_fragment_hashes, self.text)

    def ids(self, kind: int) -> np.ndarray:
        """One id for each occurrence, in reading order."""
        hashes = self.stems if kind in (STEM, PAIR) else self.fragments
        if kind == PAIR:
            hashes = (hashes[:-1] * PAIR_MIXER + hashes[1:]) * PAIR_MIXER
        return hashes >> (32 - KIND_SHIFT) | np.uint32(kind << KIND_SHIFT)

    def names(self, kind: int) -> list[str]:
        """The word, or pair of words, that each of those ids came from."""
        found = words(self.text)
        if kind == PAIR:
            return [f"{first} {second}" for first, second in pairwise(found)]
        return found if kind == STEM else [word for word in found for _ in _fragments(word)]


def title_passages(paper: Evidence) -> list[Passage]:
    return [Passage(paper.title, (TITLE_FRAGMENT,)), *[Passage(paper.title, (STEM, PAIR, FRAGMENT))] * TITLE_REPEATS]


def abstract_passages(paper: Evidence) -> list[Passage]:
    return [*title_passages(paper), Passage(paper.abstract, (STEM, PAIR, FRAGMENT))]


def caption_passages(paper: Evidence) -> list[Passage]:
    return [Passage(paper.text(CAPTIONS), (STEM, PAIR))]  # long enough to do without fragments


@once_per_paper
def title_terms(paper: Evidence) -> Terms:
    return _count(title_passages(paper))


@once_per_paper
def abstract_terms(paper: Evidence) -> Terms:
    return _count(abstract_passages(paper))


@once_per_paper
def caption_terms(paper: Evidence) -> Terms:
    return _count(caption_passages(paper))


def content_hashes(text: str) -> np.ndarray:
    """Of the stems of all but the stop words."""
    return _hashes(_content_hashes, text)


def _hashes(of_piece: Callable[[str], bytes], text: str) -> np.ndarray:
    """What stands between spaces recurs, and looking it up is twice as quick as finding its words again."""
    return np.frombuffer(b"".join(map(of_piece, text.split())), np.uint32)


def _count(passages: list[Passage]) -> Terms:
    occurrences = np.concatenate([passage.ids(kind) for passage in passages for kind in passage.kinds])
    ids, counts = np.unique(occurrences, return_counts=True)
    length = sum(len(passage.stems) for passage in passages if STEM in passage.kinds)
    return Terms(ids, np.minimum(counts, 255).astype(np.uint8), length)


def _fragments(word: str) -> list[str]:
    if word in STOP_WORDS:
        return []
    marked = f"<{word}>"
    return [marked[i : i + FRAGMENT_LENGTH] for i in range(max(len(marked) - FRAGMENT_LENGTH + 1, 1))]


def _packed(terms: Iterable[str]) -> bytes:
    return array("I", map(term_id, terms)).tobytes()


@lru_cache(REMEMBERED_PIECES)
def _stem_hashes(piece: str) -> bytes:
    return _packed(map(stem, words(piece)))


@lru_cache(REMEMBERED_PIECES)
def _content_hashes(piece: str) -> bytes:
    return _packed(content_stems(words(piece)))


@lru_cache(REMEMBERED_PIECES)
def _fragment_hashes(piece: str) -> bytes:
    return _packed(fragment for word in words(piece) for fragment in _fragments(word))
