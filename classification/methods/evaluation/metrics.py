"""The measures of both papers, and ours."""

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from classification.methods.blend import LIKELY


def measure(labels: np.ndarray, scores: np.ndarray, cutoff: float, chance: np.ndarray) -> dict[str, float]:
    """Over the papers that have a score; empty unless those are of both classes.

    At the cut-off, a paper that had a small `chance` of being read also stands for those that were not.
    """
    scored = ~np.isnan(scores)
    relevant, scores, weights = labels[scored] == 1, scores[scored], 1 / chance[scored]
    if relevant.all() or not relevant.any():
        return {}
    called = scores >= LIKELY
    found, false_alarms, total = np.sum(called & relevant), np.sum(called & ~relevant), relevant.sum()
    measures = {
        "precision": found / max(called.sum(), 1),
        "recall": found / total,
        "f1": 2 * found / (called.sum() + total),
        "accuracy": np.mean(called == relevant),
        "average_precision": average_precision_score(relevant, scores),
        "roc_auc": roc_auc_score(relevant, scores),
        "utility_10": (10 * found - false_alarms) / (10 * total),
        "utility_20": (20 * found - false_alarms) / (20 * total),
        "recall_at_cutoff": np.average(scores >= cutoff, weights=weights * relevant),
        "share_above_cutoff": np.average(scores >= cutoff, weights=weights),
    }
    return {name: float(value) for name, value in measures.items()}
