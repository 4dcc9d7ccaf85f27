"""Generated journal articles. The same arguments always give the same bytes."""

import functools
import itertools
import zlib

import numpy as np
import pymupdf

from tests.drawn_panels import draw_panel

TITLE = "Sox9 patterns the developing mouse limb bud"
ABSTRACT = (
    "The transcription factor Sox9 marks the cells that will form cartilage, but how its domain is set in the early "
    "limb is not known. We mapped its expression in mouse embryos from E10.5 to E14.5 by in situ hybridization and "
    "immunofluorescence. Expression begins in the core of the bud and spreads distally as the digits condense."
)
FIGURES = (
    (
        "Sox9 is expressed in the limb bud. (A, B) Immunofluorescence on sections at E12.5. (C) A stained section.",
        ("fluorescence_microscopy", "fluorescence_microscopy", "light_microscopy"),
    ),
    (
        "Sox9 rises as the digits form. (A) Western blot. (B) Transcript levels. (C) Growth of cultured cells.",
        ("gel_blot", "histogram", "line_chart"),
    ),
)
PROSE = (
    "Embryos were collected at the stages given and fixed overnight before they were sectioned. Signal was strongest "
    "in the mesenchyme and absent from the overlying ectoderm, in agreement with earlier work on other tissues. Each "
    "experiment was repeated with three litters, and littermates served as controls throughout the study. "
)
LEFT, RIGHT, TOP, BOTTOM, GUTTER = 50, 545, 62, 780, 18
NAVY, BLACK, GREY = (0.1, 0.22, 0.42), (0, 0, 0), (0.4, 0.4, 0.4)

font = functools.cache(pymupdf.Font)


@functools.cache
def word_width(word, face):
    return font(face).text_length(word + " ", 1)


def write(page, x0, x1, y, text, *, size=9.5, face="tiro", lead="", leading=1.25, colour=BLACK):
    """Set a paragraph whose top is at `y`, opening with `lead` in bold. Returns its bottom."""
    words = [(word, "hebo") for word in lead.split()] + [(word, face) for word in text.split()]
    rows, x = [[]], x0
    for word, word_face in words:
        width = size * word_width(word, word_face)
        if x + width > x1 and rows[-1]:
            rows.append([])
            x = x0
        rows[-1].append((word_face, x, word))
        x += width
    writer = pymupdf.TextWriter(page.rect, color=colour)
    for number, row in enumerate(rows):
        for run_face, run in itertools.groupby(row, key=lambda placed: placed[0]):
            _, starts, run_words = zip(*run, strict=True)
            baseline = y + size * (1 + number * leading)
            writer.append((starts[0], baseline), " ".join(run_words) + " ", font(run_face), size)
    writer.write_text(page)
    return y + size * leading * len(rows)


def fill_with_prose(page, top, bottom, columns=2, left=LEFT, right=RIGHT):
    width = (right - left - GUTTER * (columns - 1)) / columns
    letters = int((bottom - top) // 12 - 1) * int(width / 4.3)
    text = (PROSE * (letters // len(PROSE) + 1))[: max(letters, 0)].rpartition(" ")[0]
    for column in range(columns if text else 0):
        x = left + column * (width + GUTTER)
        write(page, x, x + width, top, text + ".")


def draw_figure(page, rect, kinds, seed=0):
    """Lettered panels of the given types, three to a row, filling `rect`."""
    rect, rng = pymupdf.Rect(rect), np.random.default_rng(seed)
    across, down = min(len(kinds), 3), -(-len(kinds) // 3)
    width, height = (rect.width + 14) / across, (rect.height + 10) / down
    for number, kind in enumerate(kinds):
        x, y = rect.x0 + number % 3 * width, rect.y0 + number // 3 * height
        page.insert_text((x, y + 8), chr(ord("A") + number), fontname="hebo", fontsize=11)
        draw_panel(page, pymupdf.Rect(x, y + 13, x + width - 14, y + height - 10), kind, rng)


def write_caption(page, x0, x1, y, label, text):
    return write(page, x0, x1, y, text, lead=label, size=8, face="helv")


def add_page(pdf, doi=""):
    """A page with the journal's running head and foot."""
    page = pdf.new_page()
    write(page, LEFT, RIGHT, 28, "Journal of Generated Examples", size=8, face="hebo", colour=NAVY)
    page.draw_line((LEFT, 42), (RIGHT, 42), color=NAVY, width=0.8)
    write(page, RIGHT - 12, RIGHT + 20, 802, str(len(pdf)), size=8, face="helv", colour=GREY)
    if doi:
        write(page, LEFT, RIGHT - 30, 802, f"https://doi.org/{doi}", size=8, face="helv", colour=GREY)
    return page


def add_title_page(pdf, title=TITLE, abstract=ABSTRACT, doi=""):
    page = add_page(pdf, doi)
    y = write(page, LEFT, RIGHT, 70, "RESEARCH ARTICLE", size=8, face="hebo", colour=GREY)
    y = write(page, LEFT, RIGHT, y + 8, title, size=20, face="hebo", colour=NAVY) + 22
    if abstract:
        y = write(page, LEFT, RIGHT, y, "Abstract", size=11, face="hebo", colour=NAVY)
        y = write(page, LEFT, RIGHT, y + 4, abstract, size=10, face="helv", leading=1.35) + 20
    y = write(page, LEFT, RIGHT, y, "Introduction", size=11, face="hebo", colour=NAVY)
    fill_with_prose(page, y + 4, min(y + 330, BOTTOM))
    return page


def to_bytes(pdf, **options):
    return pdf.tobytes(garbage=3, deflate=True, no_new_id=True, **options)


def make_pdf(title=TITLE, abstract=ABSTRACT, doi=None, figures=FIGURES):
    """An article with one page for each (caption, panel types) in `figures`; labels are added to the captions.

    Without a `doi` the article gets one that follows from its title; with "" it prints none.
    """
    seed = zlib.crc32(title.encode())
    doi = f"10.5555/example.{seed}" if doi is None else doi
    pdf = pymupdf.open()
    add_title_page(pdf, title, abstract, doi)
    for number, (caption, kinds) in enumerate(figures, 1):
        page = add_page(pdf, doi)
        margin, bottom = max(3 - len(kinds), 0) * 80, TOP + min(150 * -(-len(kinds) // 3), 560)
        draw_figure(page, (LEFT + margin, TOP, RIGHT - margin, bottom), kinds, seed + number)
        y = write_caption(page, LEFT, RIGHT, bottom + 10, f"Figure {number}.", caption)
        fill_with_prose(page, y + 18, min(y + 300, BOTTOM))
    return to_bytes(pdf)
