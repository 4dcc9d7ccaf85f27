"""A linear SVM that leans on naive Bayes weights as far as the number of decisions allows."""

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator

from classification.methods.expert import balanced_weights, rarer_class_size

PENALTY = 2.2  # less ranks the first relevant papers better, and more the last
# With few papers the class ratios of terms are noise, so their share grows with the rarer class.
FULL_BAYES_SHARE, PAPERS_FOR_HALF = 0.6, 100
TOLERANCE = 0.02  # of a margin; the ranking has settled well before
FREE_INTERCEPT = 500  # papers; past this it is reined in, or the solver takes more steps as a topic grows
ROWS_AT_A_TIME = 4000  # bounds the copies of a large matrix


class BayesWeightedSVM(BaseEstimator):
    """Squared hinge loss, balanced classes, and columns stretched by their log class ratio (Wang and Manning's NBSVM).

    scikit-learn's LinearSVC would copy the rows three times over, at double precision: gigabytes for a large topic.
    """

    def fit(self, rows: csr_array, labels: np.ndarray) -> "BayesWeightedSVM":
        bayes_share = FULL_BAYES_SHARE / (1 + (PAPERS_FOR_HALF / rarer_class_size(labels)) ** 2)
        self.stretch_ = (1 - bayes_share + bayes_share * _squared_ratios(rows, labels)).astype(np.float32)
        slack = PENALTY / balanced_weights(labels)
        signs = 2 * labels - 1
        scales = signs * self._row_scales(rows)

        def weights(duals: np.ndarray) -> np.ndarray:
            return self.stretch_ * (rows.T @ (duals * scales).astype(np.float32))

        def intercept(duals: np.ndarray) -> float:
            return float(signs @ duals) * min(FREE_INTERCEPT / len(labels), 1)

        def dual_loss_and_gradient(duals: np.ndarray) -> tuple[float, np.ndarray]:
            pull = scales * (rows @ weights(duals)) + signs * intercept(duals) + slack * duals
            return duals @ (pull / 2 - 1), pull - 1

        # Solving for duals in units of their own curvature takes several times fewer steps when one class is rare.
        units = 1 / np.sqrt(1 + slack)

        def in_units(steps: np.ndarray) -> tuple[float, np.ndarray]:
            loss, gradient = dual_loss_and_gradient(steps * units)
            return loss, gradient * units

        options = {"gtol": TOLERANCE * units.min()}
        found = minimize(in_units, 0 * units, jac=True, method="L-BFGS-B", bounds=Bounds(0, np.inf), options=options)
        self.coef_, self.intercept_ = weights(found.x * units), intercept(found.x * units)
        return self

    def decision_function(self, rows: csr_array) -> np.ndarray:
        return self._row_scales(rows) * (rows @ self.coef_) + self.intercept_

    def weights_for(self, row: csr_array) -> np.ndarray:
        return self.coef_ * np.float32(self._row_scales(row)[0])

    def _row_scales(self, rows: csr_array) -> np.ndarray:
        """What gives each stretched row its old length back."""
        scales = np.empty(rows.shape[0])
        for start in range(0, len(scales), ROWS_AT_A_TIME):
            squares = _squared(rows[start : start + ROWS_AT_A_TIME])
            scales[start : start + ROWS_AT_A_TIME] = (squares.sum(axis=1) + 1e-9) / (squares @ self.stretch_ + 1e-9)
        return np.sqrt(scales)


def _squared(rows: csr_array) -> csr_array:
    return csr_array((rows.data**2, rows.indices, rows.indptr), shape=rows.shape)


def _squared_ratios(rows: csr_array, labels: np.ndarray) -> np.ndarray:
    """Each column's squared log ratio between the classes, scaled so that an average row keeps its length."""
    holders, energy = np.zeros((2, rows.shape[1])), np.zeros(rows.shape[1])
    for start in range(0, len(labels), ROWS_AT_A_TIME):
        batch, batch_labels = rows[start : start + ROWS_AT_A_TIME], labels[start : start + ROWS_AT_A_TIME]
        energy += _squared(batch).sum(axis=0)
        for label in (0, 1):
            holders[label] += np.bincount(batch[batch_labels == label].indices, minlength=rows.shape[1])
    # Smoothing adds the same share to both classes, so that a term nobody holds favours neither.
    irrelevant, relevant = np.log(holders / np.bincount(labels)[:, None] + 2 / len(labels))
    ratios = (relevant - irrelevant) ** 2 + 1e-9
    return ratios / np.average(ratios, weights=energy + 1e-12)
