import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.regions import GRAZE, find_regions
from documents.extraction.pdf.scene import Scene

places, lengths = st.integers(0, 600), st.integers(6, 200)
boxes = st.builds(lambda x, y, width, height: Box(x, y, x + width, y + height), places, places, lengths, lengths)
quick = settings(derandomize=True, max_examples=100, deadline=None)


@quick
@given(boxes, boxes)
def test_boxes_overlap_exactly_when_their_gap_is_negative(a, b):
    assert (a.gap(b) < 0) == (b.gap(a) < 0) == (a.share_in(b) > 0)
    assert a.share_in(hull([a, b])) == 1


@quick
@given(boxes, st.sampled_from([0, 90, 180, 270]))
def test_turning_a_box_agrees_with_pymupdf(box, angle):
    matrix = pymupdf.Matrix(angle) * pymupdf.Matrix(1, 0, 0, 1, 30, 70)
    assert box.transformed(matrix) == pytest.approx(tuple(pymupdf.Rect(box) * matrix), abs=0.01)


@quick
@given(st.lists(boxes, max_size=12))
def test_a_figure_never_reaches_across_body_text(drawn):
    text, caption = Box(0, 300, 800, 340), Box(0, 810, 800, 830)
    graphics = [box for box in drawn if box.gap(text) > 0]
    scene = Scene(Box(0, 0, 800, 850), [], graphics, barriers=[text, caption], has_body=True)
    assert all(region.y0 >= text.y1 - GRAZE for region in find_regions([caption], scene).values())
