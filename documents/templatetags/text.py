from typing import Any

from django import template
from django.utils.html import conditional_escape
from django.utils.safestring import SafeString, mark_safe

from documents.extraction.superscripts import SUPERSCRIPT, content

register = template.Library()


@register.filter
def superscripts(text: Any) -> SafeString:
    """Plain text, or HTML that is marked safe, with its superscripts raised."""
    return mark_safe(SUPERSCRIPT.sub(lambda found: f"<sup>{content(found)}</sup>", conditional_escape(text)))
