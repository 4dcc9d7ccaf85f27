"""Finding captions, and following each to its end."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.labels import Label, parse_label
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import same_size
from documents.extraction.text import ends_sentence

PARAGRAPH_GAP = 1.0  # ems between the paragraphs of one caption
WRAPPED_LINES = 4
FOOT = 0.8  # of the page
LONGEST_TITLE = 110  # letters; under a figure with a longer caption above it there are only footnotes
SMALLEST_LEGEND = 0.65  # times the size of its title
GUTTER = 45  # points between the columns of one caption, at most
# "Figure 2 shows", "Figure 2B and C show", "Figure 2), which"
SENTENCE_GOES_ON = re.compile(
    r"[,;)\]]|\(?[A-Za-z]?\)?[\s,–-]*(?:[A-Za-z]\b\)?\s*)?\b[a-z]{2,}(?:\s|$)|[A-Za-z][.,;)]|[–-]\d"
)
END_MATTER = re.compile(
    r"""(?:doi:?\s*|https?://(?:dx\.)?doi\.org/)+\s*10\.\S+$
    |the\ (?:online\ version\ of\ this\ article\ includes|following\ (?:figure\ supplement|source\ data))
    |(?:figure\ supplement|source\ data)\ \d+\.\ """,
    re.IGNORECASE | re.VERBOSE,
)
CONTINUED = re.compile(
    r"[(\[]?\s*(?:continued|cont(?:['’]?d)?\b)\.?(?: from (?:the )?previous page)?\s*[)\]]?[.:]?\s*", re.I
)
POINTER = re.compile(
    r"""[(\[]?(?:(?:fig(?:ure|\.)?\s*\d+\.?|legend|caption|figure)\s+){0,2}
    (?:(?:continue[sd]|see\ (?:figure|legend)|legend|caption)\ (?:on\ )?(?:the\ )?(?:next|previous|following|facing)\ page
      |see\ (?:next|previous)\ page\ for\ (?:caption|legend)|continued\ (?:overleaf|from\ (?:the\ )?previous\ page)|(?<=\()continue[sd](?=\)))\.?[)\]]?\.?""",
    re.IGNORECASE | re.VERBOSE,
)
LEGENDS_HEADING = re.compile(
    r"(?=[A-Z\d])(?i:(?:[\w.]+ )?(?:figures? (?:titles )?(?:and )?(?:legends?|captions?)|(?:legends?|captions) (?:to|for|of) (?:the )?figures)):?"
)


@dataclass(eq=False)
class Caption:
    page: Page
    label: Label
    blocks: list[Block]
    overleaf: list[Block] = field(default_factory=list)  # where it runs on, in another column or on the next page
    is_listed: bool = False  # under a heading such as "Figure legends", away from its figure

    @cached_property
    def anchor(self) -> Box:
        """Its box, less the lines that widen to run on under a figure beside it."""
        lines = [line.box for block in self.blocks for line in block.lines]
        first = self.blocks[0].lines
        narrow = hull(line.box for line in first[:WRAPPED_LINES])
        wraps = len(first) > WRAPPED_LINES and self.blocks[0].box.width > 1.4 * narrow.width
        return narrow if wraps else hull(lines)

    @property
    def is_closed(self) -> bool:
        """Whether it has come to its end matter, after which nothing more is caption."""
        return any(END_MATTER.match(line.text) for block in self.blocks for line in block.lines)

    @property
    def points_overleaf(self) -> bool:
        last = self.blocks[-1]
        notes = (block for block in self.page.blocks if block.box.gap(last.box) < GUTTER)
        return bool(POINTER.search(last.text[-80:])) or any(map(is_pointer, notes))

    def text(self, layout: Layout) -> str:
        """Without its label, its end matter, or notes on where it continues."""
        lines = (line for block in self.blocks + self.overleaf for line in block.lines)
        text = layout.paragraph(list(takewhile(lambda line: not END_MATTER.match(line.text), lines)))
        if label := parse_label(text) or parse_label(text.replace(" ", "\n", 1)):
            text = label.rest
        text = POINTER.sub("", text).lstrip()
        if note := CONTINUED.match(text):
            text = text[note.end() :]
        return " ".join(text.split())

    @property
    def is_continuation(self) -> bool:
        return bool(CONTINUED.match(self.label.rest))


def find_captions(layout: Layout) -> list[Caption]:
    """The captions of figures, tables and boxes, in reading order."""
    captions = _without_mentions(layout, _openings(layout))
    for caption in captions:
        if caption.label.name:
            _extend_down(caption.blocks, caption.page, layout)
            _extend_across(caption, layout)
            _extend_overleaf(caption, layout)
    return captions


def legend_under(figure: Box, caption: Caption, layout: Layout) -> list[Block]:
    """Some journals print the label or a short title above the figure, and the legend beneath it."""
    if figure.y0 < caption.anchor.y0 or len(caption.text(layout)) > LONGEST_TITLE:
        return []
    for block in caption.page.blocks:
        is_at_foot = abs(block.box.x0 - caption.anchor.x0) < block.size and block.box.y0 > figure.y0 + figure.height / 2
        is_at_foot = is_at_foot and block.box.y0 - 3 * block.size < figure.y1 < block.box.y1 + 3 * block.size
        if is_at_foot and block.is_prose and not block.label and not layout.is_body(block):
            legend = [block]
            _extend_down(legend, caption.page, layout)
            return legend
    return []


def is_pointer(block: Block) -> bool:
    return bool(POINTER.fullmatch(block.text))


def _openings(layout: Layout) -> list[Caption]:
    captions, is_listed = [], False
    for page in layout.pages:
        for block in page.blocks:
            is_note = captions and captions[-1].page is page and is_pointer(block)
            if block.label and not is_note and _opens_caption(block, block.label, layout):
                captions.append(Caption(page, block.label, [block], is_listed=is_listed))
            is_listed = is_listed or bool(LEGENDS_HEADING.fullmatch(block.lines[-1].text))
    return captions


def _opens_caption(block: Block, label: Label, layout: Layout) -> bool:
    if label.is_punctuated or not SENTENCE_GOES_ON.match(label.rest):
        return label.rest[:1] not in tuple(",;)")
    stands_out = block.lines[0].opens_differently and not layout.is_body(block)
    return (stands_out and label.rest[0].isalpha()) or bool(CONTINUED.match(label.rest))


def _without_mentions(layout: Layout, captions: list[Caption]) -> list[Caption]:
    """Where several blocks open with one label, those set as body text are only sentences about the figure."""

    def stands_out(caption: Caption) -> bool:
        block = caption.blocks[0]
        is_marked = block.lines[0].opens_differently and caption.label.is_punctuated
        return is_marked or caption.is_listed or not layout.is_body(block) or not caption.label.rest

    is_real: dict[str, bool] = defaultdict(bool)
    for caption in captions:
        is_real[caption.label.name] |= stands_out(caption) and bool(caption.label.rest)
    return [c for c in captions if stands_out(c) or c.is_continuation or not is_real[c.label.name]]


def _extend_down(blocks: list[Block], page: Page, layout: Layout) -> None:
    """A label, a title and a legend can each be a block of their own."""
    while True:
        following = _text_beside_label(blocks[-1], page) or page.block_below(blocks[-1])
        if not following or following.label or not _is_next_paragraph(blocks, following, layout):
            return
        blocks.append(following)


def _text_beside_label(block: Block, page: Page) -> Block | None:
    beside = page.block_beside(block) if block.label and not block.label.rest else None
    return beside if beside and beside.box.x0 - block.box.x1 < GUTTER else None


def _is_next_paragraph(blocks: list[Block], following: Block, layout: Layout) -> bool:
    last = blocks[-1]
    gap = (following.box.y0 - last.box.y1) / last.size
    if last.label and not last.label.rest:
        return gap < 2 * PARAGRAPH_GAP and following.size > SMALLEST_LEGEND * last.size
    indent = abs(following.lines[0].box.x0 - min(block.box.x0 for block in blocks)) / last.size
    if layout.is_body(following):
        return gap < PARAGRAPH_GAP / 2 and indent < 0.5 and same_size(last.size, following.size)
    is_next_line = gap < PARAGRAPH_GAP / 2 and indent < 2 and not ends_sentence(last.text)
    likeness = sum((following.is_prose, indent < 2, following.is_set_like(last)))
    is_sized_right = SMALLEST_LEGEND * last.size < following.size < (1.15 if is_next_line else 1.04) * last.size
    return gap < PARAGRAPH_GAP and is_sized_right and (is_next_line or likeness >= 2)


def _extend_across(caption: Caption, layout: Layout) -> None:
    """A caption under a wide figure may be set in columns."""
    column = caption.blocks
    while not layout.is_body(column[-1]):
        box, last = hull(block.box for block in column), column[-1]
        beside = [
            block
            for block in caption.page.blocks
            if 0 < block.box.x0 - box.x1 < GUTTER
            and abs(block.box.y0 - box.y0) < 1.6 * last.size
            and block.box.y1 < box.y1 + 3 * last.size
            and block.is_set_like(last)
            and not block.label
            and (block.box.width > 0.8 * box.width or (last.is_prose and not ends_sentence(last.text)))
        ]
        if not beside or not last.is_prose:
            return
        column = beside[:1]
        _extend_down(column, caption.page, layout)
        caption.blocks.extend(column)


def _extend_overleaf(caption: Caption, layout: Layout) -> None:
    if caption.is_listed and caption.label.rest:
        caption.overleaf = _rest_of_legend(caption, layout)
    elif caption.page is not layout.pages[-1] and not caption.is_closed:
        next_page = layout.pages[caption.page.index + 1]
        if any(block.label and block.label.name == caption.label.name for block in next_page.blocks):
            return
        if rest := _announced_rest(caption, next_page, layout) or _unannounced_rest(caption, next_page, layout):
            tail = Caption(next_page, caption.label, [rest])
            _extend_down(tail.blocks, next_page, layout)
            _extend_across(tail, layout)
            caption.overleaf = tail.blocks


def _announced_rest(caption: Caption, next_page: Page, layout: Layout) -> Block | None:
    """After a note such as "(legend continued on next page)"."""
    last = caption.blocks[-1]
    if not caption.points_overleaf:
        return None
    if note := next((block for block in next_page.blocks if is_pointer(block) and "previous" in block.text), None):
        rest = next_page.block_below(note)
        return rest if rest and not rest.label else None
    alike = (block for block in next_page.blocks if block.is_prose and block.is_set_like(last) and not block.label)
    return min(
        (b for b in alike if not is_pointer(b)),
        key=lambda b: (layout.is_body(b), b.box.y0 // 20, b.box.x0),
        default=None,
    )


def _unannounced_rest(caption: Caption, next_page: Page, layout: Layout) -> Block | None:
    """At the top of the next page, for a caption that breaks off at the foot of its own."""
    page, last = caption.page, caption.blocks[-1]
    below = page.block_below(last)
    is_last = not below or (not below.is_prose and last.box.y1 > FOOT * page.box.height)
    if not is_last or not next_page.blocks:
        return None
    rest = min(next_page.blocks, key=lambda block: (block.box.y0 // 20, block.box.x0))
    if rest.label or not rest.is_set_like(last):
        return None
    is_full = len(last.lines) > 1 and last.lines[-1].box.width > 0.85 * last.box.width
    is_among_prose = any(b.box.y1 <= last.box.y0 < b.box.y1 + 3 * b.size for b in page.blocks if b.is_prose)
    breaks_off = (is_full or (is_among_prose and rest.text[0].islower())) and not ends_sentence(last.text)
    runs_on = rest.text[0].islower() or rest.text[0] == "(" or any(END_MATTER.match(line.text) for line in rest.lines)
    return rest if breaks_off or (runs_on and not layout.is_body(rest)) else None


def _rest_of_legend(caption: Caption, layout: Layout) -> list[Block]:
    """In a list of legends, everything up to the next label or heading."""
    page, last = caption.page, caption.blocks[-1]
    following = page.blocks[page.blocks.index(last) + 1 :]
    following += [block for later in layout.pages[page.index + 1 : page.index + 3] for block in later.blocks]
    rest: list[Block] = []
    for block in following:
        is_heading = len(block.lines[0].text) < 40 and not ends_sentence(block.lines[0].text)
        if block.label or is_heading or not same_size(block.size, last.size):
            break
        if block not in caption.blocks:
            rest.append(block)
    return rest
