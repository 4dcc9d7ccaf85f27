"""Rectangles on a page. PyMuPDF's own Rect is too slow for the thousands of comparisons that a page takes."""

from collections.abc import Iterable
from typing import NamedTuple

import pymupdf

NEARLY_ALL = 0.9  # boxes of text are a little larger than its ink


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return self.width * self.height

    def x_overlap(self, other: "Box") -> float:
        """Negative where there is a gap."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def y_overlap(self, other: "Box") -> float:
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def gap(self, other: "Box") -> float:
        """Negative where the two overlap."""
        return max(self.x0 - other.x1, other.x0 - self.x1, self.y0 - other.y1, other.y0 - self.y1)

    def share_in(self, other: "Box") -> float:
        if self.y0 >= other.y1 or self.y1 <= other.y0:  # as most are, and this is far quicker
            return 0
        return max(self.x_overlap(other), 0) * max(self.y_overlap(other), 0) / (self.area or 1)

    def is_within(self, other: "Box") -> bool:
        return self.share_in(other) > NEARLY_ALL

    def padded(self, margin: float) -> "Box":
        return Box(self.x0 - margin, self.y0 - margin, self.x1 + margin, self.y1 + margin)

    def flipped(self) -> "Box":
        """Mirrored top to bottom, so that code which looks one way can look the other."""
        return Box(self.x0, -self.y1, self.x1, -self.y0)

    def transformed(self, matrix: pymupdf.Matrix) -> "Box":
        """By a shift and quarter turns."""
        a, b, c, d, e, f = matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f
        x0, x1 = sorted((a * self.x0 + c * self.y0 + e, a * self.x1 + c * self.y1 + e))
        y0, y1 = sorted((b * self.x0 + d * self.y0 + f, b * self.x1 + d * self.y1 + f))
        return Box(x0, y0, x1, y1)


def hull(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return Box(min(x0), min(y0), max(x1), max(y1))
