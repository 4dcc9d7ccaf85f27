from django import template

register = template.Library()


@register.filter
def percent(share: object, decimals: int | None = None) -> str:
    """Without `decimals`, to three significant digits at most."""
    if not isinstance(share, int | float):
        return "–"
    return f"{100 * share:.3g}%" if decimals is None else f"{share:.{decimals}%}"
