"""What reading a PDF, a JATS file or a figure image gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field

PageBox = tuple[float, float, float, float]  # points from the top left of the page as displayed
PixelBox = tuple[int, int, int, int]
PrintedLetter = tuple[str, int, int, int, int]  # a letter that the PDF has as text, and its box in the image


@dataclass
class Panel:
    box: PixelBox
    type: str
    confidence: float
    embedding: bytes = b""  # signed bytes; panels that look alike have a high dot product
    letter: str | None = None  # as the figure prints it, with plain primes: "B", "a'"
    caption: str = ""  # its part of the figure's
    chances: Sequence[float] = ()  # of each type, by its image alone


@dataclass
class Figure:
    label: str = ""
    caption: str = ""
    page: int | None = None
    box: PageBox | None = None
    image: bytes | None = None  # JPEG; absent where only the caption could be had
    width: int = 0
    height: int = 0
    panels: list[Panel] = field(default_factory=list)
    turn: int = 0  # quarter turns anticlockwise, from the page as displayed to the image
    continues_on: list[int] = field(default_factory=list)  # further pages; the image shows these parts too
    printed_letters: list[PrintedLetter] = field(default_factory=list)


@dataclass
class Section:
    heading: str = ""  # after those of its parents: "Methods > Mice"
    text: str = ""  # one paragraph a line
    page: int | None = None  # where it starts
    page_turns: list[tuple[int, int]] = field(default_factory=list)  # where in the text, and to which page


@dataclass(frozen=True)
class Problem:
    name: str  # stable, for programs: "encrypted"
    message: str  # for curators: the cause, and what to do about it


@dataclass
class Document:
    title: str = ""
    abstract: str = ""
    doi: str = ""
    opening: str = ""  # the text of a PDF's first pages, where its title is printed
    figures: list[Figure] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
