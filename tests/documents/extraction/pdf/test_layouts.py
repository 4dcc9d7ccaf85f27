"""Each layout that journals print, generated, then read back."""

import pymupdf
import pytest

from documents.extraction.images import decode
from documents.extraction.pdf.geometry import Box
from documents.extraction.pdf.rendering import render_region
from documents.extraction.reading import read_document
from tests.pdfs import (
    BOTTOM,
    LEFT,
    PROSE,
    RIGHT,
    add_page,
    add_title_page,
    draw_figure,
    fill_with_prose,
    to_bytes,
    write,
    write_caption,
)

CHARTS = ["histogram", "line_chart"]
MIXED = ["fluorescence_microscopy", "gel_blot", "histogram"]
TISSUE = ["light_microscopy"]
FIRST = "Sox9 marks the condensing digits. (A) Sections were stained at E12.5 and imaged at the same exposure."
SECOND = "Loss of Sox9 shortens the limb. (A) Lengths of the long bones in mutants and in their littermates."
MORE = "(B) Counts of labelled cells in five embryos of each genotype, with the standard error of the mean shown."


@pytest.fixture
def pdf():
    article = pymupdf.open()
    add_title_page(article)
    return article


def assert_figures(pdf, *expected):
    """Each expected figure is (label, caption, page, box)."""
    document = read_document(to_bytes(pdf))
    assert [(f.label, f.caption, f.page) for f in document.figures] == [figure[:3] for figure in expected]
    for figure, (*_, box) in zip(document.figures, expected, strict=True):
        assert figure.box == pytest.approx(box, abs=6)
        assert figure.width >= Box(*figure.box).width * 150 / 72 - 0.1
    assert document.problems == []
    return document.figures


def draw_table(page, top, rows=5):
    for y in (top, top + 14, top + 14 * rows + 2):
        page.draw_line((LEFT, y), (RIGHT, y), width=0.5)
    for row in range(rows):
        for x, cell in ((LEFT, f"Litter {row}"), (250, f"{row * 7.3:.1f}"), (450, f"{row * 11}")):
            page.insert_text((x, top + 10 + 14 * row), cell, fontsize=8)


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize("kinds", [CHARTS, TISSUE, MIXED, TISSUE * 9], ids=["vector", "raster", "mixed", "tiles"])
def test_a_figure_between_columns_of_text(pdf, columns, kinds):
    page, box = add_page(pdf), (LEFT, 220, RIGHT, 480)
    fill_with_prose(page, 60, 210, columns)
    draw_figure(page, box, kinds)
    fill_with_prose(page, write_caption(page, LEFT, RIGHT, 488, "Figure 1.", FIRST) + 14, BOTTOM, columns)
    assert_figures(pdf, ("Figure 1", FIRST, 2, box))


def test_a_figure_in_the_middle_of_three_columns(pdf):
    page, box = add_page(pdf), (221, 60, 374, 220)
    fill_with_prose(page, 60, BOTTOM, 1, LEFT, 203)
    draw_figure(page, box, TISSUE)
    fill_with_prose(page, write_caption(page, 221, 374, 226, "Fig. 1", FIRST) + 14, BOTTOM, 1, 221, 374)
    fill_with_prose(page, 60, BOTTOM, 1, 392, RIGHT)
    assert_figures(pdf, ("Figure 1", FIRST, 2, box))


def test_figures_side_by_side_keep_their_own_captions(pdf):
    page, left, right = add_page(pdf), (LEFT, 60, 290, 240), (304, 60, RIGHT, 240)
    for box, label, caption in ((left, "FIGURE 1 |", FIRST), (right, "FIGURE 2 |", SECOND)):
        draw_figure(page, box, TISSUE * 2)
        write_caption(page, box[0], box[2], 246, label, caption)
    fill_with_prose(page, 300, BOTTOM)
    assert_figures(pdf, ("Figure 1", FIRST, 2, left), ("Figure 2", SECOND, 2, right))


