"""What an article says of its own licence."""

import html
import re

from documents.extraction.pdf.damage import MUPDF_ERRORS
from documents.extraction.pdf.rendering import opened

PAGES_AT_EACH_END = 2
LONGEST_HALF = 250  # characters of the sentence, on either side
MENTION = re.compile(r"creative\s?commons|all rights reserved", re.IGNORECASE)
JATS_LICENCE = re.compile(rb"<license[ >].{0,3000}?</license>", re.DOTALL)


def licence_statement(data: bytes) -> str:
    """The sentence of a PDF or a JATS file that names its licence, or nothing."""
    if element := JATS_LICENCE.search(data):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", element[0].decode(errors="replace"))).split())
    try:
        with opened(data) as pdf:
            ends = (number for number in range(len(pdf)) if min(number, len(pdf) - 1 - number) < PAGES_AT_EACH_END)
            text = " ".join(word for number in ends for word in pdf[number].get_text().split())
    except MUPDF_ERRORS:
        return ""
    if not (mention := MENTION.search(text)):
        return ""
    before, after = text[: mention.start()][-LONGEST_HALF:], text[mention.start() :][:LONGEST_HALF]
    return before.rpartition(". ")[2] + after.partition(". ")[0]
