"""Least squares with balanced classes, leaning on naive Bayes weights as far as the number of decisions allows."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, cg

from classification.methods.expert import balanced_weights, rarer_class_size

# What errors on irrelevant and on relevant papers cost. More ranks the first relevant papers better, and less the last.
COSTS = np.array([0.3, 2.0])
# The gap guards kinds of relevant paper that are still unseen, so it closes over this range of the rarer class.
MANY_PAPERS = 300, 600
# With few papers the class ratios of terms are noise, so their share grows with the rarer class.
FULL_BAYES_SHARE, PAPERS_FOR_HALF = 0.6, 100
LEAST_BAYES_SHARE = 0.01  # less changes no ranking
TOLERANCE = 0.03  # of the error at the start, or of no weights at all; the ranking has settled well before


def fit_ridge(rows: csr_array, labels: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and each row's dual, from which the next fit can start."""
    stretch, columns = _stretch(rows, labels), rows.T
    costs = np.array([np.interp(rarer_class_size(labels), MANY_PAPERS, COSTS), COSTS[1]])
    slack = (1 / (costs[labels] * balanced_weights(labels))).astype(np.float32)

    def weights(duals: np.ndarray) -> np.ndarray:
        return stretch * (columns @ duals.astype(np.float32))

    def fitted(duals: np.ndarray) -> np.ndarray:
        return rows @ weights(duals) + duals.sum() + slack * duals

    system = LinearOperator((len(labels), len(labels)), fitted, dtype=float)
    error = 2.0 * labels - 1 - fitted(start)
    enough = TOLERANCE * min(np.linalg.norm(error), np.sqrt(len(labels)))
    duals = start + cg(system, error, rtol=0, atol=enough, M=diags_array(1 / (1 + slack)))[0]
    return weights(duals), duals


def _stretch(rows: csr_array, labels: np.ndarray) -> np.ndarray:
    """Wang and Manning's NBSVM: a column counts by its squared log ratio between the classes, and on average by 1."""
    share = FULL_BAYES_SHARE / (1 + (PAPERS_FOR_HALF / rarer_class_size(labels)) ** 2)
    if share < LEAST_BAYES_SHARE or not rows.nnz:
        return np.ones(1, np.float32)

    def column_sums(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return csr_array((values, rows.indices, rows.indptr), rows.shape).T @ weights.astype(np.float32)

    held, smoothing = np.ones_like(rows.data), np.float32(2 / len(labels))  # a term nobody holds favours neither class
    irrelevant, relevant = (column_sums(held, kind / kind.sum()) + smoothing for kind in (labels == 0, labels == 1))
    ratios, energy = np.log(relevant / irrelevant) ** 2 + 1e-9, column_sums(rows.data**2, np.ones(len(labels)))
    return 1 - share + share * ratios * (energy.sum() / (ratios @ energy))
