"""Getting what can be had from a PDF that is cut short or corrupt, and noticing that it is."""

import contextlib
import re

import pymupdf

END_MARK_WITHIN = 2048  # bytes of the end of a whole file
# MuPDF carries on past these with a part of the page left blank. Its other warnings lose nothing.
LOST_CONTENT = re.compile(r"content stream is not a stream|padding truncated image|cannot load object|is no image dict")
MUPDF_ERRORS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)

pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to standard output


def is_truncated(data: bytes) -> bool:
    return b"%%EOF" not in data.rstrip(b"\0\r\n ")[-END_MARK_WITHIN:]


def has_lost_content() -> bool:
    """Since the PDF was opened."""
    return bool(LOST_CONTENT.search(pymupdf.TOOLS.mupdf_warnings()))


def loadable_pages(pdf: pymupdf.Document, most: int) -> list[pymupdf.Page]:
    if not len(pdf):
        _rebuild_page_list(pdf)
    pages = []
    for index in range(min(len(pdf), most)):
        with contextlib.suppress(*MUPDF_ERRORS):
            pages.append(pdf[index])
    return pages


def _rebuild_page_list(pdf: pymupdf.Document) -> None:
    """The list of pages is often the last thing in the file, and the first to be lost."""
    references = []
    for xref in range(1, pdf.xref_length()):
        with contextlib.suppress(*MUPDF_ERRORS):
            if pdf.xref_get_key(xref, "Type")[1] == "/Page":
                references.append(f"{xref} 0 R")
    tree, catalogue = pdf.get_new_xref(), pdf.get_new_xref()
    pdf.update_object(tree, f"<</Type/Pages/Count {len(references)}/Kids[{' '.join(references)}]>>")
    pdf.update_object(catalogue, f"<</Type/Catalog/Pages {tree} 0 R>>")
    pdf.xref_set_key(-1, "Root", f"{catalogue} 0 R")
    for reference in references:
        pdf.xref_set_key(int(reference.split()[0]), "Parent", f"{tree} 0 R")
