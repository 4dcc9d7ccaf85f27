import pymupdf
import pytest

from documents.extraction.pdf.lines import TEXT_FLAGS, read_lines
from documents.extraction.reading import read_document
from tests.pdfs import (
    ABSTRACT,
    LEFT,
    PROSE,
    RIGHT,
    TOP,
    add_page,
    add_title_page,
    draw_figure,
    font,
    to_bytes,
    write,
    write_caption,
)  # fmt: skip

MICE = "Animals came from the Bloomington colony and were kept on a mixed background for all of this work. "
REFERENCE = "Smith AB, Jones CD, Brown E. Cartilage of chicken wings. Dev Biol. 2004;12:33-41. "


def heading(page, y, text, size=11):
    return write(page, LEFT, RIGHT, y + 12, text, size=size, face="hebo") + 3


def article(*, methods_size=9.5, references_first=False):
    pdf = pymupdf.open()
    add_title_page(pdf)
    page = add_page(pdf)
    draw_figure(page, (LEFT, TOP, RIGHT, 200), ["histogram"] * 3)
    y = write_caption(page, LEFT, RIGHT, 210, "Figure 1.", "Counts of cells in the buds of three litters of embryos.")
    y = write(page, LEFT, RIGHT, heading(page, y + 10, "2. Results"), PROSE * 4)

    def references(y):
        return write(page, LEFT, RIGHT, heading(page, y, "References"), REFERENCE * 5, size=8)

    y = heading(page, references(y) if references_first else y, "3. Materials and Methods")
    y = write(page, LEFT, RIGHT, heading(page, y - 8, "3.1 Mice", 10), MICE * 3, size=methods_size)
    write(page, LEFT, RIGHT, y + 8, PROSE + "Sections were", lead="Staining.", size=methods_size)
    page = add_page(pdf)
    y = write(page, LEFT, RIGHT, TOP, "cut on a cryostat. " + PROSE, size=methods_size)
    if not references_first:
        references(y)
    return read_document(to_bytes(pdf))


@pytest.mark.parametrize("layout", [{}, {"methods_size": 8, "references_first": True}], ids=["plain", "small methods"])
def test_the_body_comes_under_its_headings_and_without_the_rest(layout):
    sections = article(**layout).sections
    assert [(section.heading, section.page) for section in sections] == [
        ("Introduction", 1),
        ("Results", 2),
        ("Materials and Methods > Mice", 2),
        ("Materials and Methods > Mice > Staining", 2),
    ]
    assert sections[2].text == (MICE * 3).strip()
    whole = " ".join(section.text for section in sections)
    assert not any(text in whole for text in (ABSTRACT[:40], "Counts of cells", "chicken", "Journal of Generated"))
    [(offset, page)] = sections[3].page_turns
    assert (sections[3].text[offset - 4 : offset + 4], page) == ("were cut", 3)


@pytest.mark.parametrize("title", ["Cartilage Forms Late in the Buds of Mutants", "sty Is a Target of Sox9 in Buds"])
def test_a_small_heading_that_fills_most_of_a_line_keeps_none_of_its_paragraph(title):
    pdf = pymupdf.open()
    add_title_page(pdf)
    page = add_page(pdf)
    y = heading(page, TOP, "Results") + 10
    page.insert_text((LEFT, y), f"{title}. ", fontsize=8, fontname="hebo")
    rest = pymupdf.TextWriter(page.rect)
    rest.append((LEFT + font("hebo").text_length(f"{title}. ", 8), y), "The", font("tiro"), 9.5)
    rest.write_text(page)
    write(page, LEFT, RIGHT, y + 2, MICE.lower() * 3)
    last = read_document(to_bytes(pdf)).sections[-1]
    assert (last.heading, last.text[:16]) == (f"Results > {title}", "The animals came")


def test_credits_are_no_part_of_the_methods():
    pdf = pymupdf.open()
    add_title_page(pdf)
    page = add_page(pdf)
    y = write(page, LEFT, RIGHT, heading(page, TOP, "Methods"), MICE * 3)
    y = write(page, LEFT, RIGHT, y + 8, PROSE, lead="ACKNOWLEDGMENTS.")
    y = write(page, LEFT, RIGHT, heading(page, y, "Author Contributions"), PROSE)
    write(page, LEFT, RIGHT, y + 8, PROSE, lead="Methodology:")
    headings = [section.heading for section in read_document(to_bytes(pdf)).sections]
    assert headings[1:] == ["Methods", "ACKNOWLEDGMENTS", "Author Contributions"]


