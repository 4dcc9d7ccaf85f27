"""Whether one method's lead over another could be chance."""

from typing import TypedDict

import numpy as np
from scipy.special import stdtr

from classification.methods.evaluation.assessment import Assessment
from classification.methods.evaluation.measures import MEASURES


class Comparison(TypedDict):
    difference: float  # the first's mean less the second's
    p_two_sample: float | None  # Li's test, which takes folds as independent and so finds too much
    p_corrected: float | None  # Nadeau and Bengio's, which allows for folds that share training papers


def compare(first: Assessment, second: Assessment) -> dict[str, Comparison]:
    """Two-sided tests for each metric, of two assessments on the same folds. One fold gives no p-values."""
    others = {fold["fold"]: fold for fold in second["folds"]}
    pairs = [(fold, others[fold["fold"]]) for fold in first["folds"] if fold["fold"] in others]
    comparisons = {}
    for name in MEASURES:
        comparison = Comparison(
            difference=first["mean"][name] - second["mean"][name], p_two_sample=None, p_corrected=None
        )
        if (count := len(pairs)) > 1:
            ours, theirs = np.array([(a[name], b[name]) for a, b in pairs]).T
            overlap = np.mean([fold["test_size"] / fold["train_size"] for fold, _ in pairs])
            lead = np.mean(ours - theirs)
            comparison["p_two_sample"] = _p_value(lead, (ours.var(ddof=1) + theirs.var(ddof=1)) / count, 2 * count - 2)
            comparison["p_corrected"] = _p_value(lead, (ours - theirs).var(ddof=1) * (1 / count + overlap), count - 1)
        comparisons[name] = comparison
    return comparisons


def _p_value(lead: float, variance: float, freedom: int) -> float:
    if not variance:
        return float(lead == 0)
    return float(2 * stdtr(freedom, -abs(lead) / np.sqrt(variance)))
