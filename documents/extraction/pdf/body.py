"""Telling a page's headings and running text from its front matter, lettering, footnotes and references."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from documents.extraction.pdf import abstract_wording as wording
from documents.extraction.pdf.blocks import FULL_LINE, Block
from documents.extraction.pdf.headings import LONGEST_HEADING, REFERENCES, Heading, is_symbol_led, run_in_heading
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import Line, same_size
from documents.extraction.text import ends_sentence, letters

# Lengths are in letters.
SAMPLE = 1000
LONGEST_SMALL_PRINT = 700
LONGEST_STANDARD_HEADING = 45
PARAGRAPH = 300
LETTERS_PER_CITATION = 90  # at most, in a list of references
LETTERS_PER_FUNCTION_WORD = 80  # at most, in running text
HEADING_LINES = 3
HEADING_GAP = 4  # ems between a heading and what it heads
SMALLEST_HEADING = 0.7  # times the size of the body text; methods are often set smaller
SMALLEST_SUBHEADING = 0.85  # times the size of the text under it
DROP_CAP = 1.8  # times the size of its paragraph
CITATION = re.compile(
    r"\b[A-Z][a-z]+,? [A-Z](?:\.? ?-?[A-Z])?[.,]|\b[A-Z]\.(?: ?[A-Z]\.)? [A-Z][a-z]+,|\d ?[:,] ?[e\d]\d*[–-]\d|https?:"
)
LICENCE = re.compile(r"creative\s?commons|all rights reserved", re.IGNORECASE)
WORD = re.compile(r"[^\W\d]{2}")


def is_front_matter(block: Block, title_and_abstract: str, has_body_begun: bool) -> bool:
    """`title_and_abstract` are their letters."""
    lines = (block.lines[0], block.lines[len(block.lines) // 2], block.lines[-1])
    repeated = [spelling for line in lines if (spelling := letters(line.text)) in title_and_abstract]
    if len(repeated) > 1 and len(max(repeated, key=len)) > FULL_LINE:
        return True
    text = block.text
    if has_body_begun or wording.BODY_HEADING.match(block.lines[0].text):
        return False
    is_address = 2 * len(wording.ADDRESS_WORD.findall(text)) > len(wording.FUNCTION_WORD.findall(text))
    is_small_print = len(text) < LONGEST_SMALL_PRINT and wording.SMALL_PRINT.search(text)
    return bool(is_address or is_small_print or wording.HEADING.fullmatch(text) or wording.AFTER_ABSTRACT.match(text))


def with_drop_caps(blocks: list[Block]) -> Iterator[Block]:
    """The large first letter of a paragraph is a block of its own."""
    yield from blocks[:1]
    for cap, block in pairwise(blocks):
        first = block.lines[0]
        if len(cap.text) == 1 and cap.size > DROP_CAP * block.size and cap.box.gap(first.box) < block.size:
            first = replace(first, text=cap.text + first.text, typeset=cap.text + first.typeset, lead="")
            yield Block([first, *block.lines[1:]])
        else:
            yield block


def with_run_in_headings(blocks: list[Block]) -> list[Block]:
    """A heading in smaller type that fills most of its paragraph's first line parts that line from the rest."""
    mended = blocks[:1]
    for block in blocks[1:]:
        *above, line = mended[-1].lines
        is_mixed = line.font != line.last_font == block.font and line.lead != line.text
        if is_mixed and block.is_prose and line.box.gap(block.box) < block.size and run_in_heading(line):
            opening = replace(line, size=block.size, font=block.font)
            mended[-1:] = map(Block, filter(None, (above, [opening, *block.lines])))
        else:
            mended.append(block)
    return mended


def parted_at_headings(block: Block, layout: Layout) -> Iterator[Block]:
    """A heading in the size of its text shares a block with it."""
    lines, start, end = block.lines, 0, 0
    for style, run in groupby(lines, lambda line: _heading_style(line, layout)) if len(lines) > 1 else ():
        first, end = end, end + len(list(run))
        is_free = first == start or ends_sentence(lines[first - 1].text)
        fills_its_line = lines[end - 1].box.x1 > block.box.x1 - block.size
        runs_on = end < len(lines) and fills_its_line and lines[end].text[0].islower()
        if style and is_free and end - first <= HEADING_LINES and not runs_on:
            yield from map(Block, filter(None, (lines[start:first], lines[first:end])))
            start = end
    if start < len(lines):
        yield Block(lines[start:]) if start else block


