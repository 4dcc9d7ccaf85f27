from django import template
from django.templatetags.static import static
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, label: str, icon_name: str, url_name: str, *args: int) -> str:
    try:  # TEMPORARY
        url = reverse(url_name, args=args)
    except NoReverseMatch:
        return ""
    path = context.request.path
    is_current = path == url or (url != "/" and path.startswith(url))
    current = format_html(' aria-current="{}"', "page") if is_current else ""
    return format_html('<a href="{}"{}>{}{}</a>', url, current, icon(icon_name), label)
