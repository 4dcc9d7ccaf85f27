"""The modules that declare this app's jobs."""

from documents import processing  # noqa: F401
