"""Finding a query's terms in a text that is at hand, to show why a paper was found."""

import re

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from documents.extraction.superscripts import SUPERSCRIPT
from documents.search.query import PARTS, TEXT, Query, Term, terms_in
from documents.search.words import folded, indexed, stems_of, words_in

PIECE = re.compile(rf"{SUPERSCRIPT.pattern}|[+−-]/[+−-]|[^\W_⁰¹²³⁴-⁹]+")


class Finder:
    def __init__(self, query: Query) -> None:
        self.terms = list(terms_in(query))
        self._hints = {part: [_hints(term) for term in self.terms_for(part)] for part in PARTS}

    def terms_for(self, part: str) -> list[Term]:
        return [term for term in self.terms if part in (term.parts or TEXT)]

    def may_be_in(self, text: str, part: str) -> bool:
        """Far quicker than `found_in`."""
        plain = folded(text).replace("^{", "") if self._hints[part] else ""
        return any(all(map(plain.__contains__, hints)) for hints in self._hints[part])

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


def _hints(term: Term) -> list[str]:
    """What any text with the term holds. Stemming may change a word's last letter: "fly" becomes "fli"."""
    spelled = [word for word in term.words if not word.endswith(("plus", "minus"))]
    return sorted((word[:-1] if word[-1] in "eil" else word for word in spelled), key=len, reverse=True)
