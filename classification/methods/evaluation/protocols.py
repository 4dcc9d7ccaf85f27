"""Ways to part papers into those that train and those that test."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedKFold

from classification.methods.catalog import CROSS_VALIDATION, HALF_AND_HALF, PAST_TO_RECENT, PROTOCOLS
from classification.methods.errors import TrainingError
from classification.methods.evaluation.sizes import MOST_FOLDS, MOST_ROUNDS, require_papers_for
from classification.methods.evidence import Evidence
from classification.methods.expert import rarer_class_size
from classification.methods.training import checked_labels

RECENT_SHARE = 0.2  # as much as one fold of five


@dataclass(frozen=True)
class Fold:
    train: np.ndarray  # positions of papers
    test: np.ndarray
    round: int = 0


def make_folds(
    protocol: str, papers: Sequence[Evidence], labels: Sequence[int] | np.ndarray, folds: int = 5, rounds: int = 5
) -> list[Fold]:
    """The same papers in the same order always give the same folds, so that methods can be compared on them."""
    labels = checked_labels(papers, labels)
    if not (2 <= folds <= MOST_FOLDS and 1 <= rounds <= MOST_ROUNDS):
        raise TrainingError(f"Use 2 to {MOST_FOLDS} folds and 1 to {MOST_ROUNDS} rounds.")
    years = np.array([paper.year or 0 for paper in papers])
    if protocol == CROSS_VALIDATION:
        return _cross_validation(labels, folds, rounds)
    if protocol == HALF_AND_HALF:
        return [_half_and_half(labels, years, seed) for seed in range(rounds)]
    if protocol == PAST_TO_RECENT:
        return [_past_to_recent(labels, years)]
    raise TrainingError(f"There is no protocol “{protocol}”. Choose from {', '.join(PROTOCOLS)}.")


def fold_of(labels: np.ndarray, train: np.ndarray, test: np.ndarray, round: int = 0) -> Fold:
    """From two masks, each of which must hold both classes."""
    for name, part in (("training", labels[train]), ("test", labels[test])):
        if not rarer_class_size(part):
            raise TrainingError(
                f"The {name} part needs relevant and irrelevant papers, "
                f"but has {part.sum()} relevant and {len(part) - part.sum()} irrelevant."
            )
    return Fold(np.flatnonzero(train), np.flatnonzero(test), round)


def _cross_validation(labels: np.ndarray, folds: int, rounds: int) -> list[Fold]:
    require_papers_for(folds, labels.sum(), len(labels) - labels.sum())
    return [
        Fold(train, test, seed)
        for seed in range(rounds)
        for train, test in StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels)
    ]


def _half_and_half(labels: np.ndarray, years: np.ndarray, seed: int) -> Fold:
    """Deals out the papers in turn, by class and year."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), years, labels))
    test = np.isin(np.arange(len(labels)), order[seed % 2 :: 2])
    return fold_of(labels, ~test, test, seed)


def _past_to_recent(labels: np.ndarray, years: np.ndarray) -> Fold:
    """Whole years are kept together, and papers without a year are left out."""
    dated = years > 0
    boundaries = np.unique(years[dated])[1:]
    if not len(boundaries):
        raise TrainingError("Testing on recent papers needs decided papers from at least two publication years.")
    first_recent = min(boundaries, key=lambda year: abs(np.mean(years[dated] >= year) - RECENT_SHARE))
    return fold_of(labels, dated & (years < first_recent), years >= first_recent)
