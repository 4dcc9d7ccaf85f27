"""Finding the abstract: under its heading or, where there is none, the first real paragraph after the title."""

import re
from collections.abc import Iterator

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import Line
from documents.extraction.pdf.title import FRONT_PAGES, Title
from documents.extraction.text import ends_sentence

HEADING = re.compile(
    r"(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|a ?b ?s ?t ?r ?a ?c ?t$|S ?(?i:u ?m ?m ?a ?r ?y))(?:\s*[:.|—–-]\s*|\s+(?![a-z]+ )|$)"
)
SECTION = re.compile(
    r"""(?:backgrounds?|introduction|context|importance|rationale|objectives?|aims?|purposes?|(?:study\ )?design|settings?
    |participants|patients?|subjects|interventions?|materials?|method(?:s|ology)?|measurements|main\ \w+|key\ (?:results|points)
    |(?:principal\ )?findings|results?|outcomes?|case\ \w+|discussion|conclusions?|interpretation|significance|funding|summary
    |limitations|diagnos[ie]s|lessons|(?:clinical\ )?trial\ registration)\b""",
    re.IGNORECASE | re.VERBOSE,
)
END = re.compile(
    r"""(?i:key\ ?words?|k\ e\ y\ ?w|index\ terms|abbreviations\b|(?:please\ )?cite\ this|how\ to\ cite|citation:|doi:|https?://(?:dx\.)?doi
    |©|copyright\b|descriptors:|(?:author|plain\ language|lay)\ summary|received:?\ \d)|(?:[1I]\W{1,3})(?i:introduction|background)""",
    re.VERBOSE,
)
CONCLUSION = re.compile(r"\bC(?i:onclusion)|\bI(?i:nterpretation)")
BODY_HEADING = re.compile(r"(?:[1I]\W{1,3})?(?:introduction|background|main(?: text)?)\W?$", re.IGNORECASE)
FRONT_MATTER = re.compile(
    r"""\b(?:Universi|Department|Institut|School\ of|College|Hospital|Laborator|Faculty|Cent(?:er|re)\b)|@""",
    re.VERBOSE,
)
SMALL_PRINT = re.compile(
    r"creative\s?commons|open.access article|all rights reserved|correspond(?:ence|ing author)|copyright|et al\.? \(\d{4}\) [A-Z]|^citation|doi: ?10",
    re.IGNORECASE,
)
FUNCTION_WORD = re.compile(r"\b(?:is|are|was|were|we|has|have|that|which|to|with|by|this|these|can|in|the)\b")
FEWEST_LETTERS = 200
FEWEST_LETTERS_IN_STANDFIRST = 90  # a one-sentence summary in large type
MOST_LETTERS = 6000
LOW_ON_PAGE = 0.6  # footnotes may fill the rest
SECTION_GAP = 2.2  # ems between the paragraphs of an abstract

Placed = tuple[Page, Block]


def find_abstract(layout: Layout, title: Title | None) -> str:
    blocks = [(page, block) for page in layout.pages[: FRONT_PAGES + 1] for block in page.blocks]
    for start in _starts(blocks, title, layout):
        text = layout.paragraph(_follow(start, blocks, layout))
        if heading := HEADING.match(text):
            text = text[heading.end() :]
        if len(text) >= FEWEST_LETTERS_IN_STANDFIRST:
            return re.split(r" (?:©|Copyright ©|[&ª] 20\d\d |Key ?words?:)", text)[0]
    return ""


def _starts(blocks: list[Placed], title: Title | None, layout: Layout) -> Iterator[Placed]:
    headed = [
        (page, block if number == 0 else Block(block.lines[number:]))
        for page, block in blocks
        for number, line in enumerate(block.lines)
        if _is_heading(line, page, number == 0)
    ]
    for page, block in sorted(headed, key=lambda placed: placed[1].text[0] == "S"):
        if len(block.text) > 20 and block.is_prose:
            yield page, block
        elif (beside := page.block_beside(block)) and len(beside.text) > FEWEST_LETTERS and _is_in_margin(block, page):
            yield page, beside
        elif below := page.block_below(block):
            yield page, below
    if title:
        for page in layout.pages[title.page.index : title.page.index + 2]:
            top = title.lines[-1].box.y1 if page is title.page else 0
            paragraphs = [block for block in page.blocks if block.box.y0 >= top and _could_be_abstract(block, layout)]
            if paragraphs:
                first = min(paragraphs, key=lambda block: block.box.y0)
                first = min(
                    (b for b in paragraphs if b.box.y0 < first.box.y0 + 2 * first.size),
                    key=lambda b: (-round(b.size), b.box.x0),
                )
                if _is_body_opening(first, page):
                    return
                yield page, first


