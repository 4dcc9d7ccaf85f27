from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

# Pages whose addresses do not lie under that of their entry in the sidebar.
PAGES_UNDER = {
    "ranked-list": {"topic-paper"},
    "intake:add": {"intake:import", "intake:queries", "intake:needs-pdf", "intake:duplicates", "intake:removed"},
    "topics": {"search", "numbers"},
    "figure-browser": {"paper"},
}

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag(takes_context=True)
def nav_link(
    context: template.RequestContext, label: str, icon_name: str, name: str, *args: int, query: str = ""
) -> str:
    url, path = reverse(name, args=args), context.request.path
    page = context.request.resolver_match and context.request.resolver_match.view_name
    is_current = path == url or (url != "/" and path.startswith(url)) or page in PAGES_UNDER.get(name, ())
    current = format_html(' aria-current="{}"', "page") if is_current else ""
    return format_html('<a href="{}"{}>{}{}</a>', url + query, current, icon(icon_name), label)
