"""From a box proposed by every cell to one box for each panel."""

from dataclasses import dataclass

import numpy as np

LEAST_CONFIDENCE = 0.25  # cells below this lie on paper or lettering
SAME_PANEL_IOU = 0.6  # proposals more alike than this describe one panel
LEAST_SUPPORT = 0.3  # scores are flat from 0.2 to 0.4
MOST_OVERLAP = 0.2  # of the smaller box: labels interlock, but panels do not nest
LEAST_REMAINDER = 0.5  # a box that loses more than this to better ones was a second opinion on them
MOST_CANDIDATES = 250  # bounds the time that a confusing figure takes
NEAR = 8  # pixels; cells this close to a side are about equally sure of it


@dataclass(frozen=True)
class Votes:
    """A row for each cell."""

    centres: np.ndarray  # x and y
    confidences: np.ndarray
    reaches: np.ndarray  # from the centre to the left, top, right and bottom of the cell's panel

    def proposals(self) -> np.ndarray:
        return np.hstack([self.centres - self.reaches[:, :2], self.centres + self.reaches[:, 2:]])

    def support(self, boxes: np.ndarray) -> np.ndarray:
        """For each box, from 0 to 1: how surely the cells inside it propose that very box."""
        is_inside = _contains(boxes, self.centres)
        return (_iou(boxes, self.proposals()) * is_inside) @ self.confidences / is_inside.sum(1).clip(1)


def elect_boxes(votes: Votes) -> np.ndarray:
    """The best supported boxes, each cut back from those elected before it."""
    candidates = _candidates(votes)
    support = votes.support(candidates)
    elected = np.empty((0, 4))
    for candidate in candidates[np.argsort(-support)[: np.count_nonzero(support >= LEAST_SUPPORT)]]:
        box = _cut_back(candidate, elected)
        if _area(box) == _area(candidate) or (
            _area(box) > LEAST_REMAINDER * _area(candidate) and votes.support(box[None])[0] >= LEAST_SUPPORT
        ):
            elected = np.vstack([elected, box])
    return elected


def _candidates(votes: Votes) -> np.ndarray:
    """Averages of like proposals, in which each side is placed mostly by the cells near it."""
    is_voter = votes.confidences >= LEAST_CONFIDENCE
    proposals, unheard = votes.proposals()[is_voter], votes.confidences[is_voter]
    weights = unheard[:, None] ** 2 / (votes.reaches[is_voter] + NEAR)
    candidates: list[np.ndarray] = []
    while unheard.any() and len(candidates) < MOST_CANDIDATES:
        is_alike = _iou(proposals[unheard.argmax(), None], proposals)[0] > SAME_PANEL_IOU
        candidates.append((proposals[is_alike] * weights[is_alike]).sum(0) / weights[is_alike].sum(0))
        unheard[is_alike] = 0
    return np.array(candidates, np.float32).reshape(-1, 4)


def _cut_back(box: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """For each rival that the box overlaps much, keeps the largest part of it that lies to one side of the rival."""
    clashes = _shared_area(box[None], rivals)[0] > MOST_OVERLAP * np.minimum(_area(box), _area(rivals))
    for left, top, right, bottom in rivals[clashes]:
        parts = np.tile(box, (4, 1))
        np.fill_diagonal(parts, np.clip([right, bottom, left, top], np.tile(box[:2], 2), np.tile(box[2:], 2)))
        box = parts[_area(parts).argmax()]
    return box


def _contains(boxes: np.ndarray, points: np.ndarray) -> np.ndarray:
    left, top, right, bottom = boxes.T[:, :, None]
    x, y = points.T
    return (left < x) & (x < right) & (top < y) & (y < bottom)


def _area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., 2] - boxes[..., 0]) * (boxes[..., 3] - boxes[..., 1])


def _shared_area(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    left, top, right, bottom = some.T[:, :, None]
    width = np.minimum(right, others[:, 2]) - np.maximum(left, others[:, 0])
    height = np.minimum(bottom, others[:, 3]) - np.maximum(top, others[:, 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def _iou(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    shared = _shared_area(some, others)
    return shared / (_area(some)[:, None] + _area(others) - shared)
