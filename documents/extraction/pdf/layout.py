"""A PDF's text, page by page, turned upright and parted from its margins."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pymupdf

from documents.extraction.pdf.blocks import FULL_LINE, Block, group_blocks
from documents.extraction.pdf.geometry import Box
from documents.extraction.pdf.labels import parse_label
from documents.extraction.pdf.lines import SLANTED, Line, same_size
from documents.extraction.pdf.margins import running_strips, without_line_numbers
from documents.extraction.text import join_lines, vocabulary_of


WATERMARK_SIZE = 20  # points; slanted axis labels are smaller
RIVAL_STYLE = 0.35  # of the letters in the commonest style


class Style(NamedTuple):
    size: float
    font: str


@dataclass(eq=False)
class Page:
    """All boxes are on the page as a reader would hold it, which for a landscape figure is sideways."""

    source: pymupdf.Page
    box: Box
    blocks: list[Block]
    running_lines: list[Line]
    running_strips: list[Box]
    from_display: pymupdf.Matrix
    has_watermark: bool

    @property
    def index(self) -> int:
        return self.source.number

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
        common = [style for style, count in letters.items() if count >= RIVAL_STYLE * max(letters.values())]
        return max(common, key=lambda style: (round(style.size), letters[style]), default=Style(10, ""))

    def is_body(self, block: Block) -> bool:
        return block.font == self.body_style.font and same_size(block.size, self.body_style.size)

    def paragraph(self, lines: list[Line]) -> str:
        return join_lines((line.text for line in lines), self.vocabulary)


def lay_out(pages: list[tuple[pymupdf.Page, list[Line]]]) -> Layout:
    sheets = [(Box(*(page.rect * page.derotation_matrix)), lines) for page, lines in pages]
    return Layout(
        [
            _page(source, box, lines, strips)
            for (source, _), (box, lines), strips in zip(pages, sheets, running_strips(sheets), strict=True)
        ]
    )


def _page(source: pymupdf.Page, box: Box, lines: list[Line], strips: list[Box]) -> Page:
    unmarked = [line for line in lines if line.turn != SLANTED or line.size < WATERMARK_SIZE]
    running: list[Line] = []
    content: list[Line] = []
    for line in unmarked:
        if line.turn == SLANTED:
            continue  # left to be seen as ink
        is_running = any(strip.gap(line.box) < 0 and line.box.share_in(strip) > 0.6 for strip in strips)
        (running if is_running and not parse_label(line.text) else content).append(line)
    turn = _reading_turn(content, default=-source.rotation // 90 % 4)
    upright = pymupdf.Matrix(-90 * turn)
    if turn:
        corner = box.transformed(upright)
        upright *= pymupdf.Matrix(1, 0, 0, 1, -corner.x0, -corner.y0)
        box, strips = box.transformed(upright), [strip.transformed(upright) for strip in strips]
        content = [replace(line, box=line.box.transformed(upright), turn=(line.turn - turn) % 4) for line in content]
    blocks = group_blocks(without_line_numbers(content))
    return Page(source, box, blocks, running, strips, source.derotation_matrix * upright, len(unmarked) < len(lines))


def _reading_turn(lines: list[Line], default: int) -> int:
    """The direction of a page's captions, or else of most of its sentences."""
    captions = [line for line in lines if (label := parse_label(line.text)) and label.name]
    turns = Counter(line.turn for line in captions or lines if captions or len(line.text) > FULL_LINE)
    return max(turns, key=turns.__getitem__, default=default)
