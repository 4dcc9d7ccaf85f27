"""Whose wrong passwords count together: those for one name from one address."""

from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

# Further addresses count as one, so that a guesser gains little by having, or by forging, many.
ADDRESSES_A_NAME = 10
ANYWHERE = "0.0.0.0"


def throttled_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Logins ignore letter case, so failures must be counted without it."""
    return str((credentials or request.POST).get("username", "")).upper().lower()


def throttled_address(request: HttpRequest) -> str:
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    failures = AccessAttempt.objects.filter(username=throttled_name(request, None), attempt_time__gt=since)
    counted, address = set(failures.values_list("ip_address", flat=True)), visitors_address(request)
    return address if address in counted or len(counted) < ADDRESSES_A_NAME else ANYWHERE


def visitors_address(request: HttpRequest) -> str:
    if settings.BEHIND_A_PROXY:
        # The proxy writes the last one. Any before it are the visitor's own words.
        with suppress(ValueError):
            return str(ip_address(request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()))
    return request.META.get("REMOTE_ADDR", ANYWHERE)