def _is_heading(line: Line, page: Page, opens_block: bool) -> bool:
    if not HEADING.match(line.text):
        return False
    if line.text[0] == "S" and page.index >= FRONT_PAGES:  # also the name of a closing section
        return False
    return opens_block or line.opens_bold or len(line.text) < 10


def _is_in_margin(heading: Block, page: Page) -> bool:
    below = page.block_below(heading)
    return not below or below.box.y0 - heading.box.y1 > SECTION_GAP * heading.size


def _could_be_abstract(block: Block, layout: Layout) -> bool:
    text = block.text
    if not block.is_prose or block.label or END.match(text) or SMALL_PRINT.search(text[:400]):
        return False
    if len(FUNCTION_WORD.findall(text)) < max(len(text) / 110, 2 * len(FRONT_MATTER.findall(text))):
        return False
    body_size = layout.body_style.size
    is_standfirst = block.size > 1.1 * body_size and ends_sentence(text) and len(text) >= FEWEST_LETTERS_IN_STANDFIRST
    is_long = len(text) >= FEWEST_LETTERS or bool(SECTION.match(text))
    return is_standfirst or (is_long and block.size > 0.78 * body_size)


def _is_body_opening(block: Block, page: Page) -> bool:
    headings = [b for b in page.blocks if BODY_HEADING.match(b.lines[0].text) and b.box.x_overlap(block.box) > 0]
    return any(0 <= block.box.y0 - heading.box.y0 < 4 * block.size for heading in headings)


def _follow(start: Placed, blocks: list[Placed], layout: Layout) -> list[Line]:
    lines: list[Line] = []
    page, block = start
    style, seen = block, {block}
    while True:
        for line in block.lines:
            if lines and _ends_abstract(line, lines):
                return lines
            lines.append(line)
        style = style if style.is_prose else block
        following = _next_block((page, block), style, lines, blocks, layout)
        if not following or following[1] in seen or sum(len(line.text) for line in lines) > MOST_LETTERS:
            return lines
        page, block = following
        seen.add(block)


def _ends_abstract(line: Line, before: list[Line]) -> bool:
    if END.match(line.text):
        return not line.text[0].islower() or ends_sentence(before[-1].text)
    return len(before) > 2 and bool(BODY_HEADING.match(line.text)) and line.text[0].isupper()


def _next_block(
    current: Placed, style: Block, lines: list[Line], blocks: list[Placed], layout: Layout
) -> Placed | None:
    page, block = current
    is_structured = any(SECTION.match(HEADING.sub("", line.text, 1)) for line in lines[:2])
    is_unfinished = not ends_sentence(lines[-1].text)
    if below := page.block_below(block):
        gap = (below.box.y0 - block.box.y1) / style.size
        is_like = below.is_set_like(style) or not style.is_prose
        is_section = SECTION.match(below.text) and not BODY_HEADING.match(below.lines[0].text)
        if is_structured and (is_section or not style.is_prose) and gap < 2 * SECTION_GAP:
            return page, below
        if is_like and gap < (SECTION_GAP if is_unfinished or not layout.is_body(below) else 1):
            return page, below
        if END.match(below.text) and gap < SECTION_GAP and not is_unfinished:
            return None
    lacks_conclusion = is_structured and not any(CONCLUSION.search(line.text) for line in lines)
    for other_page, other in blocks:
        if not other.is_prose or other.label or not other.is_set_like(style):
            continue
        is_next_column = other_page is page and other.box.x0 > block.box.x1 and other.box.y1 > lines[0].box.y0
        is_level = is_next_column and abs(other.box.y0 - style.box.y0) < 2 * style.size and not layout.is_body(other)
        is_overleaf = other_page.index == page.index + 1 and block.box.y1 > LOW_ON_PAGE * page.box.height
        if is_level or ((is_next_column or is_overleaf) and (is_unfinished or lacks_conclusion)):
            return other_page, other
    return None
