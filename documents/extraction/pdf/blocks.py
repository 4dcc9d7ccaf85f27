"""Grouping lines into blocks: runs of lines in one size, evenly spaced one under another."""

import re
import statistics
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from documents.extraction.pdf.geometry import Box, hull
from documents.extraction.pdf.labels import Label, parse_label
from documents.extraction.pdf.lines import Line, is_superscript, same_size
from documents.extraction.superscripts import raised
from documents.extraction.text import ends_sentence

# Distances are in ems.
WIDEST_SPACE = 1.3  # column gutters are wider
WIDEST_SPACE_AFTER_LABEL = 4
SINGLE_SPACING = 1.6
DOUBLE_SPACING = 2.9
WIDEST_SPACING = 4.5  # of a whole page: triple spacing is about 3.5
FEWEST_WIDE_STEPS = 3  # fewer are the gaps between paragraphs
NARROWEST_SPACE = 0.12
SAME_LINE = 0.55  # a superscript is raised less than this, and the next line is lower by more
PARAGRAPH_SKIP = 1.25  # times the block's own spacing
SPACING_SLACK = 1.15  # times the page's usual spacing
LETTERS_PER_WORD = 20  # prose has a lower-case word at least this often
PROSE_SAMPLE = 400  # letters
LEVEL_STEP = 20  # points
FULL_LINE = 30  # letters; the narrowest columns hold about 35
OUTLINE_STEP = 50  # points
HEADLINE_SIZE = 13.5  # points; titles are often set with wide spacing
OPEN_BLOCKS = 6  # columns whose lines a PDF may draw in turn
LOWER_CASE_WORD = re.compile(r"\b[a-z]{2,}\b")


