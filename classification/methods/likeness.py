"""The first ranking of a topic, before it has decisions of both kinds."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from classification.methods.evidence import CAPTIONS, Evidence
from classification.methods.words import content_stems, words

# Words with which people describe any topic.
FILLER = frozenset(
    content_stems(words("paper article publication study report describe relevant include find want or not other"))
)
TITLE_REPEATS = 3
PHRASE_WEIGHT = 0.5  # its two words have counted already
TYPICAL_LENGTH = 130  # content words in a title and abstract
SATURATION, LENGTH_DISCOUNT = 1.2, 0.75  # BM25's usual k1 and b


def likeness(description: str, papers: Sequence[Evidence]) -> list[float]:
    """How much of the description each paper covers, from 0 to 1; NaN where either has no words.

    This is BM25 without document frequencies, so that a paper's score does not depend on the other papers.
    """
    wanted = {term: PHRASE_WEIGHT if " " in term else 1.0 for term in _terms(description)}
    return [_coverage(wanted, paper) for paper in papers]


def _terms(text: str) -> list[str]:
    stems = [stem for stem in content_stems(words(text)) if stem not in FILLER]
    return stems + [" ".join(pair) for pair in pairwise(stems)]


def _coverage(wanted: dict[str, float], paper: Evidence) -> float:
    # Captions only stand in for an abstract: otherwise papers with a PDF would outrank those without.
    counts = Counter(_terms(paper.title) * TITLE_REPEATS + _terms(paper.abstract or paper.text(CAPTIONS)))
    if not wanted or not counts:
        return math.nan
    length = counts.total() / 2
    half_way = SATURATION * (1 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * length / TYPICAL_LENGTH)
    covered = sum(weight * counts[term] / (counts[term] + half_way) for term, weight in wanted.items())
    return covered / sum(wanted.values())
