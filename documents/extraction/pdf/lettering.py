"""The single letters that a figure has as text, among which are its panels' own."""

import re

from documents.extraction.caption_parts.marks import PRIME
from documents.extraction.pdf.pictures import Picture
from documents.extraction.results import PrintedLetter

SINGLE_LETTER = re.compile(rf"[(\[]?([A-Za-z]{PRIME}{{0,3}})[)\].:]?")
CAPITAL_HEIGHT = 0.72  # ems
MOST_LETTERS = 200  # more are a sequence


def printed_letters(picture: Picture) -> list[PrintedLetter]:
    region = picture.box.transformed(picture.page.from_display)
    if picture.lies_across_page:
        return []  # the image is not the way up that the page is read
    scale = picture.width / region.width
    found = []
    for line in (line for block in picture.page.blocks for line in block.lines if len(line.text) <= 6):
        if not line.turn and line.box.share_in(region) > 0.3 and (match := SINGLE_LETTER.fullmatch(line.text)):
            left, right = (round(scale * (x - region.x0)) for x in (line.box.x0, line.box.x1))
            bottom = round(scale * (line.baseline - region.y0))
            found.append((match[1], left, bottom - max(1, round(scale * CAPITAL_HEIGHT * line.size)), right, bottom))
    return found if len(found) <= MOST_LETTERS else []
