"""Saying plainly when a request is more than the server can take."""

import errno
import logging

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

MAX_REQUEST_BYTES = 4 * 2**30  # a zip of a thousand PDFs; Django would spool any amount to disk

logger = logging.getLogger(__name__)


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if "text/html" in request.headers.get("Accept", ""):
        return HttpResponse(render_to_string("system/refused.html", {"message": message}), status=status)
    return JsonResponse({"detail": message}, status=status)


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
