"""Finding a query's terms in a text that is at hand, to show why a paper was found."""

import re
from collections.abc import Iterator

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from documents.extraction.superscripts import SUPERSCRIPT
from documents.search.query import PARTS, TEXT, Query, Term, terms_in
from documents.search.words import folded, indexed, stems_of, words_in

PIECE = re.compile(rf"{SUPERSCRIPT.pattern}|[+−-]/[+−-]|[^\W_⁰¹²³⁴-⁹]+")


class Finder:
    def __init__(self, query: Query) -> None:
        self.terms = list(terms_in(query))
        self._by_hint: dict[str, dict[str, list[Term]]] = {part: {} for part in PARTS}  # by the longest one
        self._hints = {term: _hints(term) for term in self.terms}
        for term, hints in self._hints.items():
            for part in term.parts or TEXT:
                self._by_hint[part].setdefault(hints[0] if hints else "", []).append(term)

    def _likely_in(self, text: str, part: str) -> Iterator[Term]:
        plain = folded(text).replace("^{", "") if self._by_hint[part] else ""
        for hint in filter(plain.__contains__, self._by_hint[part]):  # quick even for a list of 2,000 genes
            yield from (term for term in self._by_hint[part][hint] if all(map(plain.__contains__, self._hints[term])))

    def may_be_in(self, text: str, part: str) -> bool:
        """Far quicker than `found_in`."""
        return any(self._likely_in(text, part))

    def found_in(self, text: str, part: str) -> set[Term]:
        likely = list(self._likely_in(text, part))
        words = indexed(text) if likely else ""
        return {term for term in likely if f" {' '.join(term.words)}{' ' * (not term.is_prefix)}" in words}

    def spans(self, text: str, part: str) -> list[tuple[int, int]]:
        """Where the terms stand, in order and apart."""
        terms = self.found_in(text, part)
        if not terms:
            return []
        placed = [(word, piece.span()) for piece in PIECE.finditer(text) for word in words_in(piece[0])]
        words = [word for word, _ in placed]
        stems, found = stems_of(words), []
        for term in terms:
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
    """What any text with the term holds. Stemming changes some endings: "fly" becomes "fli", and "dying" "die"."""
    spelled = [word for word in term.words if not word.endswith(("plus", "minus"))]
    return sorted((re.sub(r"(?:ie|[eily])$", "", word) for word in spelled), key=len, reverse=True)
