"""Reading a PDF from start to finish."""

import contextlib
import re
from collections.abc import Iterator

import pymupdf

from documents.extraction.pdf import damage
from documents.extraction.pdf.abstract import find_abstract
from documents.extraction.pdf.caption_ends import find_captions
from documents.extraction.pdf.doi import find_doi
from documents.extraction.pdf.labels import cited_but_missing
from documents.extraction.pdf.layout import Layout, lay_out
from documents.extraction.pdf.lines import TEXT_FLAGS, read_lines
from documents.extraction.pdf.pairing import figures_without_images, find_figures
from documents.extraction.pdf.rendering import opened
from documents.extraction.pdf.scans import add_recognised_text
from documents.extraction.pdf.sections import find_sections
from documents.extraction.pdf.title import find_title
from documents.extraction.problems import MAX_PAGES, problem
from documents.extraction.results import Document, Figure, Problem

SURE_TITLE = 1.45  # times the size of the body text
XMP_DOI = re.compile(r"<(?:prism|pdfx|crossmark):doi>([^<]+)", re.IGNORECASE)


def read_pdf(data: bytes, document: Document) -> Iterator[None]:
    """Fills in `document`, pausing once the text is read and before any page is rendered."""
    if is_truncated := damage.is_truncated(data):
        document.problems.append(problem("truncated"))
    with opened(data) as pdf:
        if pdf.needs_pass:
            document.problems.append(problem("encrypted"))
            return
        layout = _read_layout(pdf, document.problems)
        _read_front_matter(pdf, layout, document, may_lack_pages=is_truncated)
        captions = find_captions(layout)
        document.sections = find_sections(layout, captions, document)
        document.figures = figures_without_images(captions, layout)
        yield
        document.figures = find_figures(captions, layout, document.problems)
        if len(layout.pages) > 1 and any(found.name == "no_text" for found in document.problems):
            document.figures = [figure for figure in document.figures if figure.label]  # the rest are unread pages
        document.problems += _missing_figures(layout, document.figures)
        if (damage.has_lost_content() or len(layout.pages) < min(len(pdf), MAX_PAGES)) and not is_truncated:
            document.problems.append(problem("damaged", "parts of its pages are missing"))


def _read_layout(pdf: pymupdf.Document, problems: list[Problem]) -> Layout:
    pages = damage.loadable_pages(pdf, MAX_PAGES)
    if len(pdf) > MAX_PAGES:
        problems.append(problem("too_many_pages", len(pdf)))
    lines = [read_lines(page.get_textpage(flags=TEXT_FLAGS)) for page in pages]
    problems += add_recognised_text(pages, lines)
    return lay_out(pages, lines)


def _read_front_matter(pdf: pymupdf.Document, layout: Layout, document: Document, may_lack_pages: bool) -> None:
    metadata = pdf.metadata or {}
    title = find_title(layout, metadata.get("title", ""))
    if title and may_lack_pages and title.lines[0].size < SURE_TITLE * layout.body_style.size:
        title = None  # a heading from some later page
    document.title = title.text if title else ""
    document.abstract = find_abstract(layout, title)
    document.opening = " ".join(block.text for page in layout.pages[:2] for block in page.blocks)
    declared = [metadata.get("subject", "")[:300], metadata.get("title", "")]
    with contextlib.suppress(*damage.MUPDF_ERRORS):
        declared += XMP_DOI.findall(pdf.get_xml_metadata())
    document.doi = find_doi(layout, " ".join(declared))


def _missing_figures(layout: Layout, figures: list[Figure]) -> list[Problem]:
    missing = {
        "figures_not_found": cited_but_missing(layout.text, {figure.label for figure in figures}),
        "images_not_found": [figure.label for figure in figures if figure.image is None],
    }
    return [problem(name, ", ".join(labels)) for name, labels in missing.items() if labels]
