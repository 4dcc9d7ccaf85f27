"""Telling a caption's marks from the abbreviations, articles and species that look like them."""

import re
from collections.abc import Collection

from documents.extraction.caption_parts.marks import BRACKETED, IN_WORDS, UNBRACKETED, Mark, marks_of

MAY_SKIP = 2  # letters, before one that opens a sentence: not every panel has a sentence of its own
ROMAN_NUMERALS = frozenset("IVX")
FIRST_NUMERALS = re.compile(r"\bii?\)")
LONGEST_WORD = 30  # characters
LAST_WORD = re.compile(r"(\w+) ?$")
PLAIN_WORD = re.compile(r"\s?[a-z]+\b(?![-\d])")
LYMPHOCYTES = re.compile(r"B (?:cells?|lymphocytes?)\b")
REACTION_STEPS = re.compile(r"[Rr]eagents? and (?:reaction )?conditions")


def chosen_marks(caption: str, sentence_starts: Collection[int]) -> list[Mark]:
    """In one letter case: the one that encloses the other, or else the one whose marks name the most panels."""
    bracketed, unbracketed, in_words = (list(marks_of(kind, caption)) for kind in (BRACKETED, UNBRACKETED, IN_WORDS))
    unbracketed = [mark for mark in unbracketed if _may_open_a_part(mark, caption)]
    by_case = []
    for is_capital in True, False:
        marks = [mark for mark in bracketed if mark.is_capital == is_capital]
        rivals = [
            _in_sequence([m for m in unbracketed if (m.is_capital, m.stop) in style], caption, sentence_starts)
            for style in _styles(is_capital)
        ]
        openers = max(rivals, key=_count)
        if len({mark.letters for mark in openers}) > max(1, sum(mark.start in sentence_starts for mark in marks)):
            marks += openers
        if not any(mark.start in sentence_starts for mark in marks):
            named = {letter for mark in marks for letter in mark.letters}
            marks += [mark for mark in in_words if mark.is_capital == is_capital and not mark.letters & named]
        by_case.append(_from_a_onwards(_without_look_alikes(marks, caption, sentence_starts), sentence_starts))

    def weight(marks: list[Mark]) -> int:
        return _count(marks) + sum(mark.start in sentence_starts for mark in marks)

    first = min(by_case, key=lambda marks: min((mark.start for mark in marks), default=len(caption)))
    surely_opening = [m for m in first if m.start in sentence_starts and caption[m.end - 1] in ")]"]
    best = first if len({mark.first for mark in surely_opening}) > 1 else max(by_case, key=weight)
    return _apart(best) if weight(best) > 1 else []  # a lone "(A)" within a sentence is adenine


def _styles(is_capital: bool) -> list[set[tuple[bool, str]]]:
    """A small letter opens no ordinary sentence, so it may change its punctuation. A capital must keep to one."""
    stops = [")", ".", ",", ":", "—", ""]
    return [{(True, stop)} for stop in stops] if is_capital else [{(False, stop) for stop in stops}]


def _count(marks: list[Mark]) -> int:
    return len({letter[0] for mark in marks for letter in mark.letters})


def _may_open_a_part(mark: Mark, caption: str) -> bool:
    if mark.stop == ")":
        return caption.rfind("(", 0, mark.start) <= caption.rfind(")", 0, mark.start)
    if LYMPHOCYTES.match(caption, mark.start):
        return False
    is_before_a_plain_word = PLAIN_WORD.match(caption, mark.end)
    is_species_or_article = mark.is_capital and (mark.stop == "." or (not mark.stop and mark.letters == {"A"}))
    return not (is_before_a_plain_word and is_species_or_article)


def _in_sequence(marks: list[Mark], caption: str, sentence_starts: Collection[int]) -> list[Mark]:
    """Those that open a sentence; and within one, only the very next letter, if it opens none."""
    opening = [mark for mark in marks if mark.start in sentence_starts]
    chosen, reached = [], -1
    for mark in marks:
        before = caption[: mark.start]
        follows_a_link = reached >= 0 and not mark.is_capital and before.endswith((" and ", " or "))
        is_set_off = mark.stop == ")" or before.rstrip()[-1:] in ",;:" or follows_a_link
        if mark in opening:
            is_chosen = mark.first <= reached + 1 + MAY_SKIP
        else:
            is_missing = mark.first == reached + 1 and not any(mark.letters <= other.letters for other in opening)
            is_chosen = is_missing and (is_set_off or caption[mark.end : mark.end + 2].strip()[:1].isupper())
        if is_chosen:
            chosen.append(mark)
            reached = max(reached, mark.last)
    return chosen


def _without_look_alikes(marks: list[Mark], caption: str, sentence_starts: Collection[int]) -> list[Mark]:
    """Such as "dorsal (D)" where D is not yet due, an "(i)" that "(ii)" follows, and the steps of a reaction."""
    kept, reached, steps = [], -1, REACTION_STEPS.search(caption)
    for mark in sorted(marks, key=lambda mark: mark.start):
        is_early = mark.first > reached + 1 and mark.start not in sentence_starts
        is_step = steps and mark.start >= steps.end() and not mark.is_capital
        if not (is_step or _is_numeral(mark, caption) or (is_early and _abbreviates(mark, caption))):
            kept.append(mark)
            reached = max(reached, mark.last)
    return kept


def _abbreviates(mark: Mark, caption: str) -> bool:
    word = LAST_WORD.search(caption, max(mark.start - LONGEST_WORD, 0), mark.start)
    return bool(word and mark.letters == {word[1][0].upper()} and caption[mark.start] in "([")


def _is_numeral(mark: Mark, caption: str) -> bool:
    following = FIRST_NUMERALS.search(caption, mark.end) if mark.letters == {"I"} and not mark.is_capital else None
    return bool(following and following[0] == "ii)")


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
