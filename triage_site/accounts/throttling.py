from typing import Any

from django.http import HttpRequest


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Logins ignore letter case, so failures must be counted without it."""
    return str((credentials or request.POST).get("username", "")).upper().lower()