@pytest.mark.parametrize("above", [True, False])
def test_stacked_figures_with_captions_above_or_below(pdf, above):
    page, boxes = add_page(pdf), [(LEFT, 90, RIGHT, 270), (LEFT, 300, RIGHT, 480)]
    for number, (box, caption) in enumerate(zip(boxes, (FIRST, SECOND), strict=True), 1):
        draw_figure(page, box, MIXED)
        write_caption(page, LEFT, RIGHT, box[1] - 20 if above else box[3] + 8, f"Figure {number}:", caption)
    fill_with_prose(page, 530, BOTTOM)
    assert_figures(pdf, ("Figure 1", FIRST, 2, boxes[0]), ("Figure 2", SECOND, 2, boxes[1]))


def test_captions_beside_their_figures(pdf):
    page, upper, lower = add_page(pdf), (200, 60, RIGHT, 260), (LEFT, 290, 390, 490)
    draw_figure(page, upper, CHARTS)
    write_caption(page, LEFT, 185, 60, "Fig. 1", FIRST)
    draw_figure(page, lower, MIXED)
    write_caption(page, 405, RIGHT, 448, "Fig. 2", SECOND)
    fill_with_prose(page, 520, BOTTOM)
    assert_figures(pdf, ("Figure 1", FIRST, 2, upper), ("Figure 2", SECOND, 2, lower))


def test_a_caption_that_starts_beside_its_figure_and_runs_on_beneath(pdf):
    page, box = add_page(pdf), (LEFT, 60, 380, 155)
    draw_figure(page, box, MIXED)
    beside = f"{FIRST} {MORE} {MORE} Scale bars are"
    bottom = write_caption(page, 392, RIGHT, 70, "Fig. 1.", beside)
    write_caption(page, LEFT, RIGHT, bottom, "", f"the same throughout. {MORE}")
    fill_with_prose(page, 230, BOTTOM)
    assert_figures(pdf, ("Figure 1", f"{beside} the same throughout. {MORE}", 2, box))


def test_a_caption_in_two_columns(pdf):
    page, box = add_page(pdf), (LEFT, 60, RIGHT, 300)
    draw_figure(page, box, MIXED)
    write_caption(page, LEFT, 288, 308, "Fig. 1 |", FIRST)
    write_caption(page, 306, RIGHT, 308, "", MORE)
    fill_with_prose(page, 350, BOTTOM)
    assert_figures(pdf, ("Figure 1", f"{FIRST} {MORE}", 2, box))


def test_a_title_above_the_figure_and_a_legend_beneath(pdf):
    page, box = add_page(pdf), (LEFT, 80, RIGHT, 300)
    write_caption(page, LEFT, RIGHT, 60, "Figure 1. Digit lengths", "")
    draw_figure(page, box, MIXED)
    write_caption(page, LEFT, RIGHT, 308, "", MORE)
    fill_with_prose(page, 350, BOTTOM)
    assert_figures(pdf, ("Figure 1", f"Digit lengths {MORE}", 2, box))


@pytest.mark.parametrize("caption_first", [True, False])
@pytest.mark.parametrize("note", ["", "(legend on next page)", "Fig. 1 | See next page for caption."])
def test_a_caption_on_the_facing_page(pdf, caption_first, note):
    add_page(pdf), add_page(pdf)
    plate, text = (pdf[2], pdf[1]) if caption_first else (pdf[1], pdf[2])
    box = (LEFT, 60, RIGHT, 740)
    draw_figure(plate, box, MIXED * 2)
    write_caption(plate, LEFT, RIGHT, 750, "", note)
    write_caption(text, LEFT, RIGHT, 750 if caption_first else 60, "Fig. 1 |", FIRST)
    fill_with_prose(text, 100, 730)
    assert_figures(pdf, ("Figure 1", FIRST, plate.number + 1, box))


@pytest.mark.parametrize(
    ("note", "label"),
    [("", ""), ("(legend continued on next page)", ""), ("Figure 1 continued on next page", "Figure 1 continued")],
)
def test_a_caption_continued_on_the_next_page(pdf, note, label):
    page, box = add_page(pdf), (LEFT, 60, RIGHT, 740)
    draw_figure(page, box, MIXED * 2)
    write_caption(page, 380, RIGHT, write_caption(page, LEFT, RIGHT, 748, "Figure 1.", FIRST) + 4, "", note)
    page = add_page(pdf)
    write_caption(page, LEFT, RIGHT, 60, label, MORE)
    fill_with_prose(page, 100, BOTTOM)
    assert_figures(pdf, ("Figure 1", f"{FIRST} {MORE}", 2, box))


