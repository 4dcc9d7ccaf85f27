from functools import cache

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from documents.extraction.panel_types import FIGURE_WORD_TYPES, PLAIN_NAMES, types_in
from documents.models import Panel

EMPTY_CELL = mark_safe("<i></i>")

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
    return f"{type_name(panel.type)}, {'corrected' if panel.corrected_at else f'{panel.confidence:.0%} sure'}"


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
