"""Turning a page, or a part of one, into pixels."""

import contextlib
import itertools
import math
import threading
from collections.abc import Iterator

import numpy as np
import pymupdf

from documents.extraction.images import MAX_FIGURE_SIDE, encode
from documents.extraction.results import PageBox

POINTS_PER_INCH = 72
# MuPDF's cache keeps 256 MB of closed files' images. Emptying it after every file would slow reading by a seventh.
FILES_PER_CACHE = 8

_files_opened = itertools.count(1)
_mupdf = threading.Lock()  # PyMuPDF is not thread-safe, and web servers call render_region from threads


@contextlib.contextmanager
def opened(data: bytes) -> Iterator[pymupdf.Document]:
    with _mupdf:
        pymupdf.TOOLS.reset_mupdf_warnings()
        try:
            with pymupdf.open(stream=data, filetype="pdf") as pdf:
                yield pdf
        finally:
            if next(_files_opened) % FILES_PER_CACHE == 0:
                pymupdf.TOOLS.store_shrink(100)


def render_region(data: bytes, page: int, box: PageBox, dpi: int, turn: int = 0) -> bytes:
    """A JPEG of `box` on a page (counted from 1). Raises ValueError if the PDF has no such place."""
    with opened(data) as pdf:
        if not 1 <= page <= len(pdf):
            raise ValueError(f"The PDF has no page {page}.")
        drawing = pdf[page - 1].get_displaylist()
        region = pymupdf.Rect(box) & drawing.rect
        if region.is_empty:
            raise ValueError(f"The box lies outside page {page}.")
        return encode(np.ascontiguousarray(np.rot90(render(drawing, region, capped_scale(region, dpi)), turn)))


def capped_scale(region: pymupdf.Rect, dpi: float) -> float:
    """Pixels a point: `dpi`, or less where the image would be too large."""
    longest = MAX_FIGURE_SIDE - 2  # each edge is rounded outwards
    return min(dpi / POINTS_PER_INCH, longest / math.ceil(max(region.width, region.height, 1)))


def render(drawing: pymupdf.DisplayList, region: pymupdf.Rect, scale: float) -> np.ndarray:
    pixmap = drawing.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csRGB, alpha=False, clip=region)
    return np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)
