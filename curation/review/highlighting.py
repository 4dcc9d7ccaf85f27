"""Marking, in a paper's own text, the terms that counted and the team's highlight words."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from classification.ranking.explaining import Term
from documents.extraction.superscripts import SIGNS, flattened, raised
from documents.templatetags.text import superscripts

LETTER = r"[^\W_⁰¹²³⁴-⁹]"  # a raised number after a word is a citation, and no part of it
SYMBOL = re.compile(r"[\d<^+/⁰-⁻]|[a-z][A-Z]")
RAISING_MARKS = re.compile(r"</?sup>|[<>^]")
SUPERSCRIPT_EDGE = r"(?:\^\{|\})?"
DASHES = "-−–"
ToHtml = Callable[[str], SafeString]


def whole(pattern: str) -> str:
    return rf"(?<!{LETTER})(?:{pattern})(?!{LETTER})"


def team_patterns(highlight_words: str) -> list[str]:
    """Any letter case; a star at either end stands for the rest of the word."""
    patterns = []
    for line in re.split(r"[\n,;]", highlight_words):
        if words := line.replace("*", " ").split():
            before = f"{LETTER}*" if line.strip().startswith(("*", "+/", "-/")) else ""  # a genotype follows its gene
            after = f"{LETTER}*" if line.strip().endswith("*") else ""
            patterns.append("(?i:" + before + r"\s+".join(map(_spellings, words)) + after + ")")
    return sorted(patterns, key=len, reverse=True)


def _spellings(word: str) -> str:
    """A symbol is marked with its superscript, however that was typed: Shh<tm1Amc>, Shhtm1Amc or Pax6+/-."""
    plain = RAISING_MARKS.sub("", flattened(word))
    if not plain or not SYMBOL.search(word):
        return re.escape(word)
    characters = (
        f"[{re.escape(c + raised(c) + DASHES * (c in DASHES))}]" if c in SIGNS + DASHES else re.escape(c) for c in plain
    )
    return rf"(?:{re.escape(word)}|{SUPERSCRIPT_EDGE.join(characters)}\}}?)"


class Highlighter:
    """The team's words are marked first, and the model's terms only between them."""

    def __init__(self, terms: Sequence[Term], highlight_words: str) -> None:
        self.terms = {spelling: term for term in reversed(terms) for spelling in term.spellings}
        spellings = [re.escape(spelling) for spelling in sorted(self.terms, key=len, reverse=True)]
        self.team, self.counted = (
            re.compile(whole(f"({'|'.join(patterns)})") if patterns else "(?!)")
            for patterns in (team_patterns(highlight_words), spellings)
        )

    def __call__(self, text: str) -> SafeString:
        return superscripts(_marked(text, self.team, partial(format_html, "<mark>{}</mark>"), self._with_terms))

    def team_words_in(self, text: str) -> set[str]:
        return {word.lower() for word in self.team.findall(text)}

    def terms_in(self, text: str) -> list[Term]:
        return [self.terms[spelling] for spelling in self.counted.findall(text)]

    def _with_terms(self, text: str) -> SafeString:
        return _marked(text, self.counted, self._term, escape)

    def _term(self, spelling: str) -> SafeString:
        weight = self.terms[spelling].weight
        side = "for" if weight > 0 else "against"
        return format_html('<mark class="{0}" title="Counts {0}: {1}">{2}</mark>', side, f"{weight:+.2f}", spelling)


def _marked(text: str, pattern: re.Pattern[str], found: ToHtml, between: ToHtml) -> SafeString:
    pieces = pattern.split(text)
    return mark_safe("".join((found if number % 2 else between)(piece) for number, piece in enumerate(pieces)))
