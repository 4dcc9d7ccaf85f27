"""The shipped splitter, on drawn figures."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents.extraction.panels.splitting import in_reading_order, split_figure

BLACK = (0, 0, 0)


def paper(width, height, level=255):
    return np.full((height, width, 3), level, np.uint8)


def write(figure, text, x, y, colour=BLACK):
    cv2.putText(figure, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, colour, 1, cv2.LINE_AA)


def draw_micrograph(figure, box, ground=(10, 10, 10), stain=(40, 220, 60)):
    left, top, right, bottom = box
    tile = np.full((bottom - top, right - left, 3), ground, np.uint8)
    random = np.random.default_rng(box)
    for x, y, radius in random.integers((0, 0, 3), (right - left, bottom - top, 12), (tile.size // 4000, 3)).tolist():
        cv2.circle(tile, (x, y), radius, stain, -1)
    figure[top:bottom, left:right] = cv2.GaussianBlur(tile, (0, 0), 2)


def draw_bar_chart(figure, box):
    left, top, right, bottom = box
    axis, base = left + 50, bottom - 35
    cv2.polylines(figure, [np.array([(axis, top), (axis, base), (right, base)])], False, BLACK, 2)
    for tick, y in enumerate(np.linspace(base, top + 15, 5).astype(int).tolist()):
        write(figure, str(25 * tick), left, y + 5)
    step = (right - axis) // 4
    for bar, share in enumerate((0.9, 0.4, 0.7, 0.25)):
        x = axis + 15 + bar * step
        cv2.rectangle(figure, (x, round(base - share * (base - top))), (x + step * 2 // 3, base), (90, 90, 90), -1)
        write(figure, f"KO{bar}", x, bottom - 5)


def draw_blots(figure, box):
    left, top, right, bottom = box
    step = (bottom - top) // 4
    for y, protein in zip(range(top, bottom, step), ("Shh", "Gli1", "Ptch", "Actin"), strict=False):
        strip = np.full((step - 12, right - left - 80, 3), 205, np.uint8)
        for x in range(35, strip.shape[1] - 20, 62):
            cv2.ellipse(strip, (x, len(strip) // 2), (23, 4 + (x + y) % 6), 0, 0, 360, (30, 30, 30), -1)
        figure[y : y + len(strip), left : right - 80] = cv2.GaussianBlur(strip, (0, 0), 2)
        write(figure, protein, right - 70, y + step // 2)


def grid(rows, columns, side, gutter):
    step = side + gutter
    boxes = [(x * step, y * step, x * step + side, y * step + side) for y in range(rows) for x in range(columns)]
    return boxes, (columns * step - gutter, rows * step - gutter)


def assert_boxes(found, expected, within):
    assert len(found) == len(expected), found
    assert np.abs(np.array(found) - expected).max() <= within, found


@pytest.mark.parametrize(("rows", "columns", "side", "gutter"), [(2, 3, 380, 20), (5, 6, 200, 4), (1, 5, 260, 8)])
def test_tiles_are_cut_at_white_gutters(rows, columns, side, gutter):
    boxes, size = grid(rows, columns, side, gutter)
    figure = paper(*size)
    for box in boxes:
        draw_micrograph(figure, box)
    assert_boxes(split_figure(figure), boxes, within=2)


@pytest.mark.parametrize("gutter", [0, 10], ids=["touching", "black gutters"])
def test_tiles_are_cut_without_white_between_them(gutter):
    boxes, size = grid(2, 3, 380, gutter)
    figure = paper(*size, level=0)
    for index, box in enumerate(boxes):
        draw_micrograph(figure, box, ground=[(225, 170, 200), (170, 130, 175)][index % 2], stain=(90, 40, 130))
    assert_boxes(split_figure(figure), boxes, within=gutter + 2)


def test_labels_stay_with_their_chart_and_a_stack_of_blots_is_one_panel():
    chart, blots = (50, 50, 520, 420), (660, 70, 1150, 390)
    tiles = [(50, 520, 400, 860), (420, 520, 770, 860), (790, 520, 1140, 860)]
    figure = paper(1200, 900)
    draw_bar_chart(figure, chart)
    draw_blots(figure, blots)
    for tile in tiles:
        draw_micrograph(figure, tile)
        write(figure, "Control", tile[0] + 130, tile[1] - 15)
    for letter, x, y in (("A", 10, 30), ("B", 610, 30), ("C", 10, 500)):
        write(figure, letter, x, y)
    assert_boxes(split_figure(figure), [chart, blots, *tiles], within=40)


@pytest.mark.parametrize("draw", [draw_micrograph, draw_bar_chart])
def test_a_single_panel_stays_whole(draw):
    figure, box = paper(700, 520), (20, 20, 680, 500)
    draw(figure, box)
    assert_boxes(split_figure(figure), [box], within=30)


def test_a_blank_figure_is_one_panel():
    assert split_figure(paper(300, 200)) == [(0, 0, 300, 200)]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from([1, 2, 7, 90, 1300]), st.sampled_from([1, 3, 40, 900]), st.integers(1, 12), st.integers(0, 99))
def test_any_image_gives_boxes_with_pixels_inside_it(width, height, patches, seed):
    colours = np.random.default_rng(seed).choice(np.array([0, 128, 255], np.uint8), (patches, patches, 3))
    figure = cv2.resize(colours, (width, height), interpolation=cv2.INTER_NEAREST)
    figure.flags.writeable = False
    boxes = split_figure(figure)
    assert boxes
    for left, top, right, bottom in boxes:
        assert 0 <= left < right <= width
        assert 0 <= top < bottom <= height
        assert {type(side) for side in (left, top, right, bottom)} == {int}


def test_reading_order_forgives_uneven_tops_and_reads_rows_beside_a_tall_panel():
    ordered = [(0, 8, 90, 300), (100, 0, 190, 90), (200, 4, 290, 90), (100, 104, 190, 190), (200, 100, 290, 190)]
    assert in_reading_order(ordered[::-1]) == ordered
