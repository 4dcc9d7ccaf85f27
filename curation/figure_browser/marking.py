"""Showing where in a caption the searched words are."""

from django.utils.html import format_html

from documents.search.finding import Finder
from documents.search.query import parse
from documents.templatetags.text import superscripts

LEAD_IN = 60  # characters that a card shows before the first word found


def marked(caption: str, query: str) -> str:
    """The whole caption as HTML. A card hides the `skipped` start, so that its few lines hold a found word."""
    finder = Finder(parse(query)) if query else None
    spans = finder.spans(caption, "captions") if finder else []
    if not finder or not spans:
        return superscripts(caption)
    cut = caption.rfind(" ", 0, max(spans[0][0] - LEAD_IN, 0)) + 1
    skipped = format_html('<span class="skipped"><span>{}</span></span>', caption[:cut]) if cut else ""
    return superscripts(format_html("{}{}", skipped, finder.marked(caption[cut:], "captions")))
