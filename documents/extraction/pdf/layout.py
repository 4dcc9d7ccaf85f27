"""A PDF's text, page by page, turned upright and parted from its margins."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import pymupdf

from documents.extraction.pdf.blocks import FULL_LINE, Block, group_blocks
from documents.extraction.pdf.geometry import Box
from documents.extraction.pdf.labels import parse_label
from documents.extraction.pdf.lines import SLANTED, Line, same_size
from documents.extraction.pdf.margins import line_numbers, running_strips
from documents.extraction.text import join_lines, vocabulary_of

WATERMARK_SIZE = 20  # points; slanted axis labels are smaller
COVER_LETTERS = 2500
COVER_WORDING = re.compile(
    r"repository|researchgate|jstor|downloaded|terms (?:of use|& conditions|and conditions)|to cite this"
    r"|(?:published|accepted|author'?s?) (?:version|manuscript)|pre-?proof|library",
    re.IGNORECASE,
)
RIVAL_STYLE = 0.35  # of the letters in the commonest style


class Style(NamedTuple):
    size: float
    font: str


@dataclass(eq=False)
class Page:
    """All boxes are on the page as a reader would hold it, which for a landscape figure is sideways."""

    source: pymupdf.Page
    index: int  # in the layout, which lacks the pages that a damaged PDF has lost
    box: Box
    blocks: list[Block]
    running_lines: list[Line]
    hidden_lines: list[Line]
    running_strips: list[Box]
    line_numbers: list[Box]
    from_display: pymupdf.Matrix
    has_watermark: bool

    @property
    def number(self) -> int:
        return self.source.number + 1

    def block_beside(self, block: Block) -> Block | None:
        """The nearest one to the right that starts level with it."""
        level = (b for b in self.blocks if b.box.x0 >= block.box.x1 - 1 and abs(b.box.y0 - block.box.y0) < block.size)
        return min(level, key=lambda other: other.box.x0, default=None)

    def block_below(self, block: Block) -> Block | None:
        below = [b for b in self.blocks if b.box.y0 > block.lines[-1].box.y0 + 2 and b.box.x_overlap(block.box) > 0]
        return min(below, key=lambda other: other.box.y0, default=None)


@dataclass
class Layout:
    pages: list[Page]

    @cached_property
    def text(self) -> str:
        return "\n".join(block.text for page in self.pages for block in page.blocks)

    @cached_property
    def has_cover_sheet(self) -> bool:
        """Repositories and publishers' platforms put a sparse page of their own in front."""
        text = " ".join(block.text for page in self.pages[:1] for block in page.blocks)
        is_sparse = len(self.pages) > 1 and len(text) < COVER_LETTERS and not self.pages[0].running_strips
        return is_sparse and bool(COVER_WORDING.search(text))

    @cached_property
    def vocabulary(self) -> set[str]:
        return vocabulary_of(self.text)

    @cached_property
    def body_style(self) -> Style:
        """The largest of the common styles, since tables and references can outweigh the main text."""
        letters: Counter[Style] = Counter()
        for page in self.pages:
            for block in page.blocks:
                if len(block.text) > 4 * FULL_LINE and not block.label:
                    letters[Style(round(block.size, 1), block.font)] += len(block.text)
        common = [style for style, total in letters.items() if total >= RIVAL_STYLE * max(letters.values())]
        return max(common, key=lambda style: (round(style.size), letters[style]), default=Style(10, ""))

    def is_body(self, block: Block) -> bool:
        return block.font == self.body_style.font and same_size(block.size, self.body_style.size)

    def paragraph(self, lines: list[Line]) -> str:
        return join_lines((line.typeset for line in lines), self.vocabulary)


def lay_out(sources: list[pymupdf.Page], lines: list[list[Line]]) -> Layout:
    strips = running_strips([(_sheet(source), found) for source, found in zip(sources, lines, strict=True)])
    return Layout(list(map(_page, sources, count(), lines, strips, line_numbers(lines))))


def _sheet(source: pymupdf.Page) -> Box:
    """The page before any rotation for display, which is where PyMuPDF places text."""
    return Box(*(source.rect * source.derotation_matrix))


def _page(source: pymupdf.Page, index: int, lines: list[Line], strips: list[Box], numbers: list[Line]) -> Page:
    running = [line for line in lines if _is_running(line, strips)]
    hidden = [line for line in lines if line.is_hidden]
    left_out = {*running, *hidden, *numbers}
    content = [line for line in lines if line not in left_out and line.turn != SLANTED]
    turn = _reading_turn(content, default=-source.rotation // 90 % 4)
    upright = _turned_back(_sheet(source), turn)
    if turn:
        content = [replace(line, box=line.box.transformed(upright), turn=(line.turn - turn) % 4) for line in content]
    return Page(
        source=source,
        index=index,
        box=_sheet(source).transformed(upright),
        blocks=group_blocks(content),
        running_lines=running,
        hidden_lines=hidden,
        running_strips=[strip.transformed(upright) for strip in strips],
        line_numbers=[number.box.transformed(upright) for number in numbers],
        from_display=source.derotation_matrix * upright,
        has_watermark=any(line.turn == SLANTED and line.size > WATERMARK_SIZE for line in lines),
    )


def _is_running(line: Line, strips: list[Box]) -> bool:
    return any(line.box.share_in(strip) > 0.6 for strip in strips) and not parse_label(line.text)


def _turned_back(sheet: Box, turn: int) -> pymupdf.Matrix:
    rotation = pymupdf.Matrix(-90 * turn)
    turned = sheet.transformed(rotation)
    return rotation * pymupdf.Matrix(1, 0, 0, 1, -turned.x0, -turned.y0)


def _reading_turn(lines: list[Line], default: int) -> int:
    """The direction of a page's captions, or else of most of its sentences."""
    captions = [line for line in lines if (label := parse_label(line.text)) and label.name]
    turns = Counter(line.turn for line in captions or lines if captions or len(line.text) > FULL_LINE)
    return max(turns, key=turns.__getitem__, default=default)
