"""Finding the title: the most prominent phrase at the start that is not the journal's own name."""

import re
from dataclasses import dataclass

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import Line
from documents.extraction.text import clean, letters

FRONT_PAGES = 3  # a cover sheet or a graphical abstract may come first
USUAL_WORDS = 6  # mastheads and headings are shorter than most titles
MOST_WORDS = 60
NOT_A_TITLE = re.compile(
    r"(?:the )?(?:\w+ ){0,2}journal of |(?:original|research|review|regular) (?:article|paper|research)s?$|https?:|www\.",
    re.IGNORECASE,
)
FOOTNOTE_MARKS = "*†‡§☆★✩⋆ "


@dataclass
class Title:
    text: str
    page: Page
    lines: list[Line]


def find_title(layout: Layout, declared: str) -> Title | None:
    """`declared` is the title in the PDF's metadata, which is often a file name; it counts only if it is printed."""
    candidates = [
        Title(layout.paragraph(lines).rstrip(FOOTNOTE_MARKS), page, lines)
        for page in layout.pages[:FRONT_PAGES]
        for block in page.blocks
        if (lines := _opening_lines(block))
    ]
    best = max(candidates, key=lambda title: _prominence(title, layout, letters(declared)), default=None)
    if best and _is_part_of(letters(best.text), letters(declared)) and letters(declared) in letters(layout.text[:9000]):
        best.text = clean(declared) if len(letters(declared)) > len(letters(best.text)) else best.text
    return best


def _opening_lines(block: Block) -> list[Line]:
    """The lines up to a change of font, since authors may follow in the same size."""
    lines = block.lines[:1]
    fonts = {lines[0].font, lines[0].first_font, lines[0].last_font}
    for line in block.lines[1:]:
        own = {line.font, line.first_font, line.last_font}
        if own.isdisjoint(fonts) and line.opens_bold != lines[-1].opens_bold:
            break
        fonts |= own
        lines.append(line)
    words = sum(len(line.text.split()) for line in lines)
    return lines if words <= MOST_WORDS and lines[0].turn == 0 and not block.label else []


def _prominence(title: Title, layout: Layout, declared: str) -> float:
    words = len(re.findall(r"[^\W\d]{2,}", title.text))
    score = title.lines[0].size * min(words / USUAL_WORDS, 1) ** 0.6 * 0.75**title.page.index
    score *= 1.1 if title.lines[0].opens_bold else 1
    score *= 1 - 0.2 * title.lines[0].box.y0 / title.page.box.height
    if words >= 3 and _is_part_of(letters(title.text), declared):
        score *= 1.6
    if NOT_A_TITLE.match(title.text) or (words < 10 and _is_cited_as_journal(title.text, layout)):
        score *= 0.4
    return score


def _is_part_of(printed: str, declared: str) -> bool:
    return len(printed) > max(15, 0.3 * len(declared)) and printed in declared


def _is_cited_as_journal(text: str, layout: Layout) -> bool:
    name = letters(text)
    running = (letters(line.text) for page in layout.pages[:FRONT_PAGES] for line in page.running_lines)
    return any(re.match(r"(?:19|20)\d\d|vol", line.partition(name)[2]) for line in running) if name else False
