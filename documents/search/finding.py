"""Finding a query's terms in a text that is at hand, to show why a paper was found."""

import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from documents.extraction.superscripts import SUPERSCRIPT
from documents.search.query import TEXT, Query, Term, terms_in
from documents.search.words import folded, indexed, stems_of, words_in

PIECE = re.compile(rf"{SUPERSCRIPT.pattern}|[+−-]/[+−-]|[^\W_⁰¹²³⁴-⁹]+")
SAME_OPENING = 3  # letters, that a word has in common with its stem


class Finder:
    def __init__(self, query: Query) -> None:
        self.terms = list(terms_in(query))

    def terms_for(self, part: str) -> list[Term]:
        return [term for term in self.terms if part in (term.parts or TEXT)]

    def may_be_in(self, text: str, part: str) -> bool:
        """Quick, and never wrongly false."""
        plain = folded(text)
        return any(_hint(term) in plain or "minus" in term.words[0] for term in self.terms_for(part))

    def found_in(self, text: str, part: str) -> set[Term]:
        words = indexed(text)
        return {t for t in self.terms_for(part) if f" {' '.join(t.words)}{' ' * (not t.is_prefix)}" in words}

    def spans(self, text: str, part: str) -> list[tuple[int, int]]:
        """Where the terms stand, in order and apart."""
        placed = [(word, piece.span()) for piece in PIECE.finditer(text) for word in words_in(piece[0])]
        words = [word for word, _ in placed]
        stems, found = stems_of(words), []
        for term in self.terms_for(part):
            *first, last = term.words
            for end in range(len(first), len(words)):
                spellings = (stems[end], words[end], "".join(words[max(end - 1, 0) : end + 1]))
                ends_so = any(s.startswith(last) for s in spellings[:2]) if term.is_prefix else last in spellings
                if ends_so and stems[end - len(first) : end] == first:
                    found.append((placed[end - len(first)][1][0], placed[end][1][1]))
        apart: list[tuple[int, int]] = []
        for start, end in sorted(found):
            if apart and start <= apart[-1][1]:
                start, end = apart[-1][0], max(end, apart.pop()[1])
            apart.append((start, end))
        return apart

    def marked(self, text: str, part: str) -> SafeString:
        pieces, done = [], 0
        for start, end in self.spans(text, part):
            pieces += [escape(text[done:start]), format_html("<mark>{}</mark>", text[start:end])]
            done = end
        return mark_safe("".join([*pieces, escape(text[done:])]))


def _hint(term: Term) -> str:
    """What every spelling of the term's longest word opens with. Stemming may change a last letter: "fly", "fli"."""
    word = max(term.words, key=len)
    return word[:SAME_OPENING] if any(map(str.isdigit, word)) else word[: max(len(word) - 2, SAME_OPENING - 1)]
