"""From a box proposed by every cell to one box for each panel."""

import numpy as np

LEAST_CONFIDENCE = 0.25  # cells below this lie on paper or lettering
SAME_PANEL_IOU = 0.6
LEAST_SUPPORT = 0.3
MOST_OVERLAP = 0.35  # of the smaller box: labels interlock, but panels do not nest
MOST_CANDIDATES = 250  # bounds the time that a confusing figure takes
NEAR = 8  # pixels; cells this close to a side are all equally sure of it


def elect_boxes(centres: np.ndarray, confidences: np.ndarray, reaches: np.ndarray) -> np.ndarray:
    """The boxes that the cells inside them agree on most, and that do not overlap.

    Each cell has a centre (x, y), a confidence, and a reach to the left, top, right and bottom of its panel.
    """
    is_voter = confidences >= LEAST_CONFIDENCE
    if not is_voter.any():
        return np.empty((0, 4))
    proposals = np.hstack([centres - reaches[:, :2], centres + reaches[:, 2:]])[is_voter]
    candidates = _candidates(proposals, confidences[is_voter], reaches[is_voter])
    cells_inside = _contains(candidates, centres)
    agreement = _iou(candidates, proposals) * cells_inside[:, is_voter]
    support = agreement @ confidences[is_voter] / cells_inside.sum(1).clip(1)
    return _without_overlaps(candidates[np.argsort(-support)[: np.count_nonzero(support >= LEAST_SUPPORT)]])


def _candidates(proposals: np.ndarray, confidences: np.ndarray, reaches: np.ndarray) -> np.ndarray:
    """Averages of like proposals, in which each side is placed mostly by the cells near it."""
    weights = confidences[:, None] ** 2 / (reaches + NEAR)
    unheard = confidences.copy()
    candidates: list[np.ndarray] = []
    while unheard.any() and len(candidates) < MOST_CANDIDATES:
        leader = unheard.argmax()
        is_alike = _iou(proposals[leader, None], proposals)[0] > SAME_PANEL_IOU
        is_alike[leader] = True
        votes = weights[is_alike]
        candidates.append((proposals[is_alike] * votes).sum(0) / votes.sum(0))
        unheard[is_alike] = 0
    return np.array(candidates)


def _without_overlaps(ranked: np.ndarray) -> np.ndarray:
    areas = _area(ranked)
    clashes = _shared_area(ranked, ranked) > MOST_OVERLAP * np.minimum(areas[:, None], areas)
    is_kept = np.zeros(len(ranked), bool)
    for index, clash in enumerate(clashes):
        is_kept[index] = not (clash & is_kept).any()
    return ranked[is_kept]


def _contains(boxes: np.ndarray, points: np.ndarray) -> np.ndarray:
    left, top, right, bottom = boxes.T[:, :, None]
    x, y = points.T
    return (left < x) & (x < right) & (top < y) & (y < bottom)


def _area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])


def _shared_area(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    left, top, right, bottom = some.T[:, :, None]
    width = np.minimum(right, others[:, 2]) - np.maximum(left, others[:, 0])
    height = np.minimum(bottom, others[:, 3]) - np.maximum(top, others[:, 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def _iou(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    shared = _shared_area(some, others)
    return shared / (_area(some)[:, None] + _area(others) - shared)
