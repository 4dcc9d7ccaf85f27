"""Finding what may be a panel's letter: a character that stands by itself, as text in the PDF or as ink."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from documents.extraction.caption_parts.marks import plain
from documents.extraction.panels.letters import shapes
from documents.extraction.results import PixelBox, PrintedLetter

LOWEST = 6  # pixels; nothing smaller can be read
HEIGHTS = (0.006, 0.13)  # of the figure's longer side
LEAST_CONTRAST = 60  # of 255
MOST_GLYPHS = 300  # a figure with more is speckled, and its largest are read
EDGE = 3  # times a glyph's height; further inside a panel it is data
WORD_GAP = 0.45  # times a glyph's height; closer ink is part of the same word
LEAST_LIKELY = 0.2
SHORT_LETTERS = "acemnorsuvwxz"
X_HEIGHT = 0.73  # of a capital's


@dataclass(frozen=True)
class Glyph:
    letter: str  # with its primes
    box: PixelBox
    size: float  # the height of a capital in its type, in pixels
    certainty: float
    is_bracketed: bool = False

    @property
    def base(self) -> str:
        return self.letter[0].upper()

    @property
    def type(self) -> tuple[float, bool, bool]:
        return self.size, self.letter.isupper(), self.is_bracketed


def printed_glyphs(letters: Sequence[PrintedLetter]) -> list[Glyph]:
    return [Glyph(text[0] + plain(text)[1:], (x0, y0, x1, y1), y1 - y0, 1) for text, x0, y0, x1, y1 in letters]


def inked_glyphs(grey: np.ndarray, threshold: int, panels: np.ndarray) -> list[Glyph]:
    """Dark on light and light on dark, where `threshold` parts the two. A shape that two letters share gives both."""
    boxes, is_dark = _blobs(grey, threshold)
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    least, most = np.multiply(HEIGHTS, max(grey.shape))
    sized = np.flatnonzero((height >= max(LOWEST, least)) & (height <= most) & (width <= 1.6 * height))
    sized = sized[np.argsort(-height[sized], kind="stable")]
    sized = sized[~_is_deep_inside(boxes[sized], panels)][:MOST_GLYPHS]
    found, inputs = [], []
    for index, box, primes, is_bracketed in _standing_alone(sized, boxes, is_dark):
        patch = grey[box[1] : box[3], box[0] : box[2]]
        darkest, lightest, *_ = cv2.minMaxLoc(patch)
        around = grey[max(box[1] - 2, 0) : box[3] + 2, max(box[0] - 2, 0) : box[2] + 2]
        paper = (cv2.sumElems(around)[0] - cv2.sumElems(patch)[0]) / max(around.size - patch.size, 1)
        ink = darkest if is_dark[index] else lightest
        if abs(ink - paper) >= LEAST_CONTRAST:
            found.append((box, primes, is_bracketed))
            inputs.append(shapes.as_input(shapes.stretched(patch, paper, ink)))
    if not found:
        return []
    probabilities, glyphs = shapes.shape_probabilities(np.array(inputs)), []
    for row, shape in np.argwhere(probabilities >= LEAST_LIKELY).tolist():
        box, primes, is_bracketed = found[row]
        for letter in shapes.letters_with(shape):
            size = (box[3] - box[1]) / (X_HEIGHT if letter in SHORT_LETTERS else 1)
            glyphs.append(Glyph(letter + "'" * primes, box, size, float(probabilities[row, shape]), is_bracketed))
    return glyphs


def _blobs(grey: np.ndarray, threshold: int) -> tuple[np.ndarray, np.ndarray]:
    """The box of each patch of ink, and whether it is dark. Light patches are the holes in dark ones."""
    outlines, _ = cv2.findContours((grey < threshold).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return np.empty((0, 4), np.int16), np.empty(0, bool)
    points, lengths = np.concatenate(outlines)[:, 0], np.fromiter(map(len, outlines), int)
    starts = lengths.cumsum() - lengths
    boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts) + 1]).astype(np.int16)
    following = np.arange(1, len(points) + 1)
    following[starts + lengths - 1] = starts
    x, y = points.T
    is_dark = (
        np.add.reduceat(x * y[following] - x[following] * y, starts) <= 0
    )  # holes are outlined the other way round
    boxes[~is_dark] += np.array([1, 1, -1, -1], np.int16)  # a hole's outline runs around it
    return boxes, is_dark


def _is_deep_inside(boxes: np.ndarray, panels: np.ndarray) -> np.ndarray:
    x0, y0, x1, y1 = boxes.T[:, :, None]
    edge = EDGE * (y1 - y0)
    is_within = (x0 > panels[:, 0]) & (x1 < panels[:, 2])
    return (is_within & (y0 > panels[:, 1] + edge) & (y1 < panels[:, 3] - edge)).any(1)


def _standing_alone(
    indexes: np.ndarray, boxes: np.ndarray, is_dark: np.ndarray
) -> Iterator[tuple[int, PixelBox, int, bool]]:
    """The blobs that are not part of a word, each with its box, its number of primes and whether it has a bracket."""
    own = boxes[indexes].T[:, :, None]
    reach = (WORD_GAP * (own[3] - own[1])).astype(np.int16) + 1
    left, top, right, bottom = np.ascontiguousarray(boxes.T)
    is_near = (left < own[2] + reach) & (right > own[0] - reach) & (top < own[3] + reach) & (bottom > own[1] - reach)
    rows, near = np.divmod(np.flatnonzero(is_near), len(boxes))
    x0, y0, x1, y1 = boxes[indexes[rows]].T
    left, top, right, bottom = boxes[near].T
    size, width, height = y1 - y0, right - left, bottom - top
    is_alike = (is_dark[near] == is_dark[indexes[rows]]) & (near != indexes[rows]) & (height < 2.2 * size)
    is_level = np.minimum(bottom, y1) - np.maximum(top, y0) > 0.3 * np.minimum(height, size)
    is_right = left + right > 2 * x1 - 2
    is_bracket = is_alike & is_level & (height >= 1.1 * size) & (width <= 0.4 * height) & (bottom >= y1)
    is_prime = (
        is_alike & is_right & (bottom < y0 + 0.6 * size) & (bottom > y0) & (width < 0.4 * size) & (height > 0.15 * size)
    )
    is_dot = is_alike & (bottom <= y0) & (left < x1) & (right > x0) & (height < 0.4 * size) & (x1 - x0 < 0.5 * size)
    is_in_line = np.minimum(abs(bottom - y1), abs(top - y0)) <= 0.12 * size + 0.5
    is_letter = is_alike & is_in_line & (height > 0.55 * size) & ~is_bracket & ~is_prime
    is_its_letter = (is_dark[near] != is_dark[indexes[rows]]) & (left < x0) & (right > x1) & (top < y0) & (bottom > y1)
    is_counter = is_its_letter & (height < 1.3 * size + 4)  # the hole in an O or a D
    crowded, brackets, primes, dots = (
        np.bincount(rows, weights, len(indexes))
        for weights in (is_letter | is_counter, is_bracket & is_right, is_prime, is_dot * (y0 - top))
    )
    for row in np.flatnonzero((crowded == 0) & (primes <= 3)).tolist():
        x0, y0, x1, y1 = boxes[indexes[row]].tolist()
        yield indexes[row], (x0, max(y0 - int(dots[row]), 0), x1, y1), int(primes[row]), bool(brackets[row])
