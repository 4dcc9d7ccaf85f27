"""Telling captions from sentences that merely begin with a figure's name."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.labels import Label, parse_label
from documents.extraction.pdf.layout import Layout, Page

GUTTER = 45  # points; the parts of one caption lie no further apart
WRAPPED_LINES = 4  # a caption beside a figure has at least these before it can run on beneath
WRAP_WIDENING = 1.4

# "Figure 2 shows", "Figure 2B and C show", "Figure 2), which"
SENTENCE_GOES_ON = re.compile(
    r"[,;)\]]|\(?[A-Za-z]?\)?[\s,–-]*(?:[A-Za-z]\b\)?\s*)?\b[a-z]{2,}(?:\s|$)|[A-Za-z][.,;)]|[–-]\d"
)
END_MATTER = re.compile(
    r"""(?:doi:?\s*|https?://(?:dx\.)?doi\.org/)+ \s* 10\.\S+$
    | the\ online\ version\ of\ this\ article\ includes
    | the\ following\ (?:figure\ supplement|source\ data)
    | (?-i:Figure\ supplement|Source\ data)\ \d+\.\s""",
    re.IGNORECASE | re.VERBOSE,
)
# "Figure 2. (Continued)", but not "Figure 2. Continued growth of..."
CONTINUED = re.compile(
    r"""[(\[]?\s* (?:continued|cont(?:['’]?d)?)\b (?!\ (?!on\ |from\ )(?-i:[a-z])) \.?
    (?:\ from\ (?:the\ )?previous\ page)? \s*[)\]]?[.:]?\s*""",
    re.IGNORECASE | re.VERBOSE,
)
# A note that sends the reader to another page.
POINTER = re.compile(
    r"""[(\[]? (?:(?:fig(?:ure|\.)?\s*\d+\.?|legend|caption|figure)\s+){0,2}
    (?: (?:continue[sd]|see\ figure|see\ legend|legend|caption)\ (?:on\ |from\ )?(?:the\ )?
            (?:next|previous|following|facing)\ page
        | see\ (?:next|previous)\ page\ for\ (?:caption|legend)
        | continued\ overleaf
        | (?<=\()continue[sd](?=\))
    ) \.?[)\]]?\.?""",
    re.IGNORECASE | re.VERBOSE,
)
LEGENDS_HEADING = re.compile(
    r"""(?-i:(?=[A-Z\d])) (?:[\w.]+\ )?
    (?: figures?\ (?:titles\ )?(?:and\ )?(?:legends?|captions?)
        | (?:legends?|captions)\ (?:to|for|of)\ (?:the\ )?figures ):?""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(eq=False)
class Caption:
    page: Page
    label: Label
    blocks: list[Block]
    elsewhere: list[Block] = field(default_factory=list)  # its rest: overleaf, or on the far side of its figure
    is_listed: bool = False  # under a heading such as "Figure legends", away from its figure

    @cached_property
    def anchor(self) -> Box:
        """Its box, less the lines that widen to run on under a figure beside it."""
        first = self.blocks[0]
        opening = hull(line.box for line in first.lines[:WRAPPED_LINES])
        return opening if first.box.width > WRAP_WIDENING * opening.width else hull(b.box for b in self.blocks)

    @property
    def is_continuation(self) -> bool:
        return bool(CONTINUED.match(self.label.rest))

    @property
    def is_closed(self) -> bool:
        return any(map(has_end_matter, self.blocks))

    @property
    def points_overleaf(self) -> bool:
        last = self.blocks[-1]
        notes = (block for block in self.page.blocks if block.box.gap(last.box) < GUTTER)
        return bool(POINTER.search(last.text)) or any(map(is_pointer, notes))

    def text(self, layout: Layout) -> str:
        """Without its label, its end matter, or notes on where it continues."""
        lines = (line for block in self.blocks + self.elsewhere for line in block.lines)
        text = layout.paragraph(list(takewhile(lambda line: not END_MATTER.match(line.text), lines)))
        if label := parse_label(text) or parse_label(text.replace(" ", "\n", 1)):  # "Figure" alone on its line
            text = label.rest
        text = POINTER.sub("", text).lstrip()
        if note := CONTINUED.match(text):
            text = text[note.end() :]
        return " ".join(text.split())


def caption_openings(layout: Layout) -> list[Caption]:
    """The first block of each caption of a figure, table or box, in reading order."""
    captions: list[Caption] = []
    is_listed = False
    for page in layout.pages:
        for block in page.blocks:
            is_note = captions and captions[-1].page is page and is_pointer(block)
            if block.label and not is_note and not _reads_as_sentence(block, block.label, layout):
                captions.append(Caption(page, block.label, [block], is_listed=is_listed))
            is_listed = is_listed or bool(LEGENDS_HEADING.fullmatch(block.lines[-1].text))
    # Where several blocks open with one label, those set as body text are sentences after all.
    sure = {caption.label.name for caption in captions if caption.label.rest and _stands_out(caption, layout)}
    return [caption for caption in captions if caption.label.name not in sure or _stands_out(caption, layout)]


def is_pointer(block: Block) -> bool:
    return bool(POINTER.fullmatch(block.text))


def has_end_matter(block: Block) -> bool:
    return any(END_MATTER.match(line.text) for line in block.lines)


def _reads_as_sentence(block: Block, label: Label, layout: Layout) -> bool:
    if label.rest.startswith((",", ";", ")", "figure supplements")):
        return True
    if label.is_punctuated or CONTINUED.match(label.rest) or not SENTENCE_GOES_ON.match(label.rest):
        return False
    return not (block.lines[0].opens_differently and not layout.is_body(block) and label.rest[0].isalpha())


def _stands_out(caption: Caption, layout: Layout) -> bool:
    block, label = caption.blocks[0], caption.label
    is_marked = block.lines[0].opens_differently and label.is_punctuated
    return is_marked or caption.is_listed or caption.is_continuation or not label.rest or not layout.is_body(block)
