"""Saying plainly when a request is more than the server can take."""

import errno
import logging

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults

MAX_REQUEST_BYTES = 4 * 2**30  # a zip of a thousand PDFs; Django would spool any amount to disk

logger = logging.getLogger(__name__)


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if "text/html" in request.headers.get("Accept", ""):
        return HttpResponse(render_to_string("system/refused.html", {"message": message}), status=status)
    return JsonResponse({"detail": message}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's own limits are met while a request is parsed, which may be before any view runs."""
    limits = {
        RequestDataTooBig: f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20:g} MB of text. Send it as a file",
        TooManyFilesSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FILES:,} files. Send them in several parts, or zipped",
        TooManyFieldsSent: f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields. Send them in several parts",
    }
    if limit := next((limit for kind, limit in limits.items() if isinstance(exception, kind)), ""):
        return refusal(request, 413, f"This request has more than {limit}.")
    return defaults.bad_request(request, exception)


class LimitsMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            limit = f"{MAX_REQUEST_BYTES // 2**30} GB"
            return refusal(request, 413, f"This upload is larger than {limit}. Send it in several parts.")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            logger.error("The disk is full: %s", error)
            return refusal(request, 507, "The server's disk is full, so this was not saved. Tell an admin.")
        if isinstance(error, OverflowError) and "SQLite" in str(error):  # Django checks the range of no foreign key
            return refusal(request, 404, "Nothing has so large an id.")
        return None
