"""What surrounds the article on its pages: running heads and feet, page numbers and line numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from documents.extraction.pdf.geometry import Box
from documents.extraction.pdf.labels import parse_label
from documents.extraction.pdf.lines import Line

MARGIN = 0.12  # of the page; running text lies no further in
RUNNING_SHARE = 0.3  # of the pages; left and right pages often differ, and the first has its own
FEWEST_LINE_NUMBERS = 5
LONG_LINE = 50  # letters
DIGITS = re.compile(r"\d+")


def running_strips(pages: Sequence[tuple[Box, list[Line]]]) -> list[list[Box]]:
    """For each page, the strips along its edges that hold text which recurs from page to page."""
    sightings: dict[Hashable, list[tuple[int, Box]]] = defaultdict(list)
    for number, (page, lines) in enumerate(pages):
        for line in lines:
            if strip := _strip_of(line, page):
                for identity in _identities(line, number, page):
                    sightings[identity].append((number, strip))
    strips: list[set[Box]] = [set() for _ in pages]
    for seen in sightings.values():
        if len({number for number, _ in seen}) >= max(2, min(RUNNING_SHARE * len(pages), 5)):
            for number, strip in seen:
                strips[number].add(strip)
    return [sorted(found) for found in strips]


def _strip_of(line: Line, page: Box) -> Box | None:
    box = line.box
    if line.turn % 2:
        if box.x1 < MARGIN / 2 * page.width:
            return page._replace(x1=box.x1)
        return page._replace(x0=box.x0) if box.x0 > (1 - MARGIN * 2 / 3) * page.width else None
    if box.y1 < MARGIN * page.height:
        return page._replace(y1=box.y1)
    return page._replace(y0=box.y0) if box.y0 > (1 - MARGIN) * page.height else None


def _identities(line: Line, page_number: int, page: Box) -> Iterator[Hashable]:
    """What stays the same from page to page: the words at this height, or the offset of the page number."""
    height = 0 if line.turn % 2 else round(min(line.box.y0, page.height - line.box.y0) / 3)
    wording = DIGITS.sub("", line.text).strip()
    if len(wording) >= 4 and not parse_label(line.text) and "ontinued" not in wording:
        yield height, round(line.size), wording
    elif line.text.isdecimal() and len(line.text) < 7:
        yield height, int(line.text) - page_number


def line_numbers(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """For each page, the numbers in a column where some page counts its lines, as manuscripts do."""
    numbers = [[line for line in lines if line.text.isdecimal() and len(line.text) < 6] for lines in pages]
    columns = {
        round(number.box.x1)
        for found, lines in zip(numbers, pages, strict=True)
        for number in _counting_column(found, lines)
    }
    return [[number for number in found if round(number.box.x1) in columns] for found in numbers]


def _counting_column(numbers: list[Line], lines: list[Line]) -> list[Line]:
    if len(numbers) < FEWEST_LINE_NUMBERS:
        return []
    text = [line.box for line in lines if len(line.text) > LONG_LINE and line.turn == 0]
    if len(text) < len(numbers) / 3:  # the rows of a table or the ticks of an axis
        return []
    left, right = sorted(box.x0 for box in text)[len(text) // 4], sorted(box.x1 for box in text)[len(text) * 3 // 4]
    for column in ([n for n in numbers if n.box.x1 <= left], [n for n in numbers if n.box.x0 >= right]):
        column.sort(key=lambda line: line.box.y0)
        steps = sum(int(below.text) - int(above.text) in (1, 5) for above, below in pairwise(column))
        if steps >= max(FEWEST_LINE_NUMBERS - 1, 0.7 * len(column)):
            return column
    return []
