import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from documents.extraction.panels.letters import add_letters
from documents.extraction.reading import read_document
from documents.extraction.results import Panel
from tests.pdfs import make_pdf

FONT = ImageFont.load_default(24)  # a face that the network never saw
SIDE, STEP = 200, 250


def lettered(written, caption="", at=(-26, -30), colour="black"):
    """The letters found in a grid of tiles, three across, beside which `written` is printed."""
    image = Image.new("RGB", (3 * STEP + 50, -(-len(written) // 3) * STEP + 50), "white")
    draw, panels = ImageDraw.Draw(image), []
    for number, text in enumerate(written):
        x, y = 50 + number % 3 * STEP, 50 + number // 3 * STEP
        draw.rectangle((x, y, x + SIDE, y + SIDE), (20, 40, 90))
        draw.text((x + at[0], y + at[1]), text, colour, FONT)
        panels.append(Panel((x, y, x + SIDE, y + SIDE), "fluorescence_microscopy", 1))
    add_letters(np.asarray(image), panels, caption)
    return [panel.letter for panel in panels]


@pytest.mark.parametrize("letters", ["ABCDEF", "abcdef", "ADBECF"])
@pytest.mark.parametrize(
    ("form", "at", "colour"),
    [("{}", (-26, -30), "black"), ("{}", (8, 4), "white"), ("{}", (8, 168), "white"), ("({})", (85, 203), "black")],
)
def test_letters_are_read_wherever_a_figure_puts_them(letters, form, at, colour):
    assert lettered([form.format(letter) for letter in letters], at=at, colour=colour) == list(letters)


def test_tiles_share_their_groups_letter():
    assert lettered(["A", "", "B", "", "", "", "C", "", ""]) == list("AABAABCCC")


def test_primes():
    written = ["A", "A'", "A''", "B", "B'", "B''"]
    assert lettered(written, "(A-A'') Control. (B-B'') Mutant.", at=(8, 4), colour="white") == written


def test_labels_are_not_letters():
    assert lettered(["Actin", "BrdU", "Cy3", "1", "2", "3"], at=(8, 4), colour="white") == [None] * 6


def test_the_panels_of_an_unread_letter_do_not_take_a_neighbours():
    found = lettered(["A", "", "", "B", "", "", "", "", ""], "(A) One. (B) Two. (C) Three.")
    assert found[:4] == list("AAAB")
    assert found[6:] == [None] * 3


def test_the_pdfs_text_gives_letters_that_the_image_does_not():
    figure = read_document(make_pdf()).figures[1]
    third = figure.width // 3
    panels = [Panel((n * third, 25, (n + 1) * third - 20, figure.height), "other", 1) for n in range(3)]
    add_letters(np.zeros((figure.height, figure.width, 3), np.uint8), panels, figure.caption, figure.printed_letters)
    assert [(panel.letter, panel.caption) for panel in panels[:2]] == [
        ("A", "(A) Western blot."),
        ("B", "(B) Transcript levels."),
    ]


@pytest.mark.parametrize("seed", range(60))
def test_any_boxes_and_letters_give_each_panel_a_letter_from_a_on_or_none(seed):
    chosen = random.Random(seed)
    corners = [(chosen.randrange(300), chosen.randrange(300)) for _ in range(chosen.randint(1, 9))]
    kinds = ["plate", "histogram", "separation_residual"]
    panels = [
        Panel((x, y, x + chosen.randint(1, 99), y + chosen.randint(1, 99)), chosen.choice(kinds), 1) for x, y in corners
    ]
    printed = [(chosen.choice("ABCDZ"), x - 8, y - 12, x, y) for x, y in corners]
    add_letters(np.full((400, 400, 3), 255, np.uint8), panels, chosen.choice(["", "(A-D) All."]), printed)
    assert {panel.letter for panel in panels} <= {*"ABCD", None}
