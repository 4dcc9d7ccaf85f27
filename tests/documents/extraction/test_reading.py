"""Bad input gives a named problem and keeps what could be read."""

import re
import shutil

import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction import reading
from documents.extraction.pdf import reader, scans
from documents.extraction.reading import read_document
from tests.pdfs import FIGURES, TITLE, make_pdf, to_bytes

PDF = make_pdf()


def names(document):
    return [problem.name for problem in document.problems]


def scan_of(data):
    scan = pymupdf.open()
    for page in pymupdf.open(stream=data):
        scan.new_page().insert_image(page.rect, stream=page.get_pixmap(dpi=200).tobytes("jpg"))
    return to_bytes(scan)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"", "empty"),
        (b"title,abstract\n", "not_a_pdf"),
        (b"<!DOCTYPE html><html><body>Please log in<br></body></html>", "not_a_pdf"),
        (b"<", "not_a_pdf"),
        (b"%PDF-1.7 and nothing else %%EOF", "damaged"),
        (b"\x89PNG\r\n\x1a\n", "unreadable_image"),
    ],
)
def test_files_that_are_not_articles(data, name):
    assert names(read_document(data)) == [name]


@pytest.mark.parametrize(("password", "problems", "figures"), [("secret", ["encrypted"], 0), ("", [], 2)])
def test_a_password_stops_reading_but_a_ban_on_copying_does_not(password, problems, figures):
    locks = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner", "user_pw": password, "permissions": 0}
    document = read_document(pymupdf.open(stream=PDF).tobytes(**locks))
    assert (names(document), len(document.figures)) == (problems, figures)


def test_a_download_that_broke_off_keeps_its_first_pages():
    document = read_document(PDF[: len(PDF) * 9 // 10])
    assert (names(document)[0], document.title, document.figures[0].caption) == ("truncated", TITLE, FIGURES[0][0])


def test_pages_are_found_when_their_list_is_lost():
    without_list = re.sub(rb"/Type ?/(Pages|Catalog)|/Kids|/Count", lambda found: b" " * len(found[0]), PDF)
    document = read_document(without_list[: without_list.rindex(b"\nxref")])
    assert (names(document), document.title, len(document.figures)) == (["truncated"], TITLE, 2)


def test_a_page_that_lost_its_content_is_reported():
    pdf = pymupdf.open(stream=PDF)
    pdf.xref_set_key(pdf[2].xref, "Contents", f"{pdf.pdf_catalog()} 0 R")
    document = read_document(pdf.tobytes())
    assert (names(document), len(document.figures)) == (["damaged"], 1)


def test_a_blank_pdf_has_no_text():
    (pdf := pymupdf.open()).new_page()
    assert names(read_document(to_bytes(pdf))) == ["no_text"]


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
def test_a_scan_is_recognised():
    document = read_document(scan_of(make_pdf(figures=[("A stained section of the limb.", ["light_microscopy"])])))
    [figure] = document.figures
    assert (names(document), document.title, figure.label) == (["scanned"], TITLE, "Figure 1")
    assert figure.box == pytest.approx((210, 62, 385, 212), abs=15)


def test_a_scan_without_tesseract_says_so(monkeypatch):
    monkeypatch.setattr(scans, "_language_data", lambda: None)
    document = read_document(scan_of(PDF))
    assert (names(document), document.figures) == (["no_text"], [])
    assert "Tesseract" in document.problems[0].message


def test_limits_of_size_and_pages(monkeypatch):
    monkeypatch.setattr(reader, "MAX_PAGES", 2)
    document = read_document(PDF)
    assert (names(document), len(document.figures)) == (["too_many_pages"], 1)
    monkeypatch.setattr(reading, "MAX_BYTES", len(PDF) - 1)
    assert names(read_document(PDF)) == ["too_large"]


def test_a_poster_sized_page_still_gives_a_sharp_figure():
    pdf = pymupdf.open(stream=PDF)
    pdf[1].set_mediabox(pymupdf.Rect(0, -2158, 3000, 842))
    figure = read_document(to_bytes(pdf)).figures[0]
    assert figure.width == pytest.approx(495 * 150 / 72, abs=8)


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(10, len(PDF)), st.binary(min_size=50, max_size=400))
def test_corruption_anywhere_leaves_figures_or_a_problem(at, noise):
    document = read_document(PDF[:at] + noise + PDF[at + len(noise) :])
    assert len(document.figures) == 2 or document.problems
