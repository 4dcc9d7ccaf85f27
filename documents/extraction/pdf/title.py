"""Finding the title: the most prominent phrase at the start that is not the journal's own name."""

import math
import re
from dataclasses import dataclass

from documents.extraction.pdf.blocks import Block
from documents.extraction.pdf.layout import Layout, Page
from documents.extraction.pdf.lines import Line
from documents.extraction.superscripts import flattened
from documents.extraction.text import clean, ends_sentence, letters

FRONT_PAGES = 3  # a cover sheet or a graphical abstract may come first
USUAL_WORDS = 6  # mastheads and headings are shorter than most titles
MOST_WORDS = 60
SHORTEST_DECLARED = 15  # letters
LONGEST_JOURNAL_NAME = 10  # words
SMALLEST_TITLE = 0.95  # times the body text; a manuscript's title may only be bold
KIND_OF_ARTICLE = re.compile(
    r"(?:(?:original|research|review|regular|short|brief|case|clinical|full|data|open) )*"
    r"(?:article|paper|research|report|review|communication|study|access|editorial|letter)s?:?",
    re.IGNORECASE,
)
NOT_A_TITLE = re.compile(
    r"(?:\w+ ){0,3}journal (?:of|for) |key ?words?:|https?:|www\.|this (?:is an?|article|paper) ", re.IGNORECASE
)
AFTER_TITLE = re.compile(r"(?:abstract|summary)\W*$|(?:running|short) (?:title|head)|authors?:", re.IGNORECASE)
TITLE_LABEL = re.compile(r"^(?:full )?title: ?", re.IGNORECASE)
AUTHOR_LIST = re.compile(r"(?:[a-z] ?[\d*†]+,|[a-z], ?\d|\b[A-Z]\. [A-Z][a-z]+,|, (?:MD|PhD)\b)")
WEIGHTS = {
    "bold": 1.1,
    "declared": 1.6,
    "subtitle": 0.6,
    "paragraph": 0.7,
    "something else": 0.4,
    "a page later": 0.7,
    "a page lower": 0.8,
    "shortness": 0.66,  # for each halving of the usual length
}
FOOTNOTE_MARKS = "*∗†‡§☆★✩⋆ "


@dataclass
class Title:
    text: str
    page: Page
    lines: list[Line]


def find_title(layout: Layout, declared: str) -> Title | None:
    """`declared` is the title in the PDF's metadata, which is often a file name; it counts only if it is printed."""
    candidates = [
        Title(TITLE_LABEL.sub("", layout.paragraph(lines)).rstrip(FOOTNOTE_MARKS), page, lines)
        for page in layout.pages[:FRONT_PAGES]
        for block in page.blocks
        if block.size >= SMALLEST_TITLE * layout.body_style.size
        for lines in _phrases(block)
    ]
    best = max(candidates, key=lambda title: _prominence(title, layout, letters(declared)), default=None)
    if (
        best
        and _is_part_of(letters(best.text), letters(declared))
        and letters(declared) in letters(" ".join(b.text for b in best.page.blocks))
    ):
        best.text = clean(declared) if len(letters(declared)) > len(letters(best.text)) else best.text
    return best


def _phrases(block: Block) -> list[list[Line]]:
    """The block cut at changes of font: the kind of article and the authors can be as large as the title."""
    phrases: list[list[Line]] = [[]]
    fonts: set[str] = set()
    for line in block.lines if block.lines[0].turn == 0 and not block.label else []:
        own = {line.font, line.first_font, line.last_font}
        last = phrases[-1][-1] if phrases[-1] else None
        if last and (
            KIND_OF_ARTICLE.fullmatch(last.text)
            or AFTER_TITLE.match(line.text)
            or _is_new_font(line, last, own.isdisjoint(fonts))
        ):
            phrases.append([])
            fonts = set()
        fonts |= own
        phrases[-1].append(line)
    return [lines for lines in phrases if lines and sum(line.text.count(" ") + 1 for line in lines) <= MOST_WORDS]


def _is_new_font(line: Line, last: Line, is_unseen: bool) -> bool:
    """A line of the title that is all in italics, as a species' name is, keeps its weight."""
    return is_unseen and (line.opens_bold != last.opens_bold or line.text.count(",") > 1)


def _prominence(title: Title, layout: Layout, declared: str) -> float:
    """The size of its type, weighed by each piece of evidence for or against."""
    first, words = title.lines[0], re.findall(r"[^\W\d]{2,}", flattened(title.text))
    pages_from_start = abs(title.page.index - layout.has_cover_sheet)
    is_something_else = (
        NOT_A_TITLE.match(title.text)
        or len(AUTHOR_LIST.findall(flattened(title.text))) > 1
        or (len(words) < LONGEST_JOURNAL_NAME and _is_cited_as_journal(title.text, layout))
    )
    evidence = {
        "bold": first.opens_bold,
        "declared": _is_part_of(letters(title.text), declared),
        "subtitle": _is_subtitle(title),
        "paragraph": ends_sentence(title.text) and len(title.lines) > 3,
        "something else": bool(is_something_else),
        "a page later": pages_from_start,
        "a page lower": first.box.y0 / title.page.box.height,
        "shortness": math.log2(max(USUAL_WORDS / max(len(words), 0.1), 1)),
    }
    return first.size * math.prod(WEIGHTS[name] ** amount for name, amount in evidence.items())


def _is_subtitle(title: Title) -> bool:
    first = title.lines[0]
    return any(
        0 <= first.box.y0 - block.box.y1 < block.size / 2 and abs(first.box.x0 - block.box.x0) < 2
        for block in title.page.blocks
        if block.size > first.size + 1 and block.text.count(" ") > 1 and not KIND_OF_ARTICLE.fullmatch(block.text)
    )


def _is_part_of(printed: str, declared: str) -> bool:
    return len(printed) > max(SHORTEST_DECLARED, len(declared) / 3) and printed in declared


def _is_cited_as_journal(text: str, layout: Layout) -> bool:
    name = letters(text)
    running = (letters(line.text) for page in layout.pages[:FRONT_PAGES] for line in page.running_lines)
    return any(re.match(r"(?:19|20)\d\d|vol", line.partition(name)[2]) for line in running) if name else False
