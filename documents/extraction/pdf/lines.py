"""The lines of text on a page, with their fonts."""

import functools
import re
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Any

import pymupdf

from documents.extraction.pdf.geometry import Box
from documents.extraction.pdf.symbols import true_signs
from documents.extraction.superscripts import raised

TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_CLIP
SMALLEST_TYPE = 2  # points; typesetters hide bookmarks in smaller text
SIZE_TOLERANCE = 0.04  # relative; styles differ by half a point at least
SUPERSCRIPT_SIZE = 0.87  # times the size of its line, at most
SUPERSCRIPT_RISE = 0.15  # ems, at least
TURNS = {(1, 0): 0, (0, 1): 1, (-1, 0): 2, (0, -1): 3}
SHORT_SPAN = 20  # letters
SLANTED = 4
WHITE = 0xFFFFFF
STRESSED = pymupdf.TEXT_FONT_BOLD | pymupdf.TEXT_FONT_ITALIC
ITALIC_NAME = re.compile(r"ital|obli|[.-]B?It?\b", re.IGNORECASE)
BOLD_NAME = re.compile(r"bold|black|heavy|demi|semi|[.-]B\b|[.-]BI\b|-Bd", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Line:
    text: str
    typeset: str  # the same, with its superscripts
    lead: str  # its opening words, if they are bold or italic
    box: Box
    size: float
    font: str  # of most of its letters
    first_font: str
    last_font: str
    opens_bold: bool
    turn: int  # quarter turns clockwise from left-to-right, or SLANTED
    baseline: float  # how far down the page, were the page turned to read this line
    is_hidden: bool = False  # overprinted: a bookmark in white, or a way to fake bold type

    @property
    def opens_differently(self) -> bool:
        return self.opens_bold or self.first_font != self.font


def same_size(a: float, b: float) -> bool:
    return abs(a - b) <= SIZE_TOLERANCE * max(a, b)


def read_lines(text: pymupdf.TextPage) -> list[Line]:
    """In the order that the PDF draws them. A wide space cuts a printed line in two."""
    lines: list[Line] = []
    topmost: dict[tuple[int, int], tuple[Line, int]] = {}  # at each place, with its colour
    for block in text.extractDICT()["blocks"]:
        for raw in block.get("lines", ()):
            if line := _line(raw):
                place = round(line.box.x0), round(line.box.y0 if line.turn else line.baseline)
                if place in topmost:
                    under, colour = topmost[place]
                    under.is_hidden = colour == WHITE or under.text == line.text
                topmost[place] = line, raw["spans"][0]["color"]
                lines.append(line)
    return lines


def _line(line: dict[str, Any]) -> Line | None:
    spans = [span for span in line["spans"] if span["size"] >= SMALLEST_TYPE]
    inked = [span for span in spans if span["text"].strip()]
    if not inked:
        return None
    for span in inked:
        if signs := true_signs(span["font"]):
            span["text"] = span["text"].translate(signs)
    first, main = inked[0], _main_span(inked)
    (x, y), size = main["origin"], main["size"]
    if (turn := _turn(line["dir"])) == 0:  # fonts declare all sorts of heights, and one symbol can triple a line's
        box = Box(first["bbox"][0], y - 0.85 * size, inked[-1]["bbox"][2], y + 0.25 * size)
    else:
        box = Box(*line["bbox"])
    text = "".join([span["text"] for span in spans]).strip()
    has_small_type = len(inked) > 1 and min(sizes := [span["size"] for span in spans]) < SUPERSCRIPT_SIZE * max(sizes)
    return Line(
        text=text,
        typeset=_with_superscripts(spans, main) if turn == 0 and has_small_type else text,
        lead=_lead(spans) if _is_stressed(first) else "",
        box=box,
        size=size,
        font=main["font"],
        first_font=first["font"],
        last_font=inked[-1]["font"],
        opens_bold=bool(first["flags"] & pymupdf.TEXT_FONT_BOLD) or _is_bold(first["font"]),
        turn=turn,
        baseline=(y, -x, -y, x, y)[turn],
    )


@functools.lru_cache
def _turn(direction: tuple[float, float]) -> int:
    across, down = direction
    return SLANTED if min(abs(across), abs(down)) > 0.1 else TURNS[round(across), round(down)]


def is_superscript(size: float, baseline: float, line_size: float, line_baseline: float) -> bool:
    return size < SUPERSCRIPT_SIZE * line_size and line_baseline - baseline > SUPERSCRIPT_RISE * line_size


def _with_superscripts(spans: list[dict[str, Any]], main: dict[str, Any]) -> str:
    """Measured against the largest letters, since an allele's superscript can be most of a short line."""
    base = max(spans, key=lambda span: span["size"]) if len(main["text"]) < SHORT_SPAN else main
    size, baseline = base["size"], base["origin"][1]
    runs = groupby(spans, key=lambda span: is_superscript(span["size"], span["origin"][1], size, baseline))
    texts = ((is_raised, "".join([span["text"] for span in run])) for is_raised, run in runs)
    return "".join([raised(text) if is_raised else text for is_raised, text in texts]).strip()


def _lead(spans: list[dict[str, Any]]) -> str:
    return "".join([span["text"] for span in takewhile(_is_stressed, spans)]).strip()


def _is_stressed(span: dict[str, Any]) -> bool:
    font = span["font"]
    return bool(span["flags"] & STRESSED) or _is_bold(font) or _is_italic(font) or not span["text"].strip()


def _main_span(spans: list[dict[str, Any]]) -> dict[str, Any]:
    """The first span in the style that most of the letters have."""
    if len(spans) == 1:
        return spans[0]
    letters: dict[tuple[str, float], int] = {}
    firsts: dict[tuple[str, float], dict[str, Any]] = {}
    for span in spans:
        style = span["font"], span["size"]
        letters[style] = letters.get(style, 0) + len(span["text"])
        firsts.setdefault(style, span)
    return firsts[max(letters, key=letters.__getitem__)]


@functools.lru_cache
def _is_bold(font: str) -> bool:
    return bool(BOLD_NAME.search(font))


@functools.lru_cache
def _is_italic(font: str) -> bool:
    return bool(ITALIC_NAME.search(font))