def test_superscripts_survive():
    pdf = pymupdf.open()
    add_title_page(pdf)
    page = add_page(pdf)
    writer, x = pymupdf.TextWriter(page.rect), LEFT
    for number, text in enumerate(["We injected 10", "6", " cells into each of the Shh", "tm1Amc", " embryos."]):
        is_raised = number % 2
        x = writer.append((x, 700 - 3.5 * is_raised), text, font("tiro"), 6.5 if is_raised else 9.5)[1].x
    writer.write_text(page)
    assert "10⁶ cells into each of the Shh^{tm1Amc} embryos." in read_document(to_bytes(pdf)).sections[-1].text


def test_a_symbol_fonts_letters_are_read_as_its_signs():
    pdf = pymupdf.open()
    add_title_page(pdf)
    page, x = add_page(pdf), LEFT
    page.insert_font("body", fontbuffer=font("tiro").buffer)
    symbols = page.insert_font("cour")
    for number, text in enumerate(["We cut sections of 50 ", "m", "m from the embryos, as in 5", "9", " RACE."]):
        page.insert_text((x, 700), text, fontname="cour" if number % 2 else "body", fontsize=9.5)
        x += pymupdf.get_text_length(text, "cour" if number % 2 else "tiro", 9.5)
    pdf.xref_set_key(symbols, "BaseFont", "/KfgtrsAdvP7DA6")
    assert "of 50 μm from the embryos, as in 5′ RACE." in read_document(to_bytes(pdf)).sections[-1].text


def test_a_table_follows_the_section_that_it_interrupts():
    pdf = pymupdf.open()
    add_title_page(pdf)
    page = add_page(pdf)
    y = write_caption(page, LEFT, RIGHT, TOP, "Table 1.", "Strains.")
    for row, cells in enumerate([("Strain", "Source"), ("w1118", "Bloomington")]):
        for column, cell in enumerate(cells):
            write(page, LEFT + 200 * column, RIGHT, y + 20 + 14 * row, cell, size=7, face="helv")
    write(page, LEFT, RIGHT, 300, PROSE)
    text, table = read_document(to_bytes(pdf)).sections
    assert (table.heading, table.text) == ("Introduction > Table 1", "Strain Source\nw1118 Bloomington")
    assert text.text.endswith(PROSE.strip())


@pytest.mark.parametrize("leading", [2.3, 3.1, 3.6])
def test_a_widely_spaced_caption_is_read_whole(leading):
    pdf = pymupdf.open()
    add_title_page(pdf)
    page = add_page(pdf)
    draw_figure(page, (LEFT, TOP, RIGHT, 200), ["histogram"] * 3)
    y = write(page, LEFT, RIGHT, 215, f"Figure 1. {PROSE}", size=11, leading=leading)
    write(page, LEFT, RIGHT, y + 50, MICE * 4, size=11, leading=leading)
    assert [figure.caption for figure in read_document(to_bytes(pdf)).figures] == [PROSE.strip()]


@pytest.mark.parametrize("blank_pages", [0, 1])
def test_a_page_that_is_one_picture_does_not_make_a_scan(blank_pages):
    pdf = pymupdf.open()
    add_title_page(pdf)
    picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 60, 80))
    picture.clear_with(90)
    page = pdf.new_page()
    page.insert_image(page.rect, pixmap=picture, keep_proportion=False)
    for _ in range(blank_pages):
        pdf.new_page()
    assert read_document(to_bytes(pdf)).problems == []


def test_equal_cells_of_a_sideways_row_are_not_taken_for_overprinting():
    page = pymupdf.open().new_page()
    for y in (200, 400, 400):
        page.insert_text((100, y), "wild type", rotate=90)
    assert sum(not line.is_hidden for line in read_lines(page.get_textpage(flags=TEXT_FLAGS))) == 2
