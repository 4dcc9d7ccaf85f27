"""Showing where in a caption the searched words are."""

import re

from django.utils.html import escape, format_html, format_html_join

from documents.search import OR

LEAD_IN = 60  # characters that a card shows before the first word found
SHORTEST_STEM = 5  # shorter words are mostly gene names, where another ending is another gene
LONGEST_ENDING = 3


def marked(caption: str, query: str) -> str:
    """The whole caption as HTML. A card hides the `skipped` start, so that its few lines hold a found word."""
    patterns = [_with_any_ending(word) for word in re.findall(r"[^\W_]+", query) if word != OR]
    if not patterns:
        return escape(caption)
    before, *rest = re.split(rf"(?i)\b({'|'.join(patterns)})\b", caption)
    cut = before.rfind(" ", 0, max(len(before) - LEAD_IN, 0)) + 1 if rest else 0
    skipped = format_html('<span class="skipped"><span>{}</span></span>', before[:cut]) if cut else ""
    marks = format_html_join("", "<mark>{}</mark>{}", zip(rest[::2], rest[1::2], strict=True))
    return format_html("{}{}{}", skipped, before[cut:], marks)


def _with_any_ending(word: str) -> str:
    if len(word) >= SHORTEST_STEM:
        return rf"{word[: max(SHORTEST_STEM, len(word) - LONGEST_ENDING)]}\w*"
    return f"{word.removesuffix('s') or word}s?"
