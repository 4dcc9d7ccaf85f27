"""Splitting a caption into its lead and the part that belongs to each panel's letter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from documents.extraction.caption_parts.choosing import chosen_marks
from documents.extraction.caption_parts.marks import Mark, plain

LONGEST_CAPTION = 20_000  # characters; what follows stays with the last part
LONGEST_ITEM = 8  # words; longer items of a list are clauses, which need no words from its opening
# Full-width brackets, and the Cyrillic letters that authors type for their Latin twins.
PLAIN_CHARACTERS = str.maketrans("\uff08\uff09\u0410\u0412\u0421\u0415\u0430\u0441\u0435", "()ABCEace")

SENTENCE_END = re.compile(
    r"(?<!\bFig)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bal)(?<!\bs\.[dm])(?<!\bs\.e\.m)"
    r"(?:[.!?][)\]”\"]?\s+|(?<=[a-z)]{2})\.(?=[(A-Z]))"
    r"(?!(?<=\b[A-Z]\.\s)[a-z]{2})|\n\s*|\|\s"
)
LINK = r"(?:[,;:]|\b(?:and|or|versus|vs\.?))"
ENDS_WITH_LINK = re.compile(rf"(?:{LINK}|\b(?:of|by|with|for|from|to|shows?|showing))\s*$")
OPENS_WITH_LINK = re.compile(rf"\s*(?:{LINK}(?!\w)|\.|$)")
ONLY_LINKS = re.compile(rf"(?:\s|\.|{LINK})*")
LIST_OPENING = re.compile(r".*(?:\b(?:of|by|in|for|with|from|on|at|to|against|using|shows?|showing)\s|:\s)")
CAPITAL = re.compile(r"\s?[A-Z]")
CAPITALISED_WORD = re.compile(r"\s?[A-Z][a-z]+\s")
REFERENCE = re.compile(r"\b(?:in|as|from|of|to|see|panels?|for)\s*$")

Cut = tuple[int, frozenset[str]]  # where the text passes to other letters


class Piece(NamedTuple):
    start: int
    end: int
    letters: frozenset[str]  # none for the lead


@dataclass(frozen=True)
class CaptionParts:
    caption: str
    pieces: list[Piece]  # in order; together they are the whole caption

    @property
    def letters(self) -> set[str]:
        return set().union(*(piece.letters for piece in self.pieces))

    def described_as(self, letter: str | None) -> str:
        """The caption's letter that covers this panel's, if any: A' goes with A unless it is named itself."""
        named = self.letters
        return next((one for one in (plain(letter), letter[0].upper()) if one in named), "") if letter else ""

    def of(self, letter: str | None) -> str:
        """A panel's own words. A caption that names no letters describes all its panels."""
        if not self.letters:
            return self.caption.strip()
        named = self.described_as(letter)
        words = " ".join(self.caption[start:end] for start, end, letters in self.pieces if named in letters).split()
        return re.sub(r" (?=[,;.] |[,;.]$)", "", " ".join(words)).strip(",; ")


def split_caption(caption: str) -> CaptionParts:
    text = re.sub(r"[^\S\n]|\u200b", " ", caption[:LONGEST_CAPTION]).translate(PLAIN_CHARACTERS)
    starts = sorted({len(text) - len(text.lstrip()), *(match.end() for match in SENTENCE_END.finditer(text))})
    marks = chosen_marks(text, set(starts))
    heads = _heads(text, marks, starts)
    # The full stop in "(A). Limbs" ends no sentence, but that in "Limbs (A). Tails" does.
    unbroken = [(mark.start, mark.end + 2 * (mark.start in heads)) for mark in marks]
    starts = sorted({start for start in starts if not any(low < start <= high for low, high in unbroken)} | {*heads})
    cuts = {place: letters for place, letters in _cuts(text, starts, heads, marks) if place < len(text)}
    in_order: list[Cut] = sorted(({0: frozenset[str]()} | cuts).items())
    changes = [next(alike) for _, alike in groupby(in_order, key=lambda cut: cut[1])]
    ends = [start for start, _ in changes[1:]] + [len(caption)]
    return CaptionParts(caption, [Piece(start, end, own) for (start, own), end in zip(changes, ends, strict=True)])


