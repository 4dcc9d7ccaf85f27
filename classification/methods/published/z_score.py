"""Jiang's terms, and the test by which both papers find those that tell the classes apart."""

from itertools import pairwise

import numpy as np

from classification.methods.words import STOP_WORDS, words

TOO_COMMON = 0.6


def unigrams_and_bigrams(text: str) -> set[str]:
    kept = [word for word in words(text) if word not in STOP_WORDS]
    return {*kept, *map(" ".join, pairwise(kept))}


def worth_testing(holders: np.ndarray, papers: int) -> np.ndarray:
    return (holders > 1) & (holders <= TOO_COMMON * papers)


def z_scores(in_relevant: np.ndarray, in_irrelevant: np.ndarray, relevant: int, irrelevant: int) -> np.ndarray:
    """The pooled two-proportion test, from numbers of papers. Positive where relevant papers hold the term more."""
    pooled = (in_relevant + in_irrelevant) / (relevant + irrelevant)
    error = np.sqrt(pooled * (1 - pooled) * (1 / relevant + 1 / irrelevant))
    gap = in_relevant / relevant - in_irrelevant / irrelevant
    return np.divide(gap, error, out=np.zeros(len(gap)), where=error > 0)
