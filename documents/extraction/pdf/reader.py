"""Reading a PDF from start to finish."""

import re
from collections.abc import Iterator

import pymupdf

from documents.extraction.pdf import ocr
from documents.extraction.pdf.abstract import find_abstract
from documents.extraction.pdf.doi import find_doi
from documents.extraction.pdf.pairing import find_figures
from documents.extraction.pdf.labels import cited_but_missing
from documents.extraction.pdf.layout import Layout, lay_out
from documents.extraction.pdf.lines import TEXT_FLAGS, Line, read_lines
from documents.extraction.pdf.title import find_title
from documents.extraction.problems import MAX_PAGES, MAX_SCANNED_PAGES, problem
from documents.extraction.results import Document, Figure, Problem

SCAN_LETTERS = 300  # a page; a scan's only text is the library's stamp
SCAN_COVER = 0.8  # of the page
END_MARK_WITHIN = 2048  # bytes of the end of a whole file
XMP_DOI = re.compile(r"<(?:prism|pdfx|crossmark):doi>([^<]+)", re.IGNORECASE)

pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to standard output


def read_pdf(data: bytes, document: Document) -> Iterator[None]:
    """Fills in `document`, pausing once the text is read and before the costlier figures are."""
    if b"%%EOF" not in data.rstrip(b"\0\r\n ")[-END_MARK_WITHIN:]:
        document.problems.append(problem("truncated"))
    pymupdf.TOOLS.reset_mupdf_warnings()  # they pile up in a long-lived process
    with pymupdf.open(stream=data, filetype="pdf") as pdf:
        if pdf.needs_pass:
            document.problems.append(problem("encrypted"))
            return
        layout = _read_layout(pdf, document.problems)
        _read_front_matter(pdf, layout, document)
        yield
        document.figures = find_figures(layout)
        document.problems += _missing_figures(layout, document.figures)


def _read_layout(pdf: pymupdf.Document, problems: list[Problem]) -> Layout:
    if len(pdf) > MAX_PAGES:
        problems.append(problem("too_many_pages", len(pdf)))
    pages = [pdf[index] for index in range(min(len(pdf), MAX_PAGES))]
    lines = [read_lines(page.get_textpage(flags=TEXT_FLAGS)) for page in pages]
    if scans := _scanned_pages(pages, lines):
        problems += _recognise(scans, lines)
    elif not any(lines):
        problems.append(problem("no_text", "this PDF"))
    return lay_out(pages, lines)


def _scanned_pages(pages: list[pymupdf.Page], lines: list[list[Line]]) -> list[pymupdf.Page]:
    """Pages that show something but have no text, if the whole PDF is so but for a library's cover sheet."""
    bare = [page for page, found in zip(pages, lines, strict=True) if _legible_letters(found) < SCAN_LETTERS]
    if any(page not in bare for page in pages[1:]) or (len(bare) < len(pages) and not _is_one_image(pages[-1])):
        return []
    return [
        page
        for page in bare
        if _is_one_image(page) or (not _legible_letters(lines[page.number]) and page.read_contents())
    ]


def _recognise(scans: list[pymupdf.Page], lines: list[list[Line]]) -> list[Problem]:
    if not ocr.language_data():
        return [problem("no_text", "this scan, since Tesseract is not installed")]
    for page in scans[:MAX_SCANNED_PAGES]:
        lines[page.number] = ocr.recognise(page)
    if not any(lines):
        return [problem("no_text", "this PDF")]
    if len(scans) > MAX_SCANNED_PAGES:
        return [problem("scanned"), problem("no_text", f"this scan beyond its first {MAX_SCANNED_PAGES} pages")]
    return [problem("scanned")]


def _legible_letters(lines: list[Line]) -> int:
    return sum(len(line.text) - line.text.count("\ufffd") - line.text.count(" ") for line in lines)


def _is_one_image(page: pymupdf.Page) -> bool:
    return sum(abs(pymupdf.Rect(image["bbox"])) for image in page.get_image_info()) > SCAN_COVER * abs(page.rect)


def _read_front_matter(pdf: pymupdf.Document, layout: Layout, document: Document) -> None:
    metadata = pdf.metadata or {}
    title = find_title(layout, metadata.get("title", ""))
    document.title = title.text if title else ""
    document.abstract = find_abstract(layout, title)
    declared = [metadata.get("subject", "")[:300], metadata.get("title", ""), *XMP_DOI.findall(pdf.get_xml_metadata())]
    document.doi = find_doi(layout, " ".join(declared))


def _missing_figures(layout: Layout, figures: list[Figure]) -> list[Problem]:
    missing = {
        "figures_not_found": cited_but_missing(layout.text, {figure.label for figure in figures}),
        "images_not_found": [figure.label for figure in figures if figure.image is None],
    }
    return [problem(name, ", ".join(labels)) for name, labels in missing.items() if labels]
