"""Sorting what is on a page into what may be part of a figure and what a figure must stay clear of."""

from dataclasses import dataclass

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.captions import Caption, is_pointer
from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.ink import PageImage
from documents.extraction.pdf.layout import Layout, Page

# Distances are in points.
THINNEST_GRAPHIC = 6  # thinner shapes are rules, ticks and stray bits of letters
LOGO_SIZE = 60
EDGE = 0.07  # of the page; only tabs, logos and crop marks lie wholly within it
TABLE_ROW_GAP = 16
TEXT_BOX_LETTERS = 500  # the boxes of a flow chart hold fewer
MAX_SHAPES = 1500  # a scatter plot has more, but its largest ones mark out the same area


@dataclass
class Scene:
    page: Box
    graphics: list[Box]
    marks: list[Box]  # short texts and thin lines: part of a figure only where they are close to it
    barriers: list[Box]  # body text, captions and tables
    frames: list[Box]  # borders around a figure together with its caption


def survey(image: PageImage, captions: list[Caption], caption_blocks: set[Block], layout: Layout) -> Scene:
    page = image.page
    shapes, frames = _unframed_shapes(image, [caption for caption in captions if caption.label.name])
    shapes = [shape for shape in shapes if not _is_page_ornament(shape, page)]
    shapes = sorted(shapes, key=lambda shape: -shape.area)[:MAX_SHAPES]
    graphics = [shape for shape in shapes if min(shape.width, shape.height) >= THINNEST_GRAPHIC]
    scene = Scene(page.box, graphics, shapes_not_in(shapes, graphics), [], frames)
    for block in page.blocks:
        if block in caption_blocks or is_pointer(block) or _is_running_prose(block, scene, layout):
            scene.barriers.append(block.box)
        elif not _is_page_ornament(block.box, page):
            scene.marks.append(block.box)
    for caption in captions:
        if not caption.label.name:
            scene.barriers.append(_table_under(caption.box, scene, page))
    scene.graphics = [shape for shape in scene.graphics if not _is_behind_text(shape, scene.barriers)]
    scene.marks = [mark for mark in scene.marks if not any(mark.share_in(box) > 0.5 for box in scene.barriers)]
    return scene


def shapes_not_in(shapes: list[Box], others: list[Box]) -> list[Box]:
    excluded = set(others)
    return [shape for shape in shapes if shape not in excluded]


def _unframed_shapes(image: PageImage, captions: list[Caption]) -> tuple[list[Box], list[Box]]:
    shapes, frames = image.shapes(), []
    for caption in captions:
        opening = caption.blocks[0].box
        if frame := next((shape for shape in shapes if opening.share_in(shape) > 0.9), None):
            image.erase_frame(frame, opening)
            frames.append(frame)
            shapes = image.shapes()
    return shapes, frames


def _is_page_ornament(shape: Box, page: Page) -> bool:
    if min(shape.width, shape.height) > LOGO_SIZE or not page.running_strips:
        return False
    inner = page.box.padded(-EDGE * page.box.width)
    return inner.gap(shape) > 0 or any(strip.gap(shape) < 2 for strip in page.running_strips)


def _is_running_prose(block: Block, scene: Scene, layout: Layout) -> bool:
    if not block.is_prose:
        return False
    if any(block.box.share_in(shape) > 0.9 for shape in scene.graphics + scene.frames):
        return len(block.text) > TEXT_BOX_LETTERS
    return layout.is_body(block) or (len(block.lines) > 2 and len(block.text) > 200)


def _table_under(caption: Box, scene: Scene, page: Page) -> Box:
    """The caption and the rows that follow it closely, up to a picture."""
    table, graphics = caption, set(scene.graphics)
    for piece in sorted(scene.graphics + scene.marks, key=lambda piece: piece.y0):
        if piece.y1 < caption.y1 or piece.y0 < caption.y0 - TABLE_ROW_GAP or piece.x_overlap(table) <= 0:
            continue
        is_picture = piece in graphics and piece.height > LOGO_SIZE and piece.y0 > table.y1
        if piece.y0 - table.y1 > TABLE_ROW_GAP or (is_picture and table.height > caption.height + TABLE_ROW_GAP):
            break
        table = hull([table, piece])
    return table


def _is_behind_text(shape: Box, barriers: list[Box]) -> bool:
    return sum(shape.share_in(barrier) for barrier in barriers) > 0.4
