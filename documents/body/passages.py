"""A body's sentences, each with its section and page."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

LONGEST_PASSAGE = 600  # characters; a table's row or a list of reagents may have no stop
SENTENCE_GAP = re.compile(
    r"""[.!?] (?<!\bFig\.) (?<!\bFigs\.) (?<!\bal\.) (?<!\bvs\.) (?<!\b[a-z]\.[a-z]\.) (?<!\b[A-Z]\.) (?<!\b[Nn]o\.)
    (?<!\b(?:Dr|St|Co)\.) (?<!\b(?:Inc|Ltd|[Cc]at|ref)\.) [)\]”’"]? [⁰¹²³⁴-⁹⁻,]* (\ ) (?=[A-Z(\[“]|[a-z]+[A-Z\d])""",
    re.VERBOSE,
)
METHODS = re.compile(r"method|procedures|experimental (?:section|design|model)|^experimental$|key resource", re.I)


@dataclass(frozen=True)
class Passage:
    text: str
    place: str
    page: int | None
    paragraph: int  # counted through the whole body


def is_methods(heading: str) -> bool:
    """A result may be about a method, so the headings under "Results" do not count."""
    main, *under = heading.split(" > ")
    is_result = main.lower().startswith(("result", "discussion"))
    return any(map(METHODS.search, [main] if is_result else [main, *under]))


@dataclass(frozen=True)
class Paragraph:
    text: str
    section: dict
    start: int  # in its section's text
    number: int

    @property
    def place(self) -> str:
        return self.section["heading"].replace(" > ", " › ") or "Text"

    def page_at(self, offset: int) -> int | None:
        turns = self.section["page_turns"]
        passed = bisect_right(turns, self.start + offset, key=lambda turn: turn[0])
        return turns[passed - 1][1] if passed else self.section["page"]

    def passages(self) -> Iterator[Passage]:
        for offset, text in sentences(self.text):
            yield Passage(text, self.place, self.page_at(offset), self.number)


def paragraphs(sections: list[dict]) -> Iterator[Paragraph]:
    number = 0
    for section in sections:
        for line in re.finditer(r"[^\n]+", section["text"]):
            yield Paragraph(line[0], section, line.start(), number)
            number += 1


def passages(sections: list[dict]) -> list[Passage]:
    return [passage for paragraph in paragraphs(sections) for passage in paragraph.passages()]


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Each with where it starts. They are parted by single spaces, and none is much longer than a passage."""
    start = 0
    for end in [*(gap.start(1) for gap in SENTENCE_GAP.finditer(text)), len(text)]:
        while end - start > LONGEST_PASSAGE and (cut := text.find(" ", start + LONGEST_PASSAGE // 2, end)) > 0:
            yield start, text[start:cut]
            start = cut + 1
        yield start, text[start:end]
        start = end + 1
