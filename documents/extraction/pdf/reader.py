"""Reading a PDF from start to finish."""

import re
from collections.abc import Iterator

import pymupdf

from documents.extraction.pdf import ocr
from documents.extraction.pdf.abstract import find_abstract
from documents.extraction.pdf.doi import find_doi
from documents.extraction.pdf.pairing import find_figures
from documents.extraction.pdf.layout import Layout, lay_out
from documents.extraction.pdf.lines import TEXT_FLAGS, Line, read_lines
from documents.extraction.pdf.title import find_title
from documents.extraction.problems import MAX_PAGES, MAX_SCANNED_PAGES, problem
from documents.extraction.results import Document, Figure, Problem

SCAN_LETTERS = 200  # a page; a scan's only text is the library's stamp
END_MARK_WITHIN = 2048  # bytes of the end of a whole file
CITED_FIGURE = re.compile(r"(?<!ary )(?<!tal )(?<!ata )F(?:ig(?:ure)?s?|IG(?:URE)?S?)\.? ?(\d{1,2})(?!\d)")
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
        layout = lay_out(_read_pages(pdf, document.problems))
        _read_front_matter(pdf, layout, document)
        yield
        document.figures = find_figures(layout)
        document.problems += _missing_figures(layout, document.figures)


def _read_pages(pdf: pymupdf.Document, problems: list[Problem]) -> list[tuple[pymupdf.Page, list[Line]]]:
    if len(pdf) > MAX_PAGES:
        problems.append(problem("too_many_pages", len(pdf)))
    pages = [pdf[index] for index in range(min(len(pdf), MAX_PAGES))]
    lines = [read_lines(page.get_textpage(flags=TEXT_FLAGS)) for page in pages]
    scans = [page for page, found in zip(pages, lines, strict=True) if _is_scan(page, found)]
    if len(scans) > len(pages) / 2 and not any(sum(len(l.text) for l in found) > 1500 for found in lines[1:]):
        if not ocr.language_data():
            problems.append(problem("no_text", "this scan, since Tesseract is not installed"))
        else:
            problems.append(problem("scanned"))
            for page in scans[:MAX_SCANNED_PAGES]:
                lines[page.number] = ocr.recognise(page)
            if len(scans) > MAX_SCANNED_PAGES:
                problems.append(problem("no_text", f"this scan beyond its first {MAX_SCANNED_PAGES} pages"))
    if not any(lines) and not any(found.name == "no_text" for found in problems):
        problems.append(problem("no_text", "this PDF"))
    return list(zip(pages, lines, strict=True))


def _is_scan(page: pymupdf.Page, lines: list[Line]) -> bool:
    return sum(len(line.text) for line in lines) < SCAN_LETTERS and bool(page.get_images())


def _read_front_matter(pdf: pymupdf.Document, layout: Layout, document: Document) -> None:
    metadata = pdf.metadata or {}
    title = find_title(layout, metadata.get("title", ""))
    document.title = title.text if title else ""
    document.abstract = find_abstract(layout, title)
    declared = [metadata.get("subject", "")[:300], metadata.get("title", ""), *XMP_DOI.findall(pdf.get_xml_metadata())]
    document.doi = find_doi(layout, " ".join(declared))


def _missing_figures(layout: Layout, figures: list[Figure]) -> list[Problem]:
    """Citations count from Figure 1 up to the first gap; higher numbers belong to other papers."""
    cited, labels = set(CITED_FIGURE.findall(layout.text)), {figure.label for figure in figures}
    missing, number = [], 1
    while str(number) in cited or f"Figure {number}" in labels:
        missing += [] if f"Figure {number}" in labels else [f"Figure {number}"]
        number += 1
    if not figures and not missing:
        missing = [f"Figure {number}" for number in sorted(cited, key=int)]
    bare = [figure.label for figure in figures if figure.image is None]
    found = (("figures_not_found", missing), ("images_not_found", bare))
    return [problem(name, ", ".join(names)) for name, names in found if names]
