"""Split a compound figure into its panels."""

import cv2
import numpy as np

from documents.extraction.results import PixelBox

WORKING_SIDE = 700
PAPER_LEVEL = 240  # lighter than this in every channel is blank paper
SMALLEST_SIDE = 28  # smaller shapes are lettering
SOLID_SHARE = 0.85  # a photograph fills its box
SEAM_STEP = 14
SEAM_SHARE = 0.8
STRIP_ASPECT = 2.6  # blot strips are at least this much wider than tall
LABEL_REACH = 22


def split_figure(image: np.ndarray) -> list[PixelBox]:
    """The panels of an RGB figure, in reading order."""
    height, width = image.shape[:2]
    scale = WORKING_SIDE / max(height, width)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)
    ink = 1 - cv2.inRange(small, (PAPER_LEVEL,) * 3, (255,) * 3) // 255
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY).astype(np.int16)
    tiles, drawings, labels = [], [], []
    for x, y, w, h, area in cv2.connectedComponentsWithStats(ink)[2][1:].tolist():
        box = (x, y, x + w, y + h)
        solid = area > SOLID_SHARE * w * h
        if solid and h > 6 and w > max(SMALLEST_SIDE, STRIP_ASPECT * h) and h < 2 * SMALLEST_SIDE:
            drawings.append((x, y - 6, x + w, y + h + 6))
        elif min(w, h) < SMALLEST_SIDE:
            labels.append(box)
        elif area > 0.7 * w * h:
            tiles += _cut_at_seams(grey, box)
        else:
            drawings.append(box)
    drawings = _join_overlapping(drawings)
    tiles = [tile for tile in tiles if all(_gap(tile, drawing) > -SMALLEST_SIDE for drawing in drawings)]
    panels = tiles + _attach(labels, drawings)
    boxes = [
        (max(0, int(x0 / scale)), max(0, int(y0 / scale)), min(width, int(x1 / scale)), min(height, int(y1 / scale)))
        for x0, y0, x1, y1 in panels
        if min(x1 - x0, y1 - y0) >= SMALLEST_SIDE
    ]
    return sorted(boxes, key=lambda box: (box[1] * 12 // height, box[0])) or [(0, 0, width, height)]


def _cut_at_seams(grey: np.ndarray, box: PixelBox) -> list[PixelBox]:
    x0, y0, x1, y1 = box
    for upright, part in enumerate((grey[y0:y1, x0:x1], grey[y0:y1, x0:x1].T)):
        margin = max(SMALLEST_SIDE, part.shape[1] // 8)
        shares = (np.abs(part[2:] - part[:-2]) > SEAM_STEP).mean(axis=1)[margin:-margin]
        if shares.size and shares.max() > SEAM_SHARE:
            at = int(shares.argmax()) + margin + 1
            halves = [(x0, y0, x0 + at, y1), (x0 + at, y0, x1, y1)]
            if not upright:
                halves = [(x0, y0, x1, y0 + at), (x0, y0 + at, x1, y1)]
            return [tile for half in halves for tile in _cut_at_seams(grey, half)]
    return [box]


def _gap(a: PixelBox, b: PixelBox) -> int:
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])


def _union(a: PixelBox, b: PixelBox) -> PixelBox:
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def _join_overlapping(boxes: list[PixelBox]) -> list[PixelBox]:
    joined: list[PixelBox] = []
    for box in boxes:
        while touching := next((other for other in joined if _gap(box, other) < 0), None):
            joined.remove(touching)
            box = _union(box, touching)
        joined.append(box)
    return joined


def _attach(labels: list[PixelBox], drawings: list[PixelBox]) -> list[PixelBox]:
    grown = list(drawings)
    for label in labels if drawings else []:
        gap, nearest = min((_gap(label, drawing), index) for index, drawing in enumerate(drawings))
        if gap < LABEL_REACH:
            grown[nearest] = _union(grown[nearest], label)
    return grown
