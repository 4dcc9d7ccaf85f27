"""Telling a caption's marks from the abbreviations, articles and species that look like them."""

import re
from collections.abc import Collection

from documents.extraction.caption_parts.marks import BRACKETED, IN_WORDS, UNBRACKETED, Mark, marks_of

MAY_SKIP = 2  # letters, before one that opens a sentence: not every panel has a sentence of its own
ROMAN_NUMERALS = frozenset("IVX")


def chosen_marks(caption: str, sentence_starts: Collection[int]) -> list[Mark]:
    """In the letter case whose marks name the most panels."""
    bracketed, unbracketed, in_words = (list(marks_of(kind, caption)) for kind in (BRACKETED, UNBRACKETED, IN_WORDS))
    unbracketed = [mark for mark in unbracketed if _may_open_a_part(mark, caption)]
    by_case = []
    for is_capital in True, False:
        marks = [mark for mark in bracketed if mark.is_capital == is_capital]
        rivals = [
            _in_sequence([m for m in unbracketed if (m.is_capital, m.stop) in style], caption, sentence_starts)
            for style in _styles(is_capital)
        ]
        if len(openers := max(rivals, key=_count)) > max(1, sum(mark.start in sentence_starts for mark in marks)):
            marks += openers
        if not any(mark.start in sentence_starts for mark in marks):
            named = {letter for mark in marks for letter in mark.letters}
            marks += [mark for mark in in_words if mark.is_capital == is_capital and not mark.letters & named]
        by_case.append(_from_a_onwards(marks, sentence_starts))

    def weight(marks: list[Mark]) -> int:
        return _count(marks) + sum(mark.start in sentence_starts for mark in marks)

    best = max(by_case, key=weight)
    return _apart(best) if weight(best) > 1 else []  # a lone "(A)" within a sentence is adenine


def _styles(is_capital: bool) -> list[set[tuple[bool, str]]]:
    """A small letter opens no ordinary sentence, so it may change its punctuation. A capital must keep to one."""
    stops = [")", ".", ",", ":", ""]
    return [{(True, stop)} for stop in stops] if is_capital else [{(False, stop) for stop in stops}]


def _count(marks: list[Mark]) -> int:
    return len({letter[0] for mark in marks for letter in mark.letters})


def _may_open_a_part(mark: Mark, caption: str) -> bool:
    if mark.stop == ")":
        return caption.rfind("(", 0, mark.start) <= caption.rfind(")", 0, mark.start)
    is_before_a_plain_word = re.match(r"\s?[a-z]+\b(?![-\d])", caption[mark.end : mark.end + 40])
    is_species_or_article = mark.is_capital and (mark.stop == "." or (not mark.stop and mark.letters == {"A"}))
    return not (is_before_a_plain_word and is_species_or_article)


def _in_sequence(marks: list[Mark], caption: str, sentence_starts: Collection[int]) -> list[Mark]:
    """Those that open a sentence; and within one, only the very next letter, if it opens none."""
    opening = [mark for mark in marks if mark.start in sentence_starts]
    chosen, reached = [], -1
    for mark in marks:
        is_set_off = mark.stop == ")" or caption[: mark.start].rstrip()[-1:] in ",;:"
        if mark in opening:
            is_chosen = mark.first <= reached + 1 + MAY_SKIP
        else:
            is_missing = mark.first == reached + 1 and not any(mark.letters <= other.letters for other in opening)
            is_chosen = is_missing and (is_set_off or caption[mark.end : mark.end + 2].strip()[:1].isupper())
        if is_chosen:
            chosen.append(mark)
            reached = max(reached, mark.last)
    return chosen


def _from_a_onwards(marks: list[Mark], sentence_starts: Collection[int]) -> list[Mark]:
    """Panels are lettered from A without gaps, which "normal (N)" and "(ii)" are not."""
    kept, reached = [], -1
    for mark in sorted(marks, key=lambda mark: mark.first):
        may_skip = mark.start in sentence_starts and not mark.letters <= ROMAN_NUMERALS
        if mark.first <= reached + 1 + MAY_SKIP * may_skip:
            kept.append(mark)
            reached = max(reached, mark.last)
    return kept


def _apart(marks: list[Mark]) -> list[Mark]:
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: mark.start):
        if not kept or mark.start >= kept[-1].end:
            kept.append(mark)
    return kept