@dataclass(eq=False)
class Block:
    lines: list[Line]

    @cached_property
    def box(self) -> Box:
        return hull([line.box for line in self.lines]) if len(self.lines) > 1 else self.lines[0].box

    @cached_property
    def outline(self) -> list[Box]:
        """Boxes that follow the block's shape, which is not a rectangle where it wraps around a figure."""
        runs = groupby(self.lines, key=lambda line: (line.box.x0 // OUTLINE_STEP, line.box.x1 // OUTLINE_STEP))
        return [hull(line.box for line in run) for _, run in runs]

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @cached_property
    def label(self) -> Label | None:
        return parse_label("\n".join(line.text for line in self.lines[:3])) if self.lines[0].turn == 0 else None

    @cached_property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size

    @cached_property
    def font(self) -> str:
        if len(self.lines) == 1:
            return self.lines[0].font
        return statistics.mode(line.font for line in sorted(self.lines, key=lambda line: -len(line.text)))

    @cached_property
    def is_prose(self) -> bool:
        """Full lines of words, unlike axis labels, table cells and sequences."""
        opening = self.text[:PROSE_SAMPLE]
        is_wordy = len(LOWER_CASE_WORD.findall(opening)) >= len(opening) / LETTERS_PER_WORD
        return is_wordy and self.lines[0].turn == 0 and max(len(line.text) for line in self.lines) >= FULL_LINE

    @property
    def reading_place(self) -> tuple[float, float]:
        """Sorts top to bottom, and left to right among blocks that are about level."""
        return self.box.y0 // LEVEL_STEP, self.box.x0

    def is_set_like(self, other: "Block") -> bool:
        return same_size(self.size, other.size) and any(line.font == other.font for line in self.lines)


def group_blocks(lines: list[Line]) -> list[Block]:
    lines = _mend_lines(lines)
    spacing = max(SINGLE_SPACING, SPACING_SLACK * _usual_spacing(lines))
    groups: list[list[Line]] = []
    for line in lines:
        for group in groups[: -OPEN_BLOCKS - 1 : -1]:
            if _continues(group, line, spacing):
                group.append(line)
                break
        else:
            groups.append([line])
    return [Block(group) for group in groups]


def _mend_lines(fragments: list[Line]) -> list[Line]:
    """Rejoins lines that were cut at a wide space or a superscript."""
    lines: list[Line] = []
    for fragment in fragments:
        if lines and _follows_on_line(lines[-1], fragment, lines[-2] if len(lines) > 1 else None):
            start = lines[-1]
            space = " " if fragment.box.x0 - start.box.x1 > NARROWEST_SPACE * start.size else ""
            main = max(start, fragment, key=lambda line: len(line.text))
            lines[-1] = replace(
                main,
                text=start.text + space + fragment.text,
                typeset=_typeset(start, fragment) + space + _typeset(fragment, start),
                lead=start.lead + space + fragment.lead if start.lead == start.text else start.lead,
                box=main.box._replace(x0=start.box.x0, x1=fragment.box.x1),
                first_font=start.first_font,
                last_font=fragment.last_font,
                opens_bold=start.opens_bold,
            )
        else:
            lines.append(fragment)
    return lines


def _typeset(part: Line, other: Line) -> str:
    is_raised = " " not in part.text and is_superscript(part.size, part.baseline, other.size, other.baseline)
    return raised(part.text) if is_raised else part.typeset


def _follows_on_line(start: Line, fragment: Line, line_above: Line | None) -> bool:
    size = max(start.size, fragment.size)
    if abs(start.baseline - fragment.baseline) > SAME_LINE * size or start.turn or fragment.turn:
        return False
    space = (fragment.box.x0 - start.box.x1) / size
    if not -1 < space < WIDEST_SPACE_AFTER_LABEL or size > 2 * min(start.size, fragment.size):
        return False
    if (
        space > WIDEST_SPACE / 2 and len(start.text) > FULL_LINE and parse_label(fragment.text)
    ):  # two captions side by side
        return False
    is_justified = (
        line_above and line_above.box.x0 <= start.box.x0 + 2 * size and fragment.box.x1 <= line_above.box.x1 + 1
    )
    label = parse_label(start.text)
    return space < WIDEST_SPACE or bool(is_justified) or bool(label and not label.rest)


def _usual_spacing(lines: list[Line]) -> float:
    steps = [(b.baseline - a.baseline) / a.size for a, b in pairwise(lines) if len(a.text) > 2 * FULL_LINE]
    usual = statistics.median_low([step for step in steps if SAME_LINE < step < WIDEST_SPACING] or [0])
    if sum(same_size(step, usual) for step in steps) >= FEWEST_WIDE_STEPS:
        return usual
    return statistics.median_low([step for step in steps if SAME_LINE < step < DOUBLE_SPACING] or [0])


def _continues(group: list[Line], line: Line, spacing: float) -> bool:
    last = group[-1]
    step = (line.baseline - last.baseline) / last.size
    is_next_line = step > SAME_LINE and (step < DOUBLE_SPACING or step < spacing)
    if not is_next_line or line.turn or last.turn or last.box.x_overlap(line.box) <= 0:
        return False
    if not same_size(last.size, line.size):
        return False
    runs_on = len(last.text) >= FULL_LINE and not ends_sentence(last.text)
    if (label := parse_label(line.text)) and not _is_cited_in_passing(label, last, line, runs_on):
        return False
    if _starts_indented_paragraph(group, line):
        return False
    if len(group) > 1:
        return step <= PARAGRAPH_SKIP * (last.baseline - group[-2].baseline) / last.size
    is_headline = line.size >= HEADLINE_SIZE and line.font == last.font and len(last.text) >= FULL_LINE
    return step <= spacing or is_headline or (runs_on and line.text[0].islower())


def _starts_indented_paragraph(group: list[Line], line: Line) -> bool:
    """After a caption in the size of the body text, with no space to part them."""
    last = group[-1]
    is_longer = line.box.width > last.box.width + WIDEST_SPACE_AFTER_LABEL * line.size
    is_shifted = abs(line.box.x0 - last.box.x0) > line.size and (len(group) == 1 or line.box.x0 > last.box.x0)
    return is_longer and is_shifted and parse_label(group[0].text) is not None


def _is_cited_in_passing(label: Label, above: Line, line: Line, runs_on: bool) -> bool:
    """Whether a line merely happens to begin with "Figure 2" in the middle of a paragraph."""
    if label.is_punctuated and line.opens_bold and label.rest[:1].isupper() and not above.text[-1].islower():
        return False
    return runs_on and (above.font == line.font or not line.opens_bold)
