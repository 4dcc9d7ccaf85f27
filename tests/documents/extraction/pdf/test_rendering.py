import pytest

from documents.extraction.images import MAX_FIGURE_SIDE, decode
from documents.extraction.pdf.rendering import render_region
from documents.extraction.reading import read_document
from tests.pdfs import make_pdf

PDF = make_pdf()


def test_zoom_shows_the_same_figure_with_more_pixels():
    figure = read_document(PDF).figures[0]
    sharper = decode(render_region(PDF, figure.page, figure.box, 300))
    assert sharper.shape[:2] == pytest.approx((2 * figure.height, 2 * figure.width), abs=3)
    assert sharper.mean(axis=(0, 1)) == pytest.approx(decode(figure.image).mean(axis=(0, 1)), abs=3)


def test_zoom_is_capped():
    assert 0.99 * MAX_FIGURE_SIDE < decode(render_region(PDF, 2, (0, 60, 595, 90), 100_000)).shape[1] <= MAX_FIGURE_SIDE


@pytest.mark.parametrize(("page", "box"), [(0, (0, 0, 9, 9)), (4, (0, 0, 9, 9)), (1, (900, 900, 950, 950))])
def test_a_place_outside_the_pdf_is_refused(page, box):
    with pytest.raises(ValueError, match="page"):
        render_region(PDF, page, box, 150)
