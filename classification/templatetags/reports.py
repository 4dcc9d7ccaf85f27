from django import template

register = template.Library()


@register.filter
def percent(share: float, decimals: int | None = None) -> str:
    """Without `decimals`, to three significant digits at most."""
    return f"{100 * share:.3g}%" if decimals is None else f"{share:.{decimals}%}"