def _heading_style(line: Line, layout: Layout) -> str:
    """Empty for a line of text."""
    if len(line.text) < LONGEST_STANDARD_HEADING and line.text[-1] != "." and Heading(line.text).is_standard:
        return line.text
    body = layout.body_style.font
    return line.font if line.font != body and (line.last_font != body or line.lead == line.text) else ""


@dataclass
class BodyFinder:
    """It is shown the blocks in reading order."""

    layout: Layout
    small_type: Block | None = None  # what the current part is set in, where that is not the body's type
    is_in_references: bool = False
    has_begun: bool = False

    def heading(self, block: Block, following: list[Block], page: Page) -> Heading | None:
        if len(block.text) > LONGEST_HEADING or block.size < SMALLEST_HEADING * self.layout.body_style.size:
            return None
        if not WORD.search(letters(block.text)):
            return None
        heading = Heading.of(block.lines[0], block.text)
        text = self._text_under(block, following)
        if heading.is_standard and self._opens_part(heading, block, text, page):
            self.is_in_references, self.has_begun = heading.names(REFERENCES), True
            self.small_type = text if page.index else None
        elif heading.is_standard or not text or not self.is_text(text) or not _stands_out(heading, block, text):
            return None
        return Heading.of(block.lines[0], self.layout.paragraph(block.lines))

    def is_text(self, block: Block) -> bool:
        if self.is_in_references:  # or so it seemed: "References" also heads the columns of tables
            return self.layout.is_body(block) and _reads_as_text(block.text[:SAMPLE])
        if self.layout.is_body(block) or (self.small_type and block.is_set_like(self.small_type)):
            is_set_so = block.is_prose or ends_sentence(block.text) or len(block.lines[0].text) > FULL_LINE
        else:
            is_set_so = self.has_begun and len(block.lines) > 1 and block.is_prose
            is_set_so = is_set_so and same_size(block.size, self.layout.body_style.size)
        is_licence = is_set_so and len(block.text) < SAMPLE and LICENCE.search(block.text)
        return is_set_so and not is_licence and not _reads_as_references(block.text[:SAMPLE])

    def _opens_part(self, heading: Heading, block: Block, text: Block | None, page: Page) -> bool:
        """Not so in a table, or in an abstract that is set in small type."""
        size = self.layout.body_style.size
        is_large = block.size > size or same_size(block.size, size)
        if text:
            return is_large or page.index > 0 or self.layout.is_body(text)
        return heading.names(REFERENCES) or (is_large and not self.layout.is_body(block))

    def _text_under(self, block: Block, following: list[Block]) -> Block | None:
        """Further headings may come between."""
        for above, below in pairwise([block, *following]):
            if not -1 < (below.box.y0 - above.box.y1) / above.size < HEADING_GAP:
                return None
            is_sentence = ends_sentence(below.text) and below.lines[0].lead != below.lines[0].text
            if below.is_prose and (len(below.text) > LONGEST_HEADING or is_sentence or self.layout.is_body(below)):
                return below
        return None


def _stands_out(heading: Heading, block: Block, text: Block) -> bool:
    is_set_apart = block.font != text.font or not same_size(block.size, text.size)
    opening = heading.name.partition(" ")[0]
    is_mid_sentence = opening.isalpha() and opening.islower() and not is_symbol_led(heading, block.lines[0])
    if is_mid_sentence or block.size < SMALLEST_SUBHEADING * text.size:
        return False
    return is_set_apart or bool(heading.depth) or heading.name.isupper()


def _reads_as_references(text: str) -> bool:
    citations = len(CITATION.findall(text))
    return citations * LETTERS_PER_CITATION > len(text) and citations > len(wording.FUNCTION_WORD.findall(text))


def _reads_as_text(text: str) -> bool:
    function_words = len(wording.FUNCTION_WORD.findall(text))
    is_wordy = function_words * LETTERS_PER_FUNCTION_WORD > len(text) > PARAGRAPH
    return is_wordy and function_words > 3 * len(CITATION.findall(text))
