"""Following a caption to its end: down its column, across columns, and over the page."""

from documents.extraction.pdf.blocks import FULL_LINE, Block
from documents.extraction.pdf.captions import GUTTER, Caption, caption_openings, has_end_matter, is_pointer
from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import same_size
from documents.extraction.text import ends_sentence

# Distances are in ems.
LINE_GAP = 0.5
PARAGRAPH_GAP = 1.0
NEARBY = 3
DEEPEST_INDENT = 2
SMALLEST_LEGEND = 0.65  # times the size of its title
LARGEST_NEXT_LINE = 1.15  # a bold label is sometimes smaller than the text that follows
FULL_WIDTH = 0.82  # of a column
FOOT = 0.8  # of the page
LONGEST_TITLE = 110  # letters; under a figure with a longer caption above it there are only footnotes
LEGEND_PAGES = 3  # that one double-spaced legend can touch


def find_captions(layout: Layout) -> list[Caption]:
    captions = caption_openings(layout)
    for caption in captions:
        if caption.label.name:
            caption.blocks = _columns(caption.blocks[0], caption.page, layout)
            is_in_list = caption.is_listed and caption.label.rest
            caption.elsewhere = _rest_of_legend(caption, layout) if is_in_list else _overleaf(caption, layout)
    return captions


def legend_under(figure: Box, caption: Caption, layout: Layout) -> list[Block]:
    """Some journals print the label or a short title above the figure, and the legend beneath it."""
    if figure.y0 < caption.anchor.y0 or len(caption.text(layout)) > LONGEST_TITLE:
        return []
    for block in caption.page.blocks:
        is_aligned = abs(block.box.x0 - caption.anchor.x0) < block.size
        reach = block.box.padded(NEARBY * block.size)
        is_at_foot = block.box.y0 > figure.y0 + figure.height / 2 and reach.y0 < figure.y1 < reach.y1
        if is_aligned and is_at_foot and block.is_prose and not block.label and not layout.is_body(block):
            return _columns(block, caption.page, layout)
    return []


def _columns(first: Block, page: Page, layout: Layout) -> list[Block]:
    """A caption under a wide figure may be set in columns."""
    blocks = column = _column(first, page, layout)
    while column[-1].is_prose and not layout.is_body(column[-1]):
        beside = next((block for block in page.blocks if _opens_next_column(block, column)), None)
        if not beside:
            break
        column = _column(beside, page, layout)
        blocks = blocks + column
    return blocks


def _opens_next_column(block: Block, column: list[Block]) -> bool:
    last = column[-1]
    if block.label or block.box.x0 < last.box.x1 or not block.is_set_like(last):
        return False
    box = hull(part.box for part in column)
    is_level = abs(block.box.y0 - box.y0) < (1 + LINE_GAP) * last.size and block.box.y1 < box.y1 + NEARBY * last.size
    is_needed = block.box.width > FULL_WIDTH * box.width or not ends_sentence(last.text)
    return 0 < block.box.x0 - box.x1 < GUTTER and is_level and is_needed


def _column(first: Block, page: Page, layout: Layout) -> list[Block]:
    """A label, a title and a legend can each be a block of their own."""
    blocks = [first]
    following = _text_beside_label(first, page) or page.block_below(first)
    while following and not following.label and _is_next_paragraph(following, blocks, layout):
        blocks.append(following)
        following = page.block_below(following)
    return blocks


def _text_beside_label(block: Block, page: Page) -> Block | None:
    beside = page.block_beside(block) if block.label and not block.label.rest else None
    return beside if beside and beside.box.x0 - block.box.x1 < GUTTER else None