def test_a_figure_over_two_pages_is_one_figure_that_shows_both(pdf):
    box = (LEFT, 60, RIGHT, 400)
    for caption in (FIRST, "(continued)"):
        page = add_page(pdf)
        draw_figure(page, box, MIXED)
        write_caption(page, LEFT, RIGHT, 410, "Fig. 1.", caption)
    [figure] = assert_figures(pdf, ("Figure 1", FIRST, 2, box))
    pixels = decode(figure.image)
    assert figure.continues_on == [3]
    assert pixels.shape[1] > 2 * 1000 and pixels[:, 1100:].std() > 30


def test_numbering_that_starts_again_gives_separate_figures(pdf):
    box = (LEFT, 60, RIGHT, 260)
    for caption in (f"{FIRST} (continued on next page)", "", SECOND):
        fill_with_prose(page := add_page(pdf), 320, BOTTOM)
        if caption:
            draw_figure(page, box, MIXED)
            write_caption(page, LEFT, RIGHT, 268, "Figure 1.", caption)
    assert_figures(pdf, ("Figure 1", FIRST, 2, box), ("Figure 1", SECOND, 4, box))


def write_numbered_lines(page, paragraphs, first_number):
    y = 60
    for lead, text in paragraphs:
        y = write(page, 90, 520, y, text, lead=lead, size=12, leading=2)
    for row in range(round((y - 60) / 24)):
        number = str(first_number + row)
        page.insert_text((70 - 5.56 * len(number), 72 + 24 * row), number, fontsize=10)


@pytest.mark.parametrize("plates_are_labelled", [True, False])
@pytest.mark.parametrize("heading", ["Figure legends", ""])
def test_a_manuscript_with_numbered_lines_and_its_figures_at_the_end(plates_are_labelled, heading):
    pdf, boxes = pymupdf.open(), [(60, 100, 540, 400), (100, 200, 500, 600)]
    opening = [("Sox9 patterns the limb bud of the mouse embryo", ""), ("Abstract", ""), ("", PROSE)]
    write_numbered_lines(pdf.new_page(), [*opening, ("Introduction", ""), ("", PROSE * 4)], 1)
    legends = [("Figure 1.", f"{FIRST} {MORE}"), ("Figure 2.", f"{SECOND} Embryos of both")]
    write_numbered_lines(pdf.new_page(), [("", PROSE * 5), (heading, ""), *legends], 30)
    write_numbered_lines(pdf.new_page(), [("", f"sexes were used. {MORE}")], 60)
    for number, box in enumerate(boxes, 1):
        draw_figure(plate := pdf.new_page(), box, MIXED * number)
        if plates_are_labelled:
            plate.insert_text((480, 800), f"Figure {number}", fontsize=14)
    second = f"{SECOND} Embryos of both sexes were used. {MORE}"
    assert_figures(pdf, ("Figure 1", f"{FIRST} {MORE}", 4, boxes[0]), ("Figure 2", second, 5, boxes[1]))
    document = read_document(to_bytes(pdf))
    assert (document.title, document.abstract) == (opening[0][0], PROSE.strip())


@pytest.mark.parametrize("printed", [0, 90, 180, 270])
@pytest.mark.parametrize("displayed", [0, 90, 180, 270])
def test_rotated_pages_give_boxes_as_displayed(pdf, printed, displayed):
    sheet, box = pymupdf.open(), pymupdf.Rect(60, 80, 440, 300)
    draw_figure(sheet.new_page(width=595, height=595), box, MIXED)
    write_caption(sheet[0], 60, 440, 310, "Figure 1.", FIRST)
    page = pdf.new_page()
    page.show_pdf_page(pymupdf.Rect(0, 0, 595, 595), sheet, rotate=printed)
    page.set_rotation(displayed)
    on_page = box.morph(pymupdf.Point(297.5, 297.5), pymupdf.Matrix(-printed)).rect
    assert_figures(pdf, ("Figure 1", FIRST, 2, tuple(on_page * page.rotation_matrix)))


