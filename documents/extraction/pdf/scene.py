"""Sorting what is on a page into what may be part of a figure and what a figure must stay clear of."""

from dataclasses import dataclass, field

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.captions import Caption, is_pointer
from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.ink import PageImage
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.text import ends_sentence

# Distances are in points.
THINNEST_GRAPHIC = 6  # thinner shapes are rules, ticks and stray bits of letters
SPECK = 2  # dust on a scan, or noise in a JPEG
LOGO_SIZE = 60
TABLE_ROW_GAP = 18
TALLEST_TABLE_ROW = 30
EDGE = 0.07  # of the page; only tabs, logos and crop marks lie wholly within it
TEXT_BOX_LETTERS = 500  # the boxes of a flow chart hold fewer
PARAGRAPH_LETTERS = 200  # a key or an axis title is shorter
SMALL_TYPE = 0.95  # times the body text
TEXT_BOX_FILL = 0.8  # of its width
COVERED = 0.4  # a shape with this share under prose is only its background
MAX_SHAPES = 800  # a scatter plot has more, but its largest ones mark out the same area


@dataclass
class Scene:
    page: Box
    frames: list[Box]  # borders around a figure together with its caption
    graphics: list[Box] = field(default_factory=list)
    marks: list[Box] = field(default_factory=list)  # rules and possible headings: must nearly touch a figure
    lettering: list[Box] = field(default_factory=list)  # small type and panel letters
    barriers: list[Box] = field(default_factory=list)  # body text, captions and tables
    has_body: bool = False

    @property
    def pieces(self) -> list[Box]:
        return self.graphics + self.lettering + self.marks


def survey(image: PageImage, captions: list[Caption], caption_blocks: set[Block], layout: Layout) -> Scene:
    page = image.page
    shapes, frames = _unframed_shapes(image, [caption for caption in captions if caption.label.name])
    shapes = [shape for shape in shapes if not _is_page_ornament(shape, page)]
    scene = Scene(page.box, frames)
    for shape in sorted(shapes, key=lambda shape: -shape.area)[:MAX_SHAPES]:
        if min(shape.width, shape.height) >= THINNEST_GRAPHIC:
            scene.graphics.append(shape)
        else:
            is_letter = SPECK < max(shape.width, shape.height) < LOGO_SIZE
            (scene.lettering if is_letter else scene.marks).append(shape)
    for block in page.blocks:
        if block in caption_blocks or is_pointer(block):
            scene.barriers += block.outline
        elif _is_running_prose(block, page, scene, layout):
            scene.barriers += block.outline
            scene.has_body = True
        elif not _is_page_ornament(block.box, page):
            (scene.lettering if _is_lettering(block, layout) else scene.marks).append(block.box)
    scene.barriers += [_table_beside(caption.anchor, scene) for caption in captions if not caption.label.name]
    for pieces in (scene.graphics, scene.lettering, scene.marks):
        pieces[:] = [piece for piece in pieces if not _is_covered(piece, scene.barriers)]
    return scene


def _unframed_shapes(image: PageImage, captions: list[Caption]) -> tuple[list[Box], list[Box]]:
    shapes, frames = image.shapes(), []
    for caption in captions:
        if frame := next((shape for shape in shapes if caption.anchor.is_within(shape)), None):
            image.erase_frame(frame, caption.anchor)
            frames.append(frame)
            shapes = image.shapes()
    return shapes, frames


def _is_page_ornament(shape: Box, page: Page) -> bool:
    if min(shape.width, shape.height) > LOGO_SIZE or not page.running_strips:
        return False
    inner = page.box.padded(-EDGE * page.box.width)
    return inner.gap(shape) > 0 or any(strip.gap(shape) < SPECK for strip in page.running_strips)


def _is_running_prose(block: Block, page: Page, scene: Scene, layout: Layout) -> bool:
    if not block.is_prose:
        return False
    is_body = layout.is_body(block)
    if box := next((shape for shape in scene.graphics if block.box.is_within(shape)), None):
        return len(block.text) > TEXT_BOX_LETTERS and (is_body or block.box.width > TEXT_BOX_FILL * box.width)
    if len(block.lines) > 1:
        return is_body or len(block.text) > PARAGRAPH_LETTERS
    # An axis title can be set like the body text, but it does not start at the edge of a column.
    edges = (other.box.x0 for other in page.blocks if other is not block and other.is_prose)
    return is_body and (ends_sentence(block.text) or any(abs(edge - block.box.x0) < 2 * block.size for edge in edges))


def _is_lettering(block: Block, layout: Layout) -> bool:
    is_small = block.size < SMALL_TYPE * layout.body_style.size and not block.is_prose
    return is_small or len(block.text) <= len("(a)") or block.lines[0].turn != 0


def _table_beside(caption: Box, scene: Scene) -> Box:
    """Most tables follow their caption, but some journals put the caption underneath."""
    texts = [text for text in scene.lettering + scene.marks if text.height > THINNEST_GRAPHIC]
    below = _rows_under(caption, scene.pieces, texts)
    above = _rows_under(caption.flipped(), [p.flipped() for p in scene.pieces], [t.flipped() for t in texts]).flipped()
    cells_below, cells_above = (sum(text.area * text.share_in(table) for text in texts) for table in (below, above))
    is_captioned_below = cells_below < caption.area / 4 < cells_above
    return above if is_captioned_below else below


def _rows_under(caption: Box, pieces: list[Box], texts: list[Box]) -> Box:
    """The caption and the rows that follow it closely, up to a picture."""
    table = closed = caption
    for piece in sorted(pieces, key=lambda piece: piece.y0):
        if piece.y1 < caption.y1 or piece.y0 < caption.y0 - TABLE_ROW_GAP or piece.x_overlap(table) <= 0:
            continue
        has_rows = table.height > caption.height + TABLE_ROW_GAP
        is_picture = piece.height > TALLEST_TABLE_ROW and piece.y0 > table.y1 - THINNEST_GRAPHIC and piece not in texts
        if piece.y0 - table.y1 > TABLE_ROW_GAP * (1 if has_rows else 1.5) or (is_picture and has_rows):
            break
        table = hull([table, piece])
        closed = table if piece.width > table.width / 2 else closed
    # A lone line after the closing rule may be the panel letters of a figure.
    return closed if closed != caption and table.y1 - closed.y1 < TALLEST_TABLE_ROW + TABLE_ROW_GAP else table


def _is_covered(piece: Box, barriers: list[Box]) -> bool:
    if piece.height < THINNEST_GRAPHIC:  # accents and superscripts stick out of their lines
        return any(piece.gap(barrier) < 1 and piece.x_overlap(barrier) > piece.width / 2 for barrier in barriers)
    return sum(piece.share_in(barrier) for barrier in barriers if piece.gap(barrier) < 0) > COVERED
