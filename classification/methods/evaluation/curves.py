"""What held-out scores show: curves, errors, and which source finds which paper. Unscored papers are left out."""

from collections.abc import Mapping, Sequence

import numpy as np

from classification.methods.blend import LIKELY

MOST_POINTS = 300  # more than a chart can show
CALIBRATION_BINS = 10

Labels = Sequence[int] | np.ndarray
Scores = Sequence[float | None] | np.ndarray


def threshold_curve(
    labels: Labels, scores: Scores, prevalence: float | None = None, weights: np.ndarray | None = None
) -> dict[str, list[float]]:
    """For falling thresholds: precision, recall and the share of papers read.

    With a `prevalence`, precision and the share read are those to expect where that share of papers is relevant.
    """
    thresholds = np.unique(_scored(labels, scores)[1])[::-1]
    thresholds = thresholds[np.linspace(0, len(thresholds) - 1, min(len(thresholds), MOST_POINTS), dtype=int)]
    labels, scores = np.asarray(labels), np.array(scores, float)
    points = [at_threshold(labels, scores, threshold, prevalence, weights) for threshold in thresholds]
    columns = {name: [point[name] for point in points] for name in ("precision", "recall", "share_read")}
    return {"threshold": thresholds.tolist(), **columns}


def at_threshold(
    labels: Labels, scores: Scores, threshold: float, prevalence: float | None = None, weights: np.ndarray | None = None
) -> dict[str, float]:
    """One point of that curve. A paper's weight is how many it stands for."""
    relevant, values = np.asarray(labels) == 1, np.asarray(scores, float)
    counts = ~np.isnan(values) * (1.0 if weights is None else weights)
    if prevalence is None:
        prevalence = counts @ relevant / max(counts.sum(), 1)
    read = counts * (values >= threshold)
    recall, false_alarm_rate = (read @ kind / max(counts @ kind, 1) for kind in (relevant, ~relevant))
    share_read = prevalence * recall + (1 - prevalence) * false_alarm_rate
    precision = prevalence * recall / share_read if share_read else 0
    return {"precision": float(precision), "recall": float(recall), "share_read": float(share_read)}


def calibration_curve(labels: Labels, scores: Scores) -> dict[str, list[float]]:
    """For each tenth of the range of scores that holds papers: their mean score, share relevant and number."""
    relevant, values = _scored(labels, scores)
    bins = np.minimum(values * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    members = [bins == number for number in np.unique(bins)]
    return {
        "mean_score": [float(values[papers].mean()) for papers in members],
        "share_relevant": [float(relevant[papers].mean()) for papers in members],
        "papers": [int(papers.sum()) for papers in members],
    }


def errors(labels: Labels, scores: Scores, threshold: float = LIKELY) -> dict[str, list[int]]:
    """Positions of the relevant papers that were missed and of the false alarms, the worst first."""
    relevant, values = np.asarray(labels) == 1, np.array(scores, float)
    rising = np.argsort(values, kind="stable")
    return {
        "missed": rising[(relevant & (values < threshold))[rising]].tolist(),
        "false_alarms": rising[(~relevant & (values >= threshold))[rising]][::-1].tolist(),
    }


def found_by(labels: Labels, source_scores: Mapping[str, Scores], threshold: float = LIKELY) -> list[dict[str, list]]:
    """The regions of Li's figure 4: relevant papers, grouped by just which sources find them.

    Only papers that every source could score are counted, since a source cannot miss a paper that it never saw.
    """
    if not source_scores:
        return []
    table = np.array(list(source_scores.values()), float).T
    regions: dict[tuple[str, ...], list[int]] = {}
    for paper in np.flatnonzero((np.asarray(labels) == 1) & ~np.isnan(table).any(axis=1)):
        finders = tuple(source for source, score in zip(source_scores, table[paper], strict=True) if score >= threshold)
        regions.setdefault(finders, []).append(int(paper))
    return [{"sources": list(finders), "papers": regions[finders]} for finders in sorted(regions, key=len)]


def _scored(labels: Labels, scores: Scores) -> tuple[np.ndarray, np.ndarray]:
    values = np.array(scores, float)
    scored = ~np.isnan(values)
    return np.asarray(labels)[scored] == 1, values[scored]