def _heads(text: str, marks: list[Mark], sentence_starts: list[int]) -> dict[int, Mark]:
    """The marks that open a sentence, by their place. The full stop before one is often missing."""
    heads = {mark.start: mark for mark in marks if mark.start in sentence_starts}
    for mark in marks:
        reached = max((head.last for head in heads.values() if head.start < mark.start), default=-1)
        before, after = _before(mark, text), text[mark.end : mark.end + 40]
        opens_a_sentence = (CAPITAL if heads else CAPITALISED_WORD).match(after) and not REFERENCE.search(before)
        opens_a_clause = reached >= 0 and before.endswith(("; ", "), ")) and not OPENS_WITH_LINK.match(after)
        if mark.first == reached + 1 and (opens_a_sentence or opens_a_clause):
            heads[mark.start] = mark
    return heads


def _before(mark: Mark, text: str) -> str:
    return text[max(mark.start - 12, 0) : mark.start]


def _cuts(text: str, starts: list[int], heads: dict[int, Mark], marks: list[Mark]) -> Iterator[Cut]:
    """A sentence without a mark goes on about the same panels."""
    group: frozenset[str] = frozenset()
    headed = {letter for head in heads.values() for letter in head.letters}
    for start, end in pairwise([*starts, len(text)]):
        if head := heads.get(start):
            group = head.letters
            yield start, group
        # A letter that has its own sentence elsewhere is only being referred to: "the cells of (A)".
        within = [m for m in marks if start < m.start < end and (m.letters < group or not m.letters & headed)]
        if head:
            within = [mark for mark in within if not _is_out_of_turn(mark, marks, text)]
        named = _letters_of(within)
        if head and within and not named & group:
            yield from _before_own_text(text, [head, *within])
        elif within:
            yield from _within_sentence(text, head.end if head else start, within, named | group if head else named)
            yield end, group if named <= group else named


def _is_out_of_turn(mark: Mark, marks: list[Mark], text: str) -> bool:
    """As in "(A) Buds at day (E) 10": it is not yet due, and nothing links it to the sentence's first mark."""
    reached = max(other.last for other in marks if other.start < mark.start)
    return mark.first > reached + 1 and not ENDS_WITH_LINK.search(_before(mark, text))


def _letters_of(marks: list[Mark]) -> frozenset[str]:
    return frozenset(letter for mark in marks for letter in mark.letters)


def _before_own_text(text: str, marks: list[Mark]) -> Iterator[Cut]:
    """As in "(A) control and (B) mutant"."""
    run: list[Mark] = []
    for mark in marks:
        run = [*run, mark] if run and ONLY_LINKS.fullmatch(text, run[-1].end, mark.start) else [mark]
        yield run[0].start, _letters_of(run)


def _within_sentence(text: str, start: int, marks: list[Mark], everyone: frozenset[str]) -> Iterator[Cut]:
    """In "Levels of Shh (A) and Gli1 (B) in limbs", the opening and the end belong to both."""
    yield start, everyone
    items = [text[earlier.end : later.start] for earlier, later in pairwise(marks)]
    if not items or any(ONLY_LINKS.fullmatch(item) for item in items):
        return
    before = sum(bool(ENDS_WITH_LINK.search(_before(mark, text))) for mark in marks)
    if before > sum(bool(OPENS_WITH_LINK.match(text, mark.end)) for mark in marks):
        yield from _before_own_text(text, marks)
        return
    opening = LIST_OPENING.match(text, start, marks[0].start) if len(items[0].split()) <= LONGEST_ITEM else None
    yield opening.end() if opening else start, marks[0].letters
    for earlier, later in pairwise(marks):
        yield earlier.end, later.letters
    yield marks[-1].end, everyone
