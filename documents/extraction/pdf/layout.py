"""A PDF's text, page by page, turned upright and parted from its margins."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import pymupdf

from documents.extraction.pdf.blocks import FULL_LINE, Block, group_blocks
from documents.extraction.pdf.geometry import Box
from documents.extraction.pdf.labels import parse_label
from documents.extraction.pdf.lines import Line, same_size
from documents.extraction.pdf.margins import running_strips, without_line_numbers
from documents.extraction.text import join_lines, vocabulary_of


@dataclass(eq=False)
class Page:
    """All boxes are on the page as a reader would hold it, which for a landscape figure is sideways."""

    source: pymupdf.Page
    box: Box
    blocks: list[Block]
    running_lines: list[Line]
    running_strips: list[Box]
    from_display: pymupdf.Matrix

    @property
    def index(self) -> int:
        return self.source.number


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
    def body_style(self) -> tuple[str, float]:
        """The font and size of the main text. The last pages do not count, since references can outweigh it."""
        letters: Counter[tuple[str, float]] = Counter()
        for page in self.pages[: 1 + len(self.pages) * 2 // 3]:
            for block in page.blocks:
                if len(block.text) > 4 * FULL_LINE and not block.label:
                    letters[block.font, round(block.size, 1)] += len(block.text)
        return max(letters, key=letters.__getitem__, default=("", 0))

    def is_body(self, block: Block) -> bool:
        font, size = self.body_style
        return block.font == font and same_size(block.size, size)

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
    running: list[Line] = []
    content: list[Line] = []
    for line in lines:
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
    return Page(source, box, blocks, running, strips, source.derotation_matrix * upright)


def _reading_turn(lines: list[Line], default: int) -> int:
    """The direction of a page's captions, or else of most of its sentences."""
    captions = [line for line in lines if (label := parse_label(line.text)) and label.name]
    turns = Counter(line.turn for line in captions or lines if captions or len(line.text) > FULL_LINE)
    return max(turns, key=turns.__getitem__, default=default)
