"""Scanned articles: recognising their text with Tesseract, and evening out what recognition gives."""

import functools
import re
import statistics
from dataclasses import replace

import pymupdf

from documents.extraction.pdf.lines import TEXT_FLAGS, Line, read_lines
from documents.extraction.pdf.rendering import POINTS_PER_INCH, capped_scale
from documents.extraction.problems import MAX_SCANNED_PAGES, problem
from documents.extraction.results import Problem

OCR_DPI = 250  # enough for 7-point captions
OCR_FONT = "GlyphLessFont"
STAMP_LETTERS = 300  # a page; a scan's only text is the library's stamp
SCAN_COVER = 0.8  # of the page
SIZE_NOISE = 0.3  # a word's size is guessed from its width
SMALL_CAPITALS_FIGURE = re.compile(r"^F[iI1l][cCG](?=(?:ure|URE|\.) ?\d)")
WORD_OR_NUMBER = re.compile(r"[A-Za-z]{3}|\d\d|^\d$")


def add_recognised_text(pages: list[pymupdf.Page], lines: list[list[Line]]) -> list[Problem]:
    """Fills in `lines` if the PDF is a scan, or text that was turned into outlines."""
    scans = _scanned(pages, lines)
    if scans and not _language_data():
        return [problem("no_text", "this scan, since Tesseract is not installed")]
    recognised = {index: _recognise(pages[index]) for index in scans[:MAX_SCANNED_PAGES]}
    if max(map(_letters, recognised.values()), default=0) < STAMP_LETTERS <= max(map(_letters, lines), default=0):
        scans, recognised = [], {}  # a page of text, and then pictures
    for index, found in recognised.items():
        lines[index] = found
    lines[:] = map(_evened, lines)
    if not any(lines):
        return [problem("no_text", "this PDF")]
    problems = [problem("scanned")] if scans else []
    if len(scans) > MAX_SCANNED_PAGES:
        problems.append(problem("no_text", f"this scan beyond its first {MAX_SCANNED_PAGES} pages"))
    return problems


def _scanned(pages: list[pymupdf.Page], lines: list[list[Line]]) -> list[int]:
    """A manuscript's plates have no text either, so only a cover sheet may have any, and plates are not most pages."""
    letters = list(map(_letters, lines))
    if any(count >= STAMP_LETTERS for count in letters[1:]):
        return []
    scans = [
        index
        for index, (page, count) in enumerate(zip(pages, letters, strict=True))
        if count < STAMP_LETTERS and (_is_one_image(page) or (not any(letters) and page.get_bboxlog()))
    ]
    return scans if 2 * len(scans) > sum(count < STAMP_LETTERS for count in letters) else []


def _letters(lines: list[Line]) -> int:
    text = "".join([line.text for line in lines])
    return len(text) - text.count("\ufffd") - text.count(" ")


def _is_one_image(page: pymupdf.Page) -> bool:
    return sum(abs(pymupdf.Rect(image["bbox"])) for image in page.get_image_info()) > SCAN_COVER * abs(page.rect)


@functools.cache
def _language_data() -> str | None:
    try:
        return pymupdf.get_tessdata()
    except RuntimeError:
        return None


def _recognise(page: pymupdf.Page) -> list[Line]:
    dpi = max(round(capped_scale(page.rect, OCR_DPI) * POINTS_PER_INCH), 1)
    return read_lines(page.get_textpage_ocr(flags=TEXT_FLAGS, dpi=dpi, full=True, tessdata=_language_data()))


def _evened(lines: list[Line]) -> list[Line]:
    """One size for the running text, and none of the stray letters that Tesseract sees in pictures."""
    if not lines or any(line.font != OCR_FONT for line in lines):
        return lines
    lines = [line for line in lines if WORD_OR_NUMBER.search(line.text)]
    usual = statistics.median([line.size for line in lines for _ in line.text.split()] or [0])
    return [
        replace(
            line,
            text=(text := SMALL_CAPITALS_FIGURE.sub("Fig", line.text)),
            typeset=text,
            size=round(usual) if abs(line.size - usual) < SIZE_NOISE * usual else line.size,
            box=line.box.padded(1)._replace(
                y0=line.box.y0 - 0.35 * usual
            ),  # the baseline given is under the descenders
        )
        for line in lines
    ]
