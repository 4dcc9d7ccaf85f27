"""Recognising the text of scanned pages, where Tesseract is installed."""

import functools

import pymupdf

from documents.extraction.pdf.lines import TEXT_FLAGS, Line, read_lines
from documents.extraction.pdf.rendering import POINTS_PER_INCH, capped_scale

OCR_DPI = 200  # enough for 7-point captions


@functools.cache
def language_data() -> str | None:
    try:
        return pymupdf.get_tessdata()
    except RuntimeError:
        return None


def recognise(page: pymupdf.Page) -> list[Line]:
    dpi = max(round(capped_scale(page.rect, OCR_DPI) * POINTS_PER_INCH), 1)
    return read_lines(page.get_textpage_ocr(flags=TEXT_FLAGS, dpi=dpi, full=True, tessdata=language_data()))
