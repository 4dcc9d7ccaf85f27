"""Finding the abstract: under its heading or, where there is none, the first real paragraph after the title."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from documents.extraction.pdf import abstract_wording as wording
from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import Line
from documents.extraction.pdf.title import FRONT_PAGES, Title
from documents.extraction.text import ends_sentence

# Lengths are in letters.
SHORTEST = 200
SHORTEST_STANDFIRST = 90  # a one-sentence summary in large type
LONGEST = 6000
OPENING = 400  # small print gives itself away within this; an abstract may end with a copyright line
LETTERS_PER_FUNCTION_WORD = 110  # at most; English has one in about 30
STANDFIRST_SIZE = 1.1  # times the body text
SMALLEST_SIZE = 0.78
SIDEBAR = 0.3  # of the page's width, at most
LOW_ON_PAGE = 0.6  # footnotes may fill the rest
SECTION_GAP = 2.2  # ems between the paragraphs of an abstract

Placed = tuple[Page, Block]


def find_abstract(layout: Layout, title: Title | None) -> str:
    for page, block in chain(_headed_starts(layout), _unheaded_starts(layout, title) if title else ()):
        text = layout.paragraph(_Abstract(layout, page, block, style=block).read())
        if heading := wording.HEADING.match(text):
            text = text[heading.end() :]
        if len(text) >= SHORTEST_STANDFIRST:
            return wording.TRAILER.sub("", text)
    return ""


def _headed_starts(layout: Layout) -> Iterator[Placed]:
    headings = [
        (page, Block(block.lines[number:]))
        for page in layout.pages[:FRONT_PAGES]
        for block in page.blocks
        for number, line in enumerate(block.lines)
        if wording.HEADING.match(line.text) and (number == 0 or line.opens_bold or " " not in line.text)
    ]
    for page, block in sorted(headings, key=lambda placed: placed[1].text.startswith("S")):  # "Summary" comes second
        below, beside = page.block_below(block), page.block_beside(block)
        is_in_margin = not below or below.box.y0 - block.box.y1 > SECTION_GAP * block.size
        if block.is_prose:
            yield page, block
        elif is_in_margin and beside and len(beside.text) > SHORTEST:
            yield page, beside
        elif below:
            yield page, below


def _unheaded_starts(layout: Layout, title: Title) -> Iterator[Placed]:
    for page in layout.pages[title.page.index :][:2]:
        top = title.lines[-1].box.y1 if page is title.page else 0
        if paragraphs := [block for block in page.blocks if block.box.y0 >= top and _could_be_abstract(block, layout)]:
            highest = min(block.box.y0 for block in paragraphs)
            level = (block for block in paragraphs if block.box.y0 < highest + SECTION_GAP * block.size)
            first = min(level, key=lambda block: (block.box.width < SIDEBAR * page.box.width, block.box.x0))
            if _opens_body(first, page):
                return
            yield page, first


def _could_be_abstract(block: Block, layout: Layout) -> bool:
    text, size = block.text, block.size / layout.body_style.size
    if not block.is_prose or block.label or wording.AFTER_ABSTRACT.match(text):
        return False
    needed = max(len(text) / LETTERS_PER_FUNCTION_WORD, 2 * len(wording.ADDRESS_WORD.findall(text)))
    if len(wording.FUNCTION_WORD.findall(text)) < needed or wording.SMALL_PRINT.search(text[:OPENING]):
        return False
    is_standfirst = size > STANDFIRST_SIZE and ends_sentence(text) and len(text) >= SHORTEST_STANDFIRST
    return is_standfirst or (size > SMALLEST_SIZE and (len(text) >= SHORTEST or bool(wording.SECTION.match(text))))


def _opens_body(block: Block, page: Page) -> bool:
    return any(
        0 <= block.box.y0 - heading.box.y0 < 2 * SECTION_GAP * block.size
        for heading in page.blocks
        if wording.BODY_HEADING.match(heading.lines[0].text) and heading.box.x_overlap(block.box) > 0
    )


@dataclass
class _Abstract:
    """An abstract being read, block by block."""

    layout: Layout
    page: Page
    block: Block
    style: Block  # its first real paragraph
    lines: list[Line] = field(default_factory=list)

    def read(self) -> list[Line]:
        while sum(len(line.text) for line in self.lines) < LONGEST:
            for line in self.block.lines:
                if self.lines and self._ends_before(line):
                    return self.lines
                self.lines.append(line)
            self.style = self.style if self.style.is_prose else self.block
            following = self._next_below() or self._next_elsewhere()
            if not following or following[1].lines[0] in self.lines:
                break
            self.page, self.block = following
        return self.lines

    @property
    def _is_structured(self) -> bool:
        return any(wording.SECTION.match(wording.HEADING.sub("", line.text, 1)) for line in self.lines[:2])

    @property
    def _is_mid_sentence(self) -> bool:
        return not ends_sentence(self.lines[-1].text)

    def _ends_before(self, line: Line) -> bool:
        if wording.AFTER_ABSTRACT.match(line.text):
            return not (line.text[0].islower() and self._is_mid_sentence)
        return len(self.lines) > 2 and bool(wording.BODY_HEADING.match(line.text))

    def _next_below(self) -> Placed | None:
        below = self.page.block_below(self.block)
        if not below:
            return None
        is_section = wording.SECTION.match(below.text) and not wording.BODY_HEADING.match(below.lines[0].text)
        if self._is_structured and (is_section or not self.style.is_prose):
            reach = 2 * SECTION_GAP
        elif below.is_set_like(self.style) or not self.style.is_prose:
            reach = SECTION_GAP if self._is_mid_sentence or not self.layout.is_body(below) else SECTION_GAP / 2
        else:  # keywords directly beneath end the abstract for certain
            reach = SECTION_GAP if wording.AFTER_ABSTRACT.match(below.text) and not self._is_mid_sentence else 0
        return (self.page, below) if reach and below.box.y0 - self.block.box.y1 < reach * self.style.size else None

    def _next_elsewhere(self) -> Placed | None:
        """In the next column or on the next page."""
        is_concluded = any(wording.CONCLUSION.search(line.text) for line in self.lines)
        is_unfinished = self._is_mid_sentence or (self._is_structured and not is_concluded)
        for block in filter(self._is_alike, self.page.blocks):
            if block.box.x0 > self.block.box.x1 and block.box.y1 > self.lines[0].box.y0:
                is_level = abs(block.box.y0 - self.style.box.y0) < SECTION_GAP * self.style.size
                if is_unfinished or (is_level and not self.layout.is_body(block)):
                    return self.page, block
        if is_unfinished and self.block.box.y1 > LOW_ON_PAGE * self.page.box.height:
            for page in self.layout.pages[self.page.index + 1 :][:1]:
                return next(((page, block) for block in page.blocks if self._is_alike(block)), None)
        return None

    def _is_alike(self, block: Block) -> bool:
        return block.is_prose and not block.label and block.is_set_like(self.style)
