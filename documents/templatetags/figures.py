from collections import Counter
from functools import cache

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import mark_safe

from documents.extraction.panel_types import FIGURE_WORD_TYPES, PLAIN_NAMES, types_in
from documents.models import Figure, Panel
from documents.templatetags.text import superscripts

EMPTY_CELL = mark_safe("<i></i>")
LEAD = mark_safe('class="lead"')
PART = 'class="part" data-letters="{}"{}'

register = template.Library()
register.filter(types_in)


@register.filter
def type_name(panel_type: str) -> str:
    return PLAIN_NAMES.get(panel_type, panel_type)


@register.simple_tag
def type_names() -> dict[str, str]:
    return PLAIN_NAMES


@register.filter
@cache
def word_glyph(word: str) -> str:
    """A Figure-word as eleven cells, each lit in its type's colour."""
    present = types_in(word)
    cells = [
        format_html('<i data-type="{}"></i>', name) if name in present else EMPTY_CELL for name in FIGURE_WORD_TYPES
    ]
    label = f"Figure-word: {', '.join(map(type_name, present)) or 'no panels'}"
    glyph = '<span class="word" role="img" aria-label="{0}" title="{0}">{1}</span>'
    return format_html(glyph, label, format_html_join("", "{}", zip(cells)))


@register.filter
def described(panel: Panel) -> str:
    letter = f"{panel.letter}: " if panel.letter else ""
    return f"{letter}{type_name(panel.type)}, {'corrected' if panel.corrected_at else f'{panel.confidence:.0%} sure'}"


@register.filter
def part_letter(panel: Panel) -> str:
    return panel.figure.caption_parts.described_as(panel.letter)


@register.simple_tag(takes_context=True)
def caption_in_parts(context: template.Context, figure: Figure) -> str:
    """A page may give `mark_caption`, which makes HTML of a text, and `sought_panels`, the ids of those that matter.

    Folded, a caption shows its lead and the part of such a panel, or else the part with the most marks.
    """
    mark, sought = context.get("mark_caption") or escape, context.get("sought_panels") or ()
    pieces = [(letters, mark(figure.caption[start:end])) for start, end, letters in figure.caption_parts.pieces]
    marks = Counter(dict.fromkeys(sorted(figure.caption_parts.letters), 0))
    for letters, html in pieces:
        marks.update(dict.fromkeys(letters, html.count("<mark") - html.count('<mark class="against"')))
    wanted = (part_letter(panel) for panel in figure.panels.all() if panel.pk in sought)
    opened = next(filter(None, wanted), None) or max(marks, key=marks.__getitem__, default="")
    spans = (
        (
            format_html(PART, " ".join(sorted(letters)), " data-open" * (opened in letters)) if letters else LEAD,
            superscripts(html),
        )
        for letters, html in pieces
    )
    return format_html_join("", "<span {}>{}</span>", spans)


@register.filter
def cropped(panel: Panel) -> str:
    """CSS variables with which a .crop shows only this panel of its figure's image."""
    x0, y0, x1, y1 = panel.box
    return f"--x:{x0};--y:{y0};--width:{x1 - x0};--height:{y1 - y0};--whole:{panel.figure.width}"


@register.filter
def placed(panel: Panel) -> str:
    """CSS that lays a panel's outline over its figure at any size."""
    (x0, y0, x1, y1), width, height = panel.box, panel.figure.width, panel.figure.height
    return f"left:{x0 / width:.2%};top:{y0 / height:.2%};width:{(x1 - x0) / width:.2%};height:{(y1 - y0) / height:.2%}"