def _is_next_paragraph(block: Block, before: list[Block], layout: Layout) -> bool:
    last = before[-1]
    gap = (block.box.y0 - last.box.y1) / last.size
    indent = abs(block.lines[0].box.x0 - min(part.box.x0 for part in before)) / last.size
    if block.size < SMALLEST_LEGEND * last.size:
        return False
    if last.label and not last.label.rest:
        return gap < 2 * PARAGRAPH_GAP
    if layout.is_body(block):
        return gap < LINE_GAP and indent < LINE_GAP and same_size(last.size, block.size)
    if gap < LINE_GAP and indent < DEEPEST_INDENT and not ends_sentence(last.text):
        return block.size < LARGEST_NEXT_LINE * last.size
    likenesses = (block.is_prose, indent < DEEPEST_INDENT, block.is_set_like(last))
    return gap < PARAGRAPH_GAP and sum(likenesses) >= 2 and (block.size < last.size or same_size(block.size, last.size))


def _overleaf(caption: Caption, layout: Layout) -> list[Block]:
    if caption.is_closed:
        return []
    page, last = caption.page, caption.blocks[-1]
    next_column = [block for block in page.blocks if block.box.x0 > last.box.x1 and block.box.y1 < last.box.y0]
    rest = _unannounced_rest(caption, next_column, layout)
    if rest and not layout.is_body(rest):
        return _column(rest, page, layout)
    if page is layout.pages[-1]:
        return []
    next_page = layout.pages[page.index + 1]
    if any(block.label and block.label.name == caption.label.name for block in next_page.blocks):
        return []  # that is a caption of its own, merged with this one later
    rest = _announced_rest(caption, next_page, layout) or _unannounced_rest(caption, next_page.blocks, layout)
    return _columns(rest, next_page, layout) if rest else []


def _announced_rest(caption: Caption, next_page: Page, layout: Layout) -> Block | None:
    """After a note such as "(legend continued on next page)"."""
    if not caption.points_overleaf:
        return None
    if note := next((block for block in next_page.blocks if is_pointer(block) and "previous" in block.text), None):
        rest = next_page.block_below(note)
        return rest if rest and not rest.label else None
    prose = [block for block in next_page.blocks if block.is_prose and not block.label and not is_pointer(block)]
    alike = [block for block in prose if block.is_set_like(caption.blocks[-1])]
    return min(alike, key=lambda block: (layout.is_body(block), block.reading_place), default=None)


def _unannounced_rest(caption: Caption, following: list[Block], layout: Layout) -> Block | None:
    """The first of the following blocks, if the caption breaks off at the foot of its column."""
    page, last = caption.page, caption.blocks[-1]
    below = page.block_below(last)
    is_at_foot = not below or (not below.is_prose and last.box.y1 > FOOT * page.box.height)
    rest = min(following, key=lambda block: block.reading_place, default=None)
    if not is_at_foot or not rest or rest.label or not rest.is_set_like(last):
        return None
    is_full = len(last.lines) > 1 and last.lines[-1].box.width > FULL_WIDTH * last.box.width
    follows_prose = any(b.is_prose and 0 <= last.box.y0 - b.box.y1 < NEARBY * b.size for b in page.blocks)
    opens_small = rest.text[0].islower()
    if not ends_sentence(last.text) and ((is_full or follows_prose) if opens_small else (is_full and rest.is_prose)):
        return rest
    runs_on = opens_small or rest.text[0] == "(" or has_end_matter(rest)
    return rest if runs_on and rest.is_prose and not layout.is_body(rest) else None


def _rest_of_legend(caption: Caption, layout: Layout) -> list[Block]:
    """In a list of legends, everything up to the next label or heading."""
    page, last = caption.page, caption.blocks[-1]
    following = [block for later in layout.pages[page.index :][:LEGEND_PAGES] for block in later.blocks]
    rest: list[Block] = []
    for block in following[following.index(last) + 1 :]:
        opening = block.lines[0].text
        is_heading = len(opening) < FULL_LINE and not ends_sentence(opening)
        if block.label or is_heading or not same_size(block.size, last.size):
            break
        if block not in caption.blocks:
            rest.append(block)
    return rest
