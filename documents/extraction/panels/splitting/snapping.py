"""Moving the sides of a roughly placed box onto the gutter, seam or ink that they stand for."""

import cv2
import numpy as np

from documents.extraction.results import PixelBox

PAPER_LEVEL = 240  # lighter than this is blank paper, allowing for JPEG ringing
SEAM_STEP = 10  # grey levels between two tiles
SEAM_SHARE = 0.7  # of a side's length: less is a coincidence of texture or lettering
FIGURE_SLACK = 0.025  # how far a side may move, as a share of the figure
PANEL_SLACK = 0.12  # and of the panel
SAMPLES = 128  # points looked at along a side


def snap(grey: np.ndarray, rough: np.ndarray) -> PixelBox | None:
    """The exact box, or None if there is only paper in it."""
    height, width = grey.shape
    left, top, right, bottom = rough.round().clip(0, (width, height) * 2).astype(int).tolist()
    if right <= left or bottom <= top:
        return None
    slack = FIGURE_SLACK * max(height, width)
    across = _snap_span(grey[top : bottom : 1 + (bottom - top) // SAMPLES], left, right, slack)
    down = _snap_span(grey.T[left : right : 1 + (right - left) // SAMPLES], top, bottom, slack)
    return ink_box(grey, (across[0], down[0], across[1], down[1]))


def ink_box(grey: np.ndarray, box: PixelBox) -> PixelBox | None:
    """The box without its blank margins, or None if it is all blank."""
    left, top, right, bottom = box
    x, y, width, height = cv2.boundingRect((grey[top:bottom, left:right] < PAPER_LEVEL).view(np.uint8))
    return (left + x, top + y, left + x + width, top + y + height) if width else None


def _snap_span(band: np.ndarray, start: int, end: int, slack: float) -> tuple[int, int]:
    reach = int(min(slack, PANEL_SLACK * (end - start)))
    length = band.shape[1]
    return _snap_start(band, start, reach), length - _snap_start(band[:, ::-1], length - end, reach)


def _snap_start(band: np.ndarray, start: int, reach: int) -> int:
    """The nearest column at which a panel can begin: after paper, after a seam, or at the figure's border."""
    first = max(0, start - reach)
    columns = band[:, first : start + reach + 1].astype(np.int16)
    is_blank = columns.min(0) >= PAPER_LEVEL
    if is_blank[start - first]:
        return start
    # Resampling spreads a seam over two pixels.
    is_seam = (np.abs(columns[:, 2:] - columns[:, :-2]) > SEAM_STEP).mean(0) > SEAM_SHARE
    can_begin = np.zeros(columns.shape[1], bool)
    can_begin[0] = first == 0
    can_begin[1:] = is_blank[:-1]
    can_begin[1:-1] |= is_seam & ~is_blank[2:]  # a seam into paper is the end of the neighbour
    places = first + np.flatnonzero(can_begin)
    return int(places[np.abs(places - start).argmin()]) if places.size else start
