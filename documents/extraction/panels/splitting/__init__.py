"""Split a compound figure into its panels."""

import cv2
import numpy as np

from documents.extraction.panels.splitting.snapping import ink_box, snap
from documents.extraction.results import PixelBox


def split_figure(image: np.ndarray) -> list[PixelBox]:
    """The panels of an RGB figure, in reading order. Where none is found, the figure is its one panel."""
    from documents.extraction.panels.splitting.detector import detect_panels  # imports torch, which takes seconds

    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    whole = (0, 0, image.shape[1], image.shape[0])
    boxes = [box for rough in detect_panels(image) if (box := snap(grey, rough))]
    return in_reading_order(boxes) or [ink_box(grey, whole) or whole]


def in_reading_order(boxes: list[PixelBox]) -> list[PixelBox]:
    """Row by row from the left. A box begins a new row if it starts below the middle of any box in the last."""
    rows: list[list[PixelBox]] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        if rows and all(box[1] < (top + bottom) / 2 for _, top, _, bottom in rows[-1]):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [box for row in rows for box in sorted(row)]