@pytest.mark.parametrize(("printed", "has_caption"), [(90, True), (180, True), (270, True), (90, False), (270, False)])
def test_a_sideways_figure_is_turned_upright_and_so_is_its_zoom(pdf, printed, has_caption):
    sheet = pymupdf.open()
    drawn = sheet.new_page(width=595, height=595)
    draw_figure(drawn, (60, 80, 440, 300), MIXED)
    drawn.draw_rect((60, 95, 120, 150), fill=(1, 0, 0))
    page = pdf.new_page()
    if has_caption:
        write_caption(drawn, 60, 440, 310, "Figure 1.", FIRST)
    else:
        write_caption(page, LEFT, RIGHT, 560, "Figure 1.", FIRST)
    page.show_pdf_page(pymupdf.Rect(0, 0, 595, 595), sheet, rotate=printed)
    [figure] = read_document(to_bytes(pdf)).figures
    for jpeg in (figure.image, render_region(to_bytes(pdf), figure.page, figure.box, 100, figure.turn)):
        pixels = decode(jpeg)
        red, green, _ = pixels[len(pixels) // 5, len(pixels[0]) // 12]
        assert (red > 200, green < 50, len(pixels[0]) > len(pixels)) == (True, True, True)


@pytest.mark.parametrize(
    ("plates", "pages", "is_in_doubt"),
    [
        (["AB", "AB"], [[3], [4]], False),
        (["AB", "CD", "AB"], [[3, 4], [5]], False),
        (["", "", ""], [[3], [4]], True),
        ([""], [[3], [2]], True),
    ],
)
def test_legends_do_not_shift_onto_other_plates_unflagged(pdf, plates, pages, is_in_doubt):
    page = pdf.new_page()
    y = write(page, LEFT, RIGHT, 70, "Figure legends", face="hebo")
    for number, legend in enumerate((FIRST, SECOND), 1):
        y = write(page, LEFT, RIGHT, y + 14, legend, lead=f"Figure {number}.")
    for number, letters in enumerate(plates):
        plate = pdf.new_page()
        plate.draw_rect((100, 150, 500, 400 + 20 * number), fill=(0.3, 0.4, 0.5))
        for place, letter in enumerate(letters):
            plate.insert_text((105 + 200 * place, 170), letter, fontsize=14)
    document = read_document(to_bytes(pdf))
    assert [[figure.page, *figure.continues_on] for figure in document.figures if figure.label] == pages
    assert ("plates_in_doubt" in [problem.name for problem in document.problems]) == is_in_doubt


def test_a_cropped_page_gives_boxes_from_its_visible_corner(pdf):
    page = add_page(pdf)
    draw_figure(page, (LEFT, 100, RIGHT, 300), MIXED)
    write_caption(page, LEFT, RIGHT, 308, "Figure 1.", FIRST)
    page.set_cropbox(pymupdf.Rect(30, 50, 580, 800))
    assert_figures(pdf, ("Figure 1", FIRST, 2, (LEFT - 30, 50, RIGHT - 30, 250)))


@pytest.mark.parametrize("fill", [None, (0.88, 0.92, 0.96)])
def test_a_frame_around_figure_and_caption_is_left_out(pdf, fill):
    page, box = add_page(pdf), (120, 80, 480, 280)
    page.draw_rect((LEFT, 60, RIGHT, 330), fill=fill, radius=0.02)
    draw_figure(page, box, TISSUE * 2)
    write_caption(page, LEFT + 8, RIGHT - 8, 300, "Fig. 1", FIRST)
    fill_with_prose(page, 345, BOTTOM)
    assert_figures(pdf, ("Figure 1", FIRST, 2, box))


def test_tables_logos_and_sentences_about_figures_are_not_figures(pdf):
    page, box = add_page(pdf), (LEFT, 270, RIGHT, 450)
    page.draw_circle((530, 25), 14, fill=(0.8, 0.1, 0.1))
    write(page, LEFT, RIGHT, 60, f"Figure 2 shows the same in older embryos. {PROSE}")
    write(page, LEFT, RIGHT, 112, f"Figure 1. {PROSE}")
    write_caption(page, LEFT, RIGHT, 168, "Table 1.", "Litters that were used.")
    draw_table(page, 184)
    draw_figure(page, box, CHARTS)
    fill_with_prose(page, write_caption(page, LEFT, RIGHT, 458, "Figure 1.", FIRST) + 14, BOTTOM)
    document = read_document(to_bytes(pdf))
    assert [(figure.label, figure.caption) for figure in document.figures] == [("Figure 1", FIRST)]
    assert document.figures[0].box == pytest.approx(box, abs=6)
    assert [(p.name, "Figure 2" in p.message) for p in document.problems] == [("figures_not_found", True)]


def test_an_axis_title_in_the_body_font_belongs_to_the_figure(pdf):
    page = add_page(pdf)
    draw_figure(page, (LEFT, 60, RIGHT, 240), CHARTS)
    write(page, 200, RIGHT, 243, "Time after the start of the treatment (hours)")
    fill_with_prose(page, write_caption(page, LEFT, RIGHT, 266, "Figure 1.", FIRST) + 14, BOTTOM)
    assert_figures(pdf, ("Figure 1", FIRST, 2, (LEFT, 60, RIGHT, 255)))


def test_a_watermark_does_not_join_the_figure(pdf):
    page, box = add_page(pdf), (150, 250, 450, 400)
    slant = (pymupdf.Point(100, 600), pymupdf.Matrix(50))
    page.insert_text((100, 600), "Accepted manuscript", fontsize=64, color=(0.8, 0.8, 0.8), morph=slant)
    draw_figure(page, box, CHARTS)
    fill_with_prose(page, write_caption(page, LEFT, RIGHT, 410, "Figure 1.", FIRST) + 14, BOTTOM)
    assert_figures(pdf, ("Figure 1", FIRST, 2, box))


def test_a_figure_that_is_all_text(pdf):
    page, box = add_page(pdf), (LEFT, 200, RIGHT, 320)
    fill_with_prose(page, 60, 190)
    draw_figure(page, box, ["macromolecule_sequence"])
    fill_with_prose(page, write_caption(page, LEFT, RIGHT, 328, "Figure 1.", FIRST) + 14, BOTTOM)
    assert_figures(pdf, ("Figure 1", FIRST, 2, (LEFT, 200, RIGHT - 10, 320)))


def test_supplementary_figures_count_only_where_they_are_shown(pdf):
    page, box = add_page(pdf), (LEFT, 60, RIGHT, 260)
    draw_figure(page, box, MIXED)
    fill_with_prose(page, write_caption(page, LEFT, RIGHT, 268, "Supplementary Figure 1.", FIRST) + 14, 500)
    write(page, LEFT, RIGHT, 520, SECOND, lead="S2 Fig.")
    assert_figures(pdf, ("Figure S1", FIRST, 2, box))


@pytest.mark.parametrize("kinds", [TISSUE, CHARTS], ids=["raster", "vector"])
def test_a_figure_with_no_caption_is_kept(pdf, kinds):
    page, box = add_page(pdf), (LEFT, 60, RIGHT, 300)
    draw_figure(page, box, kinds)
    fill_with_prose(page, 320, BOTTOM)
    assert_figures(pdf, ("", "", 2, box))


def test_a_caption_with_no_figure_is_kept_and_reported(pdf):
    page = add_page(pdf)
    fill_with_prose(page, write_caption(page, LEFT, RIGHT, 60, "Figure 1.", FIRST) + 14, BOTTOM)
    document = read_document(to_bytes(pdf))
    assert [(figure.caption, figure.image) for figure in document.figures] == [(FIRST, None)]
    assert [problem.name for problem in document.problems] == ["images_not_found"]


def test_a_caption_goes_on_past_a_line_that_opens_with_the_supplement_that_it_cites(pdf):
    page, box = add_page(pdf), (LEFT, 220, RIGHT, 480)
    draw_figure(page, box, CHARTS)
    y = write_caption(page, LEFT, RIGHT, 488, "Figure 1.", f"{FIRST} See Figure 1—")
    y = write_caption(page, LEFT, RIGHT, y, "", f"figure supplement 2. {MORE}")
    write_caption(page, LEFT, RIGHT, y, "", "Figure supplement 2. Further sections of the same limbs.")
    [figure] = read_document(to_bytes(pdf)).figures
    assert figure.caption.endswith(MORE)
