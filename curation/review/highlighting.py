"""Marking, in a paper's own text, the terms that counted and the team's highlight words."""

import re
from collections.abc import Sequence

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from classification.ranking.explaining import Term


def whole(pattern: str) -> str:
    return rf"(?<![^\W_])(?:{pattern})(?![^\W_])"


def team_patterns(highlight_words: str) -> list[str]:
    """Any letter case; a star at either end stands for the rest of the word."""
    patterns = []
    for line in re.split(r"[\n,;]", highlight_words):
        if words := line.replace("*", " ").split():
            before, after = (r"\w*" if end == "*" else "" for end in (line.strip()[0], line.strip()[-1]))
            patterns.append("(?i:" + before + r"\s+".join(map(re.escape, words)) + after + ")")
    return sorted(patterns, key=len, reverse=True)


class Highlighter:
    def __init__(self, terms: Sequence[Term], highlight_words: str) -> None:
        self.terms = {spelling: term for term in reversed(terms) for spelling in term.spellings}
        spellings = [re.escape(spelling) for spelling in sorted(self.terms, key=len, reverse=True)]
        team, counted = ("|".join(patterns) or "(?!)" for patterns in (team_patterns(highlight_words), spellings))
        self.pattern = re.compile(whole(f"(?P<team>{team})|{counted}"))

    def __call__(self, text: str) -> SafeString:
        pieces, end = [], 0
        for match in self.pattern.finditer(text):
            pieces += [escape(text[end : match.start()]), self.mark(match)]
            end = match.end()
        return mark_safe("".join([*pieces, escape(text[end:])]))

    def mark(self, match: re.Match[str]) -> SafeString:
        if match["team"]:
            return format_html("<mark>{}</mark>", match[0])
        weight = self.terms[match[0]].weight
        side = "for" if weight > 0 else "against"
        return format_html('<mark class="{0}" title="Counts {0}: {1}">{2}</mark>', side, f"{weight:+.2f}", match[0])
