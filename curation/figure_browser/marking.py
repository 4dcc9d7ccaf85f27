"""Showing where in a caption the searched words are."""

from django.utils.html import format_html

from documents.search.finding import Finder
from documents.search.query import AnyOf, parse
from documents.templatetags.text import superscripts

LEAD_IN = 60  # characters that a card shows before the first word found


def marked(caption: str, searches: list[str]) -> str:
    """A part of a caption as HTML. A card hides the `skipped` start, so that its few lines hold a found word."""
    finder = Finder(AnyOf(tuple(parse(search) for search in searches if search)))
    spans = finder.spans(caption, "captions")
    if not spans:
        return superscripts(caption)
    cut = caption.rfind(" ", 0, max(spans[0][0] - LEAD_IN, 0)) + 1
    skipped = format_html('<span class="skipped"><span>{}</span></span>', caption[:cut]) if cut else ""
    return superscripts(format_html("{}{}", skipped, finder.marked(caption[cut:], "captions")))
