"""The hashed terms of a text, which need no vocabulary and so are worked out once for each paper."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from classification.methods.evidence import CAPTIONS, Evidence, once_per_paper
from classification.methods.words import REMEMBERED_WORDS, STOP_WORDS, stem, term_id, words

# The top two bits of an id give its kind, so that each kind can be normalised apart.
STEM, PAIR, FRAGMENT, TITLE_FRAGMENT = KINDS = range(4)
KIND_SHIFT = 30
FRAGMENT_LENGTH = 4  # letters: enough to tie fentanyl to sufentanil, or Hoxa1 to Hoxa2
TITLE_REPEATS = 2
PAIR_MIXER = np.uint32(2654435761)  # Knuth's multiplicative hash


@dataclass(frozen=True, slots=True)
class Terms:
    ids: np.ndarray  # distinct and sorted
    counts: np.ndarray
    length: int  # in words


@dataclass(frozen=True)
class Passage:
    words: list[str]
    kinds: tuple[int, ...]

    @cached_property
    def stems(self) -> np.ndarray:
        return stem_hashes(self.words)

    @cached_property
    def fragments(self) -> np.ndarray:
        return np.frombuffer(b"".join(map(_fragment_hashes, self.words)), np.uint32)

    def ids(self, kind: int) -> np.ndarray:
        """One id for each occurrence, in reading order."""
        hashes = self.stems if kind in (STEM, PAIR) else self.fragments
        if kind == PAIR:
            hashes = (hashes[:-1] * PAIR_MIXER + hashes[1:]) * PAIR_MIXER
        return hashes >> (32 - KIND_SHIFT) | np.uint32(kind << KIND_SHIFT)

    def names(self, kind: int) -> list[str]:
        """The word, or pair of words, that each of those ids came from."""
        if kind == PAIR:
            return [f"{first} {second}" for first, second in zip(self.words, self.words[1:], strict=False)]
        return self.words if kind == STEM else [word for word in self.words for _ in _fragments(word)]


def title_passages(paper: Evidence) -> list[Passage]:
    title = words(paper.title)
    return [Passage(title, (TITLE_FRAGMENT,)), *[Passage(title, (STEM, PAIR, FRAGMENT))] * TITLE_REPEATS]


def abstract_passages(paper: Evidence) -> list[Passage]:
    return [*title_passages(paper), Passage(words(paper.abstract), (STEM, PAIR, FRAGMENT))]


def caption_passages(paper: Evidence) -> list[Passage]:
    return [Passage(words(paper.text(CAPTIONS)), (STEM, PAIR))]  # long enough to do without fragments


@once_per_paper
def title_terms(paper: Evidence) -> Terms:
    return _count(title_passages(paper))


@once_per_paper
def abstract_terms(paper: Evidence) -> Terms:
    return _count(abstract_passages(paper))


@once_per_paper
def caption_terms(paper: Evidence) -> Terms:
    return _count(caption_passages(paper))


def stem_hashes(text: list[str]) -> np.ndarray:
    return np.fromiter(map(_stem_hash, text), np.uint32, len(text))


def _count(passages: list[Passage]) -> Terms:
    occurrences = np.concatenate([passage.ids(kind) for passage in passages for kind in passage.kinds])
    ids, counts = np.unique(occurrences, return_counts=True)
    length = sum(len(passage.words) for passage in passages if STEM in passage.kinds)
    return Terms(ids, np.minimum(counts, 255).astype(np.uint8), length)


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
