"""The terms of many papers, in the arrays that readers work on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from zlib import crc32

import numpy as np

from classification.methods.default.terms import COUNT_BITS, PARTS, STAND_IN, terms_of
from classification.methods.evidence import ABSTRACT, Evidence

PAPERS_AT_A_TIME = 500  # their arrays fit in a processor's cache
BYTES_A_NUMBER = 4
*_FIRST_KINDS, KIND_COUNT = accumulate(map(len, PARTS.values()), initial=0)
KINDS_OF = {part: slice(first, first + len(PARTS[part])) for part, first in zip(PARTS, _FIRST_KINDS, strict=True)}


def spread(positions: np.ndarray, most: int) -> np.ndarray:
    return positions[np.linspace(0, len(positions) - 1, min(len(positions), most), dtype=int)]


@dataclass(frozen=True)
class Counts:
    """One part of each paper, one paper after another."""

    columns: np.ndarray
    counts: np.ndarray
    sizes: np.ndarray  # for each paper, how many terms it has of each kind

    @property
    def starts(self) -> np.ndarray:
        return np.append(0, self.sizes.sum(axis=1).cumsum()).astype(np.int32)


@dataclass(frozen=True)
class Corpus:
    stored: np.ndarray  # each paper's bytes
    sizes: np.ndarray

    @classmethod
    def of(cls, papers: Sequence[Evidence]) -> "Corpus":
        stored = np.fromiter(map(terms_of, papers), object, len(papers))
        sizes = np.frombuffer(b"".join([terms[: KIND_COUNT * BYTES_A_NUMBER] for terms in stored]), "<u4")
        return cls(stored, sizes.reshape(-1, KIND_COUNT).astype(np.int32))

    def __len__(self) -> int:
        return len(self.stored)

    def __getitem__(self, positions: np.ndarray | slice) -> "Corpus":
        return Corpus(self.stored[positions], self.sizes[positions])

    def chunks(self) -> Iterator["Corpus"]:
        return (self[start : start + PAPERS_AT_A_TIME] for start in range(0, max(len(self), 1), PAPERS_AT_A_TIME))

    def sample(self, most: int) -> "Corpus":
        return self[spread(np.arange(len(self)), most)]

    def sizes_of(self, part: str) -> np.ndarray:
        return self.sizes[:, KINDS_OF[part]]

    def has(self, part: str) -> np.ndarray:
        return self.sizes_of(part).sum(axis=1) > 0

    def counts(self, part: str) -> Counts:
        """Asking for the stand-in gives the abstract of each paper that needs none."""
        pieces, sizes = self._pieces(part), self.sizes_of(part)
        if part == STAND_IN:
            pieces = [own or abstract for own, abstract in zip(pieces, self._pieces(ABSTRACT), strict=True)]
            sizes = np.where(self.has(part)[:, None], sizes, self.sizes_of(ABSTRACT))
        entries = np.frombuffer(b"".join(pieces), "<i4")
        return Counts(entries >> COUNT_BITS, entries.astype(np.uint8), sizes)

    def keys(self, part: str) -> np.ndarray:
        """By these a refit knows the papers that the last one learned from, unless that part has changed since."""
        # Many papers have the same panel types, so the lengths of their abstracts tell them apart.
        lengths = self.sizes_of(ABSTRACT) @ (257 ** np.arange(len(PARTS[ABSTRACT]))) % 2**31
        return lengths << 32 | np.fromiter(map(crc32, self._pieces(part)), np.int64, len(self))

    def _pieces(self, part: str) -> list[bytes]:
        starts = (KIND_COUNT + self.sizes[:, : KINDS_OF[part].start].sum(axis=1)) * BYTES_A_NUMBER
        ends = starts + self.sizes_of(part).sum(axis=1) * BYTES_A_NUMBER
        return [terms[start:end] for terms, start, end in zip(self.stored, starts.tolist(), ends.tolist(), strict=True)]
